"""What a folder, a zip or a tar file holds, in one form."""

import io
import os
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import IO, Any, NamedTuple

from cardhall.engine.errors import quote
from cardhall_tournament.config.bot_file import is_clutter
from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.errors import Refusal

_MAX_HEADER_BYTES = 1 << 16
_UTF8_NAMES = 1 << 11
_MADE_ON_UNIX = 3
_UNICODE_PATH = 0x7075


class Kind(Enum):
    FILE, FOLDER, LINK, SPECIAL = range(4)


class Member(NamedTuple):
    name: str
    kind: Kind
    size: int
    open: Callable[[], IO[bytes]]  # A link's content is its target.


def _link(name: str, target: str) -> Member:
    return Member(name, Kind.LINK, 0, partial(io.BytesIO, os.fsencode(target)))


def folder_members(folder: str, inside: str = "") -> Iterator[Member]:
    """Without the folders of runs, which hold their seeds."""
    for entry in sorted(os.scandir(os.path.join(folder, inside)), key=attrgetter("name")):
        name = inside + entry.name
        if entry.is_symlink():
            yield _link(name, os.readlink(entry))
        elif entry.is_file():
            yield Member(name, Kind.FILE, entry.stat().st_size, partial(io.FileIO, entry.path))
        elif entry.is_dir() and not is_clutter(entry.name) and not is_run(entry.path):
            yield Member(name, Kind.FOLDER, 0, io.BytesIO)
            yield from folder_members(folder, name + "/")


def is_run(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, STORE_FILE))


@contextmanager
def archive_members(file: IO[bytes]) -> Iterator[Iterator[Member]]:
    """The content decides whether it is a zip or a tar file, whatever its name says."""
    if _is_zip(file):
        with zipfile.ZipFile(file) as archive:
            yield map(partial(_zip_member, archive), archive.infolist())
        return
    with ExitStack() as stack:
        try:
            tar = stack.enter_context(tarfile.open(fileobj=file, tarinfo=_BoundedHeader))
        except tarfile.ReadError:
            raise Refusal(
                "it is damaged, or neither a zip nor a tar file; zip the folder with bot.toml"
            ) from None
        yield _tar_members(tar)


def _is_zip(file: IO[bytes]) -> bool:
    start = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    with suppress(tarfile.HeaderError):  # A tar file begins with a name, which may begin with PK.
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
        return False
    return start.startswith(b"PK")


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAMES:
        return info.filename
    stored, extra = info.orig_filename.encode("cp437"), info.extra
    # Windows tools store a name in the local code page, and again in a field that zipfile reads from 3.12.
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(stored)) and field[5:]:
            return os.fsdecode(field[5:])
    # macOS and Linux write UTF-8 without the flag.
    return os.fsdecode(stored) if info.create_system == _MADE_ON_UNIX else info.filename


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name = _zip_name(info).replace("\\", "/")
    if info.flag_bits & 1:
        raise Refusal("it needs a password; pack it again without one")
    kinds = {0: Kind.FILE, stat.S_IFREG: Kind.FILE, stat.S_IFDIR: Kind.FOLDER, stat.S_IFLNK: Kind.LINK}
    kind = (
        Kind.FOLDER if name.endswith("/") else kinds.get(stat.S_IFMT(info.external_attr >> 16), Kind.SPECIAL)
    )
    return Member(name, kind, info.file_size, partial(archive.open, info))


def _tar_members(tar: tarfile.TarFile) -> Iterator[Member]:
    """tarfile takes a damaged header for the end, and stops before the checksum of the compression."""
    yield from map(partial(_tar_member, tar, {}), tar)
    assert tar.fileobj
    tar.fileobj.seek(tar.offset)
    rest = iter(partial(tar.fileobj.read, 1 << 16), b"")
    first = next(rest, b"")
    if len(first) < tarfile.BLOCKSIZE or any(chunk.strip(b"\0") for chunk in chain([first], rest)):
        raise Refusal("it is damaged or cut short: it does not end as a tar file does")


def _tar_member(tar: tarfile.TarFile, earlier: dict[str, tarfile.TarInfo], info: tarfile.TarInfo) -> Member:
    name = info.name.replace("\\", "/")
    if info.issym():
        return _link(name, info.linkname)
    if info.islnk():  # A second name for an earlier file.
        if info.linkname not in earlier:
            raise Refusal(f"{quote(name, 200)} is a hard link to a file outside it")
        info = earlier[info.linkname]
    earlier[info.name] = info
    if not info.isreg():
        return Member(name, Kind.FOLDER if info.isdir() else Kind.SPECIAL, info.size, io.BytesIO)
    return Member(name, Kind.FILE, info.size, lambda: tar.extractfile(info) or io.BytesIO())


class _BoundedHeader(tarfile.TarInfo):
    """tarfile reads a long name or a list of attributes into memory whole, however large it says it is."""

    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        is_header = self.type in b"xXgLK"
        if self.size < 0 or (is_header and self.size > _MAX_HEADER_BYTES):
            raise Refusal(f"it has a header of more than {_MAX_HEADER_BYTES >> 10} KiB, or is damaged")
        return super()._proc_member(tar)  # type: ignore[misc]
