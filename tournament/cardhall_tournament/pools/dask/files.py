"""How a bot's files reach a cluster's worker, where they keep their paths, under a folder of the run's."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.errors import Refusal, kind_of
from cardhall_tournament.process.program import Program
from cardhall_tournament.versions.in_place import own_files
from cardhall_tournament.versions.members import Kind, folder_members

# For a whole league. The scheduler keeps it in memory, for the workers that join later.
MAX_BYTES = 2 << 30
# Stands for the worker's folder. No command, variable or path can hold it.
ROOT = "\0"


class Entry(NamedTuple):
    """A file, a link or an empty folder."""

    path: str
    size: int | None = None
    executable: bool = False
    target: str | None = None


class Packer:
    """Packs each file once, so that a bot never undoes the build of another in the same folder."""

    def __init__(self, league_file: str | None) -> None:
        self._league_file = league_file
        self._packed: set[str] = set()
        self._size = 0

    def pack(self, bot: Program) -> tuple[list[Entry], bytes]:
        """What the workers still lack, and the files' contents, end to end."""
        content = io.BytesIO()
        entries = []
        try:
            needed = _of_copy(bot) if bot.is_copy else _in_place(bot, self._league_file)
            new = {entry.path: entry for entry in needed if entry.path not in self._packed}
            if self._size + sum(entry.size or 0 for entry in new.values()) > MAX_BYTES:
                raise Refusal(f"on a cluster, a league's bots have at most {MAX_BYTES >> 30} GiB of files")
            for entry in new.values():
                if entry.size:
                    with open(entry.path, "rb") as file:
                        entry = entry._replace(size=content.write(file.read(entry.size)))
                entries.append(entry)
        except OSError as error:
            raise kind_of(error)(f"cannot read {quote(error.filename, 300)}: {error.strerror}") from None
        self._packed.update(new)
        self._size += content.tell()
        return entries, content.getvalue()

    def readdress(self, bot: Program) -> Program:
        """The bot with ROOT before each absolute path that will be found under the worker's folder."""

        def moved(word: str) -> str:
            flag, equals, path = word.partition("=") if word.startswith("-") else ("", "", word)
            plain = os.path.normpath(path)
            # What is not there yet is for its build to make.
            ours = _inside(plain, bot.dir) and (bot.has_folder or not os.path.lexists(plain))
            return flag + equals + ROOT + plain if ours or plain in self._packed else word

        return replace(
            bot,
            dir=ROOT + bot.dir,
            is_copy=False,  # What a worker has is already its own, so it is built where it lies.
            libraries=bot.libraries and replace(bot.libraries, dir=ROOT + bot.libraries.dir),
            run=tuple(map(moved, bot.run)),
            build=tuple(map(moved, bot.build)),
            env={name: moved(value) for name, value in bot.env.items()},
        )


def _inside(path: str, folder: str) -> bool:
    return Path(path).is_relative_to(folder)


def _of_copy(bot: Program) -> Iterator[Entry]:
    yield Entry(bot.dir)
    for member in folder_members(bot.dir):
        path = os.path.join(bot.dir, member.name)
        if member.kind == Kind.LINK:
            yield Entry(path, target=os.readlink(path))
        else:
            yield Entry(path, member.size if member.kind == Kind.FILE else None, executable=True)


def _in_place(bot: Program, league_file: str | None) -> Iterator[Entry]:
    interpreters = {command[0] for command in (bot.run, bot.build) if _starts_with_interpreter(command, bot)}
    files = [
        file.path
        for name, file in own_files(bot, league_file, to_send=True).items()
        if name not in interpreters
    ]
    for path in files:
        real = os.path.realpath(path)
        status = os.stat(real)
        yield Entry(real, status.st_size, bool(status.st_mode & 0o100))
        if path != real and not (bot.has_folder and _by_inner_link(path, bot.dir)):
            yield Entry(path, target=ROOT + real)
    yield from _folders(bot, files)


def _starts_with_interpreter(command: tuple[str, ...], bot: Program) -> bool:
    """Such as /opt/py/bin/python. It is no use without its installation, so each worker has its own."""
    program = Path(command[0] if len(command) > 1 else "")
    is_installed = not program.is_relative_to(bot.dir) or (program.parent.parent / "pyvenv.cfg").exists()
    return program.is_absolute() and program.parent.name == "bin" and is_installed


def _by_inner_link(path: str, home: str) -> bool:
    """Whether the way to it is a link to another of the bot's folders, which travels as a link."""
    folder = os.path.dirname(path)
    real = os.path.realpath(folder)
    return folder != real and _inside(real, home)


def _folders(bot: Program, files: list[str]) -> Iterator[Entry]:
    """The bot's folder, and in it what is no file: empty folders, and links."""
    yield Entry(bot.dir)
    if not bot.has_folder:
        return
    folders = {bot.dir} | {str(up) for folder in {*map(os.path.dirname, files)} for up in _and_up(folder)}
    for folder in sorted(folders):
        if not _inside(folder, bot.dir) or folder != os.path.realpath(folder):
            continue
        for each in Path(folder).iterdir():
            if each.is_symlink() and not each.is_file():
                real = os.path.realpath(each)
                yield Entry(str(each), target=ROOT + real if _inside(real, bot.dir) else real)
            elif each.is_dir() and os.access(each, os.R_OK) and not any(each.iterdir()):
                yield Entry(str(each))


def _and_up(folder: str) -> list[Path]:
    return [Path(folder), *Path(folder).parents]


def unpack(root: str, entries: list[Entry], content: bytes) -> None:
    source = io.BytesIO(content)
    for entry in entries:
        path, data = Path(root + entry.path), source.read(entry.size or 0)
        if os.path.lexists(path) or not _inside(os.path.realpath(path.parent), root):
            continue
        path.parent.resolve().mkdir(parents=True, exist_ok=True)
        if entry.target is not None:
            path.symlink_to(entry.target.replace(ROOT, root))
        elif entry.size is None:
            path.mkdir()
        else:
            path.write_bytes(data)
            path.chmod(0o755 if entry.executable else 0o644)


def settled(bot: Program, root: str) -> Program:
    """A readdressed bot, as it runs on this worker."""
    return replace(
        bot,
        dir=os.path.normpath(bot.dir.replace(ROOT, root)),
        libraries=bot.libraries and replace(bot.libraries, dir=bot.libraries.dir.replace(ROOT, root)),
        run=tuple(word.replace(ROOT, root) for word in bot.run),
        build=tuple(word.replace(ROOT, root) for word in bot.build),
        env={name: value.replace(ROOT, root) for name, value in bot.env.items()},
    )
