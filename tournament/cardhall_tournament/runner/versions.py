"""Versions of a bot. Games belong to the version that played them, so a change destroys nothing."""

import time

from msgspec.structs import asdict

from cardhall_bots.house import REVISIONS
from cardhall_tournament.runner.bot_files import File, digest, is_source, own_files
from cardhall_tournament.runner.league import Bot, League
from cardhall_tournament.runner.store import Store

# After a kill, bots may write for this long past the last sign of life that we stored.
_LINGER_SECONDS = 1.5


class Versions:
    """Tells what the bots' authors changed from what builds and games wrote, which is no change."""

    def __init__(self, store: Store, league: League) -> None:
        self._store, self._league_file = store, league.file
        self._written: dict[str, list[str]] = store.get("written", {})
        self._bots_can_write = not league.sandbox
        self._unbuilt: dict[File, str] = {}  # The digests of files before the builds.
        self._seen: dict[str, dict[str, File]] = {}

    def _look(self, bot: Bot) -> dict[str, File]:
        self._seen[bot.name] = {} if bot.house or bot.problem else own_files(bot, self._league_file)
        return self._seen[bot.name]

    def _note_written(self, bot: Bot, names: list[str]) -> None:
        if names:
            self._written[bot.name] = sorted({*self._written.get(bot.name, ()), *names})
            self._store.put("written", self._written)

    def before_build(self, bot: Bot) -> None:
        files = self._look(bot)
        for name in files.keys() - self._written.get(bot.name, ()):
            self._unbuilt[files[name]] = digest(files[name])
        if self._bots_can_write and (cut_short := self._store.get("playing", None)):
            # The last sitting was killed before it could look, so only the files' times can tell.
            first, last = cut_short[0], cut_short[1] + _LINGER_SECONDS
            in_play = [
                name for name, file in files.items() if first <= file.modified <= last and not file.is_code
            ]
            self._note_written(bot, in_play)

    def after_build(self, bot: Bot) -> None:
        before, after = self._seen[bot.name], self._look(bot)
        made = [name for name in after if name not in before]
        # Source that a build rewrites, as a formatter does, is still the author's.
        for name in after.keys() & before.keys() - {*self._written.get(bot.name, ())}:
            if not is_source(name) and digest(after[name]) != self._unbuilt[before[name]]:
                made.append(name)
        self._note_written(bot, made)

    def identify(self, bot: Bot) -> tuple[int, str]:
        """The id of the bot's version, and what has changed since the last one, if anything."""
        written = {*self._written.get(bot.name, ())}
        files = {name: digest(file) for name, file in self._seen[bot.name].items() if name not in written}
        settings = _settings(bot)
        last, change = self._store.get("versions", {}).get(bot.name), ""
        match = None
        for version, old_settings, old_files in self._store.versions(bot.name):
            differences = [f"its {key}" for key in settings if settings[key] != old_settings.get(key)]
            names = (files.keys() | old_files.keys()) - written
            differences += [repr(name) for name in sorted(names) if files.get(name) != old_files.get(name)]
            if not differences and (match is None or version == last):
                match = version
            if version == last:
                change = ", ".join(differences[:3]) + (" and more" if len(differences) > 3 else "")
        return match or self._store.add_version(bot.name, settings, files), change

    def playing(self, since: float) -> None:
        self._store.put("playing", [since, time.time()])

    def after_play(self, bots: tuple[Bot, ...]) -> None:
        for bot in bots if self._bots_can_write else ():
            before = self._seen[bot.name]
            after = self._look(bot)
            # Code that changes during a run was edited by its author.
            self._note_written(
                bot,
                [
                    name
                    for name, file in (before | after).items()
                    if before.get(name) != after.get(name) and not file.is_code
                ],
            )
        self._store.put("playing", None)


def _settings(bot: Bot) -> dict[str, object]:
    limits = {name: value for name, value in asdict(bot.limits).items() if name != "build_ms"}
    command = [f"house:{bot.house}", REVISIONS[bot.house]] if bot.house else list(bot.run)
    return {"command": command, "build": list(bot.build), "env": bot.env, "limits": limits}
