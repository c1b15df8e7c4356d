"""The files of a bot that runs in its own folder, and what a run does to them. See docs/leagues.md."""

import os
import stat
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from cardhall_tournament.config.bot_file import ignore_rules, is_clutter
from cardhall_tournament.config.commands import path_candidates
from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.errors import Refusal, is_machines_fault
from cardhall_tournament.process.diagnosis import find_program
from cardhall_tournament.process.program import Program
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.version import MAX_BYTES, MAX_FILES, Digests, chunks, differing

# For each file that a run made or a build rewrote: its digest as we left it, and as it was before, if it was.
Outputs = dict[str, tuple[str, str | None]]
_CACHE_MARK = "CACHEDIR.TAG"  # Build tools such as cargo put it in the folder of their output.


class File(NamedTuple):
    path: str
    size: int
    written: tuple[int, int]  # Its mtime and ctime. A file that is written again is thus another File.


def own_files(bot: Program, league_file: str | None, *, to_send: bool = False) -> dict[str, File]:
    """By their paths from the bot's folder, or as its commands name them.

    `to_send` asks for all that a cluster's worker needs, which includes those that do not count.
    """
    files: dict[str, File] = {}
    size = 0
    for name in _names(bot, to_send):
        path = os.path.normpath(os.path.join(bot.dir, name))
        if name not in files and path != league_file and (file := _regular_file(path)):
            files[name] = file
            size += file.size
            if len(files) > MAX_FILES or size > MAX_BYTES:
                limit = f"at most {MAX_FILES:,} files, of {MAX_BYTES >> 30} GiB in all"
                raise Refusal(f"a bot has {limit}; leave some out with ignore")
    return files


def _regular_file(path: str) -> File | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (
        File(path, status.st_size, (status.st_mtime_ns, status.st_ctime_ns))
        if stat.S_ISREG(status.st_mode)
        else None
    )


def _names(bot: Program, to_send: bool) -> Iterator[str]:
    named = path_candidates([*bot.run, *bot.build])
    yield from named
    # A folder that is named by its absolute path is the machine's, such as /tmp or /usr/include.
    tops = ["."] * bot.has_folder + [name for name in named if not os.path.isabs(name)]
    is_ignored = ignore_rules(() if to_send else bot.ignore)
    marks = [STORE_FILE, "pyvenv.cfg", *([] if to_send and not bot.build else [_CACHE_MARK])]
    # A link that leads back to the bot's folder, or above it, would bring in the whole league.
    seen = {*map(str, Path(bot.dir).parents)}
    for top in tops:
        for folder, subfolders, names in os.walk(os.path.join(bot.dir, top), followlinks=not to_send):
            real, inside = os.path.realpath(folder), os.path.relpath(folder, bot.dir)
            if real in seen or (inside != "." and (is_ignored(inside + "/") or {*marks} & {*names})):
                subfolders.clear()
                continue
            seen.add(real)
            subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
            paths = (os.path.normpath(os.path.join(inside, name)) for name in names if not is_clutter(name))
            yield from (path for path in paths if not is_ignored(path))


class Hasher:
    """Reads each file once, however many bots share it and however often we look."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop
        self._known: dict[File, str] = {}

    def digest(self, file: File) -> str:
        if file not in self._known:
            digest = sha256()
            try:
                if file.size:  # Some files of /proc claim to be empty and never end.
                    with open(file.path, "rb") as content:
                        for chunk in chunks(content, self.stop):
                            digest.update(chunk)
            except OSError as error:
                if is_machines_fault(error):
                    raise
                return f"unreadable: {error.strerror}"
            self._known[file] = digest.hexdigest()
        return self._known[file]


def outside_files(bot: Program, hasher: Hasher) -> Digests:
    """Those that its commands name by an absolute path, which a copy of the bot does not hold."""
    paths = [name for name in path_candidates([*bot.run, *bot.build]) if os.path.isabs(name)]
    return {path: hasher.digest(file) for path in paths if (file := _regular_file(path))}


class InPlace:
    """One bot's files through one run. `outputs` are those of the run before."""

    def __init__(self, bot: Program, league_file: str | None, outputs: Outputs, hasher: Hasher) -> None:
        self.bot, self._league_file, self._hasher = bot, league_file, hasher
        # With no file of its own, all that we can see of it is its program, on PATH.
        self.is_installed = not bot.has_folder and not own_files(bot, league_file).keys() - outputs.keys()
        self._seen = self._look()
        self.outputs = {name: each for name, each in outputs.items() if self._seen.get(name) == each[0]}

    @property
    def files(self) -> Digests:
        """As its author left them."""
        digests = self._seen | {name: before for name, (_, before) in self.outputs.items()}
        return {name: digest for name, digest in digests.items() if digest}

    def _look(self) -> Digests:
        files = own_files(self.bot, self._league_file)
        path = find_program(self.bot, self.bot.run[0], None) if self.is_installed else None
        if path and (program := _regular_file(path)):
            files[self.bot.run[0]] = program
        return {name: self._hasher.digest(file) for name, file in files.items()}

    def _look_again(self) -> Digests:
        try:
            return self._look()
        except Refusal:  # It has grown past the limits, which the next run will say.
            return self._seen

    def count_as_outputs(self, names: Iterable[str]) -> None:
        self.outputs |= {name: (self._seen[name], None) for name in names if name in self._seen}

    def after_build(self) -> list[str]:
        """Gives the outputs of an earlier build that have come out differently."""
        files, before = self.files, self._seen
        now = self._look_again()
        written = [name for name in differing(before, now) if name in now]
        remade = [name for name in written if name in self.outputs]
        self.outputs |= {name: (now[name], files.get(name)) for name in written}
        self.outputs = {name: each for name, each in self.outputs.items() if name in now}
        self._seen = now
        return remade

    def after_play(self) -> list[str]:
        """Gives the author's files that have changed meanwhile."""
        self._hasher.stop = Stop()  # This look is owed however the run has ended.
        files, before = self.files, self._seen
        now = self._look_again()
        self.outputs |= {name: (now[name], None) for name in now.keys() - files.keys()}
        return [name for name in differing(before, now) if name in files]
