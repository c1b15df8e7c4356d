"""Matching the bots with their stored versions, so that only those that have changed play again."""

from cardhall.engine.errors import quote
from cardhall_tournament.config.commands import path_candidates
from cardhall_tournament.config.league import League
from cardhall_tournament.process.sandbox.bubblewrap import is_within
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.store.store import Store
from cardhall_tournament.versions.field import Field


def read_field(league: League, store: Store, settings: Settings) -> Field:
    field = Field(league, settings.copies or settings.folder, settings.stop, store.outputs)
    for bot in league.bots:
        field.identify(bot, settings.checked.get(bot.name))
    store.first_release.hash_versions(field)
    return field


def register(league: League, field: Field, store: Store, say: Say) -> None:
    """Stores each bot's version, and says what has changed."""
    last, ids, now = store.version_ids, {}, field.contents
    for name in league.names:
        known = store.versions.find(name, now[name].sha256, last.get(name))
        ids[name] = known or store.versions.add(name, now[name])
    before = {name: store.versions.get(last[name]) for name, id in ids.items() if last.get(name, id) != id}
    for name, old in before.items():
        changes = ["it was edited in the last run"] if old == now[name] else now[name].differences(old)
        if changes:
            what = ", ".join(changes[:3]) + " and more" * (len(changes) > 3)
            say(f"{name} has changed ({what}), so its stored games no longer count")
    if of_game := {each for name, old in before.items() for each in now[name].game_differences(old)}:
        what = ", ".join(sorted(of_game))
        say(f"the game {league.game} has changed ({what}), so the stored games no longer count")
    if before and league.seed is None:
        store.seeds.add(None)  # Its author may have seen the deals that the old version played.
    store.version_ids = last | ids


def note_builds(field: Field, store: Store, say: Say) -> None:
    """What the builds wrote is no part of a version, even if one of them failed."""
    folders = [files.bot.dir for files in field.in_place.values() if files.bot.build]
    last, now = store.version_ids, field.contents
    for name, files in field.in_place.items():
        if is_within(files.bot.dir, folders) or any(is_within(each, [files.bot.dir]) for each in folders):
            remade = {*files.after_build()}.intersection(path_candidates(files.bot.run))
            if remade and name in last and store.versions.sha256(last[name]) == now[name].sha256:
                say(
                    f"warning: the build of {name} made another {quote(min(remade), 200)} from the same "
                    "files. If it reads files from elsewhere, name their folder in build, so that they count"
                )
    _keep_outputs(field, store)


def note_edits(league: League, field: Field, store: Store, say: Say) -> None:
    """After play. A version whose files changed meanwhile cannot be trusted again."""
    for name, files in field.in_place.items():
        if name in league.names and (edited := files.after_play()):
            store.versions.spoil(store.version_ids[name])
            say(
                f"warning: {quote(edited[0], 200)} was edited during the run, so the games of {name} may mix "
                "two versions, and the next run plays them again. "
                "If the bot writes that file, list it in ignore"
            )
    _keep_outputs(field, store)


def _keep_outputs(field: Field, store: Store) -> None:
    store.outputs |= {name: files.outputs for name, files in field.in_place.items()}
    store.commit()
