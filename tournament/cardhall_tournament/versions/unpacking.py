"""Writing a bot's files into a new folder, within limits, and never outside it."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from cardhall.engine.errors import quote
from cardhall_tournament.config.bot_file import is_clutter, only_subfolder
from cardhall_tournament.config.entries import composed
from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.config.reading import at
from cardhall_tournament.errors import Refusal
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.members import Kind, Member
from cardhall_tournament.versions.version import EMPTY_FOLDER, MAX_FILES, Digests, chunks

MAX_DEPTH = 100
_MAX_PATH = 4096


def unpack(members: Iterable[Member], folder: Path, most_bytes: int, stop: Stop) -> Digests:
    """Every file becomes executable, since many archives do not say which should be."""
    wanted = _checked(members, most_bytes, stop)
    # macOS stores an accent apart from its letter, and opens the file by the name as people type it.
    spelt = composed if len({*map(composed, wanted)}) == len(wanted) else str
    digests = {}
    for name, member in wanted.items():
        path = folder / spelt(name)
        with at(quote(name, 200)):
            (path if member.kind == Kind.FOLDER else path.parent).mkdir(parents=True, exist_ok=True)
            if member.kind == Kind.FILE:
                digests[name] = _write(member, path, stop)
    files = [spelt(name) for name in digests]
    # Links come last, when every folder is there, so that nothing is ever written through one.
    for name, member in wanted.items():
        if member.kind == Kind.LINK:
            with at(quote(name, 200)), member.open() as content:
                target = os.fsdecode(content.read(_MAX_PATH))
                (folder / spelt(name)).symlink_to(spelt(target))
            digests[name] = f"a link to {target}"
    for name, member in wanted.items():
        if member.kind == Kind.FOLDER and not any((folder / spelt(name)).iterdir()):
            digests[f"{name}/"] = EMPTY_FOLDER  # A build may need it.
    if respelt := [name for name in wanted if spelt(name) != name]:
        _keep_spellings_in_use(folder, respelt, files, stop)
    return digests


def _keep_spellings_in_use(folder: Path, respelt: list[str], files: list[str], stop: Stop) -> None:
    """Links the stored spellings that the bot's own text has. To link all would make `cc *.c` see double."""
    paths = {path for name in map(Path, respelt) for path in (name, *name.parents)}
    unused = {path for path in paths if composed(path.name) != path.name}
    for file in files:
        stop.check()
        with (folder / file).open("rb") as content:
            text = content.read(1 << 20)
        for path in [path for path in unused if os.fsencode(path.name) in text]:
            unused.remove(path)
            parent = folder / composed(str(path.parent))
            if not only_subfolder(parent):  # A wrapper must stay the only thing in its folder.
                with suppress(FileExistsError):
                    (parent / path.name).symlink_to(composed(path.name))


def _checked(members: Iterable[Member], most_bytes: int, stop: Stop) -> dict[str, Member]:
    """By their plain names. What is past a limit is refused before anything is written."""
    wanted, size, counts = {}, 0, [0, 0]  # Of the other members, and of the folders.
    folders: set[int] = set()  # With those that only a file's path implies.
    for member in members:
        stop.check()
        size += member.size
        parts = [part for part in member.name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match("/|[A-Za-z]:/", member.name):
            raise Refusal(f"{quote(member.name, 200)} leads out of its folder")
        if len(parts) > MAX_DEPTH or len(member.name) > _MAX_PATH:
            raise Refusal(
                f"a path in it is more than {MAX_DEPTH} folders deep, or {_MAX_PATH:,} characters long"
            )
        if size > most_bytes:
            raise Refusal(f"its files come to more than {most_bytes >> 20:,} MiB")
        folders.update(
            hash(tuple(parts[:end])) for end in range(1, len(parts) + (member.kind == Kind.FOLDER))
        )
        counts[member.kind == Kind.FOLDER] += 1
        if max(*counts, len(folders)) > MAX_FILES:
            raise Refusal(f"it has more than {MAX_FILES:,} files or folders")
        if parts and member.kind != Kind.SPECIAL and not any(map(is_clutter, parts)):
            wanted["/".join(parts)] = member
    # The folder of a run that was packed along with the bot holds that run's seed.
    runs = tuple(name.removesuffix(STORE_FILE) for name in wanted if name.endswith(f"/{STORE_FILE}"))
    return {name: member for name, member in wanted.items() if not f"{name}/".startswith(runs[:100])}


def _write(member: Member, path: Path, stop: Stop) -> str:
    digest = sha256()
    with member.open() as content, path.open("xb") as copy:
        for chunk in chunks(content, stop):
            digest.update(chunk)
            copy.write(chunk)
    path.chmod(0o755)
    return digest.hexdigest()


def remove(folder: str | Path) -> None:
    """A build may leave folders that are read-only, or nested too deeply for shutil."""
    if os.path.lexists(folder):
        script = 'chmod -R u+rwX "$0"; rm -rf "$0"'
        subprocess.run(
            ["/bin/sh", "-c", script, os.path.abspath(folder)], env={"PATH": os.defpath}, check=False
        )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For the copies of a command that has no run's folder."""
    folder = Path(tempfile.mkdtemp(prefix="cardhall-")).resolve()
    try:
        yield folder
    finally:
        remove(folder)
