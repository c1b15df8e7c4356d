"""Matching the bots with their stored versions, so that only those that have changed play again."""

from collections.abc import Mapping

import msgspec

from cardhall.engine.errors import quote
from cardhall_tournament.config.league import League
from cardhall_tournament.runner.old_versions import adopt, comparable
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.store.store import Store
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.in_place import Outputs


def read_field(league: League, store: Store, settings: Settings) -> Field:
    field = Field(league, settings.copies or settings.folder, _stored_outputs(store), settings.stop)
    for bot in field.bots:
        if not bot.problem:
            adopt(field, bot, store)
    last = store.get("versions", {})
    field.unchanged = {
        bot.name
        for bot in field.bots
        if bot.name in last and store.versions.find(bot.name, bot.version) == last[bot.name]
    }
    return field


def _stored_outputs(store: Store) -> dict[str, Outputs]:
    return msgspec.convert(store.get("outputs", {}), dict[str, Outputs])


def keep_outputs(field: Field, store: Store) -> None:
    store.put(
        "outputs", _stored_outputs(store) | {name: files.outputs for name, files in field.in_place.items()}
    )


def register(league: League, field: Field, store: Store, say: Say) -> dict[str, int]:
    """Gives the id of each bot's version, and says what has changed."""
    last, ids, any_changed = store.get("versions", {}), {}, False
    of_game: set[str] = set()
    for bot in league.bots:
        version = field.versions[bot.name]
        ids[bot.name] = id = store.versions.find(bot.name, bot.version) or store.versions.add(
            bot.name, version
        )
        if last.get(bot.name, id) != id:
            any_changed = True
            old, is_hashed = store.versions.get(last[bot.name]), store.versions.sha256(last[bot.name])
            changes = version.differences(old if is_hashed else comparable(old, version, bot, store))
            of_game.update(new_rules := version.game_differences(old))
            if new_rules and not changes:
                continue
            changes = changes or ["it was edited in the last run"]
            what = ", ".join(changes[:3]) + " and more" * (len(changes) > 3)
            say(f"{bot.name} has changed ({what}), so its stored games no longer count")
    if of_game:
        what = ", ".join(sorted(of_game))
        say(f"the game {league.game} has changed ({what}), so the stored games no longer count")
    if any_changed and league.seed is None:
        store.seeds.add(None)  # Its author may have seen the deals that the old version played.
    store.put("versions", last | ids)
    return ids


def note_edits(field: Field, version_ids: Mapping[str, int], store: Store, say: Say) -> None:
    """After play. A version whose files changed meanwhile cannot be trusted again."""
    for name, files in field.in_place.items():
        if name in version_ids and (edited := files.after_play()):
            store.versions.spoil(version_ids[name])
            say(
                f"warning: {quote(edited[0], 200)} was edited during the run, "
                f"so the games of {name} may mix two "
                "versions, and the next run plays them again. If the bot writes that file, list it in ignore"
            )
    keep_outputs(field, store)
