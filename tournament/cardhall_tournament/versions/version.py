"""A version of a bot: its files and its settings, known by their SHA-256."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import IO, Any, NamedTuple

from msgspec.structs import asdict

from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES, installed, plugin_entry
from cardhall_bots.house import revision
from cardhall_bots.language.words import PROMPT_REVISION
from cardhall_tournament.config.league import BotSpec, League
from cardhall_tournament.process.program import House, Program, Remote
from cardhall_tournament.stop import Stop

MAX_FILES = 100_000
MAX_BYTES = 20 << 30
EMPTY_FOLDER = "an empty folder"  # In place of a digest.
# The settings that are a plug-in's and not the bot's, and their names in words.
GAME_SETTINGS = {"game_version": "its version", "game_source": "its source file"}
Digests = dict[str, str]  # The SHA-256 of each file, by its path from the bot's folder.


class Contents(NamedTuple):
    """What the store keeps of a version."""

    settings: dict[str, Any]
    files: Digests

    @property
    def sha256(self) -> str:
        return sha256(json.dumps(self._asdict(), sort_keys=True).encode()).hexdigest()

    def differences(self, other: "Contents") -> list[str]:
        """In words, the settings first."""
        return [
            f"its {key}" for key in differing(self.settings, other.settings) if key not in GAME_SETTINGS
        ] + [quote(name, 200) for name in differing(self.files, other.files)]

    def game_differences(self, other: "Contents") -> list[str]:
        return [
            GAME_SETTINGS[key] for key in differing(self.settings, other.settings) if key in GAME_SETTINGS
        ]


class Version(NamedTuple):
    """A bot whose files have been read. It is not built yet."""

    bot: BotSpec
    program: Program | House | Remote
    contents: Contents


def differing(one: Mapping[str, object], other: Mapping[str, object]) -> list[str]:
    return sorted(key for key in one.keys() | other.keys() if one.get(key) != other.get(key))


def settings_of(bot: BotSpec, program: Program | House | Remote, league: League) -> dict[str, Any]:
    """All but its files that bears on how a bot plays. The store keeps it, so its form must stay."""
    limits = asdict(bot.limits if isinstance(program, House) else program.limits)
    del limits["build_ms"]
    settings: dict[str, Any] = {"env": bot.env, "limits": limits}
    if isinstance(program, House):
        settings |= {"command": [f"house:{program.level}", revision(league.game, program.level)], "build": []}
    elif isinstance(program, Remote):
        settings |= {"command": ["remote"], "build": [], "remote": True}
    else:
        settings |= {"command": list(program.run), "build": list(program.build)}
        if league.sandbox and program.is_trusted:
            settings["sandbox"] = False
        elif league.sandbox and league.house_bots:
            settings["house_bots"] = True
        if bot.model:
            settings["prompt"] = PROMPT_REVISION
        elif league.versioned_libraries is not None:
            settings["libraries"] = list(league.versioned_libraries)
    if GAMES[league.game].is_plugin:  # Under new rules, every game is played again.
        settings["game_version"] = GAMES[league.game].version
        if entry := plugin_entry(league.game):
            settings["game_source"] = installed.source_digest(entry)
    return settings


def chunks(file: IO[bytes], stop: Stop) -> Iterator[bytes]:
    stop.check()
    while chunk := file.read(1 << 20):
        yield chunk
        stop.check()
