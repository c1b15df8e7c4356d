"""The version of each of a league's bots, as its files are now."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.bot_file import ignore_rules
from cardhall_tournament.config.commands import path_candidates
from cardhall_tournament.config.league import BotSpec, Broken, League, RemoteEntry
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.program import House, Program, Remote
from cardhall_tournament.process.sandbox.bubblewrap import is_within
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.blame import blaming
from cardhall_tournament.versions.building import is_built
from cardhall_tournament.versions.copies import COPIES, copy_bot, is_copied, program_in
from cardhall_tournament.versions.in_place import Hasher, InPlace, Outputs
from cardhall_tournament.versions.libraries import libraries_for
from cardhall_tournament.versions.version import Contents, Version, differing, settings_of


def read_remote_entry(path: str | Path) -> RemoteEntry:
    return msgspec.json.decode(Path(path).read_bytes(), type=RemoteEntry)


class Field:
    """Copies and libraries go into `folder`. `outputs` are those of the run before, by bot."""

    def __init__(self, league: League, folder: Path, stop: Stop, outputs: Mapping[str, Outputs] = {}) -> None:
        self._league, self._hasher, self._outputs = league, Hasher(stop), outputs
        self.folder = folder.resolve()
        self.versions: dict[str, Version | Broken] = {}
        self.in_place: dict[str, InPlace] = {}

    def identify(self, bot: BotSpec, checked: Contents | None = None) -> Version | Broken:
        """Reads and copies its files, unless the version that was `checked` is still here.

        Raises Failure for the machine's fault.
        """
        if is_copied(bot, self._league):
            (self.folder / COPIES).mkdir(parents=True, exist_ok=True)
        try:
            with blaming("read"):
                self.versions[bot.name] = (checked and self.recall(bot, checked)) or self._version(bot)
        except Refusal as refusal:
            self.versions[bot.name] = Broken(bot.name, str(refusal), bot.is_named)
        return self.versions[bot.name]

    def _version(self, bot: BotSpec) -> Version:
        league = self._league
        if bot.house:
            return Version(bot, House(bot.house), Contents(settings_of(bot, House(bot.house), league), {}))
        if bot.remote:
            remote, files = Remote(bot.remote, bot.limits), {"bot": read_remote_entry(bot.source).version}
            return Version(bot, remote, Contents(settings_of(bot, remote, league), files))
        if bot.model:
            if not find_spec("openai"):
                raise Refusal("a language model needs the llm extra: pip install 'cardhall[llm]'")
            program = program_in("/", bot, league)
            return Version(bot, program, Contents(settings_of(bot, program, league), {}))
        if bot.clashes_with:
            raise Refusal(f"two bots are named {quote(bot.clashes_with)}; rename {quote(bot.source, 300)}")
        if os.path.isabs(bot.source) and not os.path.exists(bot.source):
            raise Refusal(f"there is no {quote(bot.source, 300)}")
        libraries = libraries_for(league, self.folder)
        if is_copied(bot, league):
            program, contents = copy_bot(bot, league, self.folder / COPIES, self._hasher)
            return Version(bot, replace(program, libraries=libraries), contents)
        program = program_in(bot.source or bot.dir, bot, league)
        self.in_place[bot.name] = InPlace(program, league.file, self._outputs.get(bot.name, {}), self._hasher)
        contents = Contents(settings_of(bot, program, league), self.in_place[bot.name].files)
        return Version(bot, replace(program, libraries=libraries), contents)

    def recall(self, bot: BotSpec, contents: Contents) -> Version | None:
        """An archive's version, if its copy is still here and built, and its settings are the league's."""
        if bot.remote:
            return version if (version := self._version(bot)).contents == contents else None
        program = Program(
            dir=str(self.folder / COPIES / contents.sha256),
            run=tuple(contents.settings["command"]),
            build=tuple(contents.settings["build"]),
            limits=bot.limits,
            libraries=libraries_for(self._league, self.folder),
            is_copy=True,
            is_trusted=not self._league.sandbox,
        )
        is_usable = is_built(program) and settings_of(bot, program, self._league) == contents.settings
        return Version(bot, program, contents) if is_usable else None

    @property
    def contents(self) -> dict[str, Contents]:
        """Of the bots that could be read."""
        return {name: each.contents for name, each in self.versions.items() if isinstance(each, Version)}

    def count_as_outputs(self, version: Version, files: Iterable[str]) -> Contents:
        """Gives what the version then consists of."""
        if in_place := self.in_place.get(version.bot.name):
            in_place.count_as_outputs(files)
            version = version._replace(contents=version.contents._replace(files=in_place.files))
            self.versions[version.bot.name] = version
        return version.contents

    def copies(self) -> list[list[str]]:
        """The groups of bots that are copies of each other. A gate's baselines count as one bot."""
        if self._league.gate:
            pair = self._league.names[:2]
            return [pair] if self.contents.keys() >= {*pair} and not self.gate_differences() else []
        groups = defaultdict(list)
        for name, contents in self.contents.items():
            groups[contents.sha256].append(name)
        return [names for names in groups.values() if len(names) > 1]

    def gate_differences(self) -> list[str]:
        """Between a gate's two bots. One may run in place, where other files count than in a commit."""
        pair = self._league.names[:2]
        one, other = (self.contents[name] for name in pair)
        in_place = [self.in_place[name] for name in pair if name in self.in_place]
        is_ignored = ignore_rules([rule for each in in_place for rule in each.bot.ignore])
        counted = {name for each in in_place for name in each.files}
        run, build = (path_candidates([*map(str, one.settings[key])]) for key in ("command", "build"))
        outputs = [name for name in build if name in run]

        def matters(name: str) -> bool:
            if name not in counted:
                return not in_place or not (is_ignored(name) or name.endswith("/"))
            # What only one of them has, and both `build` and `run` name, is the build's output.
            return (name in one.files and name in other.files) or not is_within(name, outputs)

        files = {name: "differs" for name in differing(one.files, other.files) if matters(name)}
        return Contents(one.settings, files).differences(Contents(other.settings, {}))
