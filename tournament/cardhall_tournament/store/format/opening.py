"""Opening the SQLite file of a run or of a contest, whichever release wrote it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.store.format.schema import crc32

_OLDEST_SQLITE = (3, 25)  # For window functions.
# SQLite's write-ahead log needs memory that is shared through a file, which these cannot give.
NETWORK_FILE_SYSTEMS = (
    *("nfs", "cifs", "smb", "9p", "afs", "ceph", "lustre", "gpfs", "beegfs"),
    *("fuse.sshfs", "fuse.gluster"),
)


class Migration(NamedTuple):
    """From one version of a format to the next."""

    script: str
    # What SQL cannot do. It is given the time at which the file was last written.
    convert: Callable[[sqlite3.Connection, float], None] = lambda db, last_written: None


class Format(NamedTuple):
    holds: str  # In words.
    application_id: bytes
    schema: str
    migrations: tuple[Migration, ...]  # From version 1 on.

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


@contextmanager
def open_store(path: Path, format: Format, upgrade: bool = False) -> Iterator[sqlite3.Connection]:
    """With `upgrade`, the file is made or brought up to date. Otherwise an old one is read from a copy."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Refusal(f"Cardhall needs SQLite 3.25 or later, and this Python has {sqlite3.sqlite_version}")
    # A reader needs to make files beside the store, unless it is told that nobody is writing.
    is_frozen = not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal")
    mode = "mode=rwc" if upgrade else "immutable=1" if is_frozen else "mode=rw"
    with errors(path), ExitStack() as stack:
        db = stack.enter_context(_connected(f"{path.resolve().as_uri()}?{mode}"))
        if upgrade and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            mark = f"PRAGMA application_id = {int.from_bytes(format.application_id)};"
            db.executescript(f"BEGIN; {mark} PRAGMA user_version = {format.version}; {format.schema} COMMIT;")
        if (version := _version(db, path, format)) < format.version and not upgrade:
            original, db = db, stack.enter_context(_connected(""))  # In a temporary file.
            original.backup(db)
        last_written = path.stat().st_mtime
        for number, (script, convert) in enumerate(format.migrations[version - 1 :], version + 1):
            db.executescript(f"BEGIN; {script} PRAGMA user_version = {number};")
            convert(db, last_written)
            db.commit()
        if upgrade and _is_on_network(path.parent):
            db.execute("PRAGMA journal_mode = DELETE")
        elif upgrade:  # Readers never hold up the writer, and a commit needs no wait for the disk.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        yield db


@contextmanager
def _connected(uri: str) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(uri, uri=True, timeout=30)) as db:
        db.create_function("crc32", -1, crc32)
        yield db


def _version(db: sqlite3.Connection, path: Path, format: Format) -> int:
    if db.execute("PRAGMA application_id").fetchone()[0] != int.from_bytes(format.application_id):
        raise Refusal(f"{path} is not the store of {format.holds}")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > format.version:
        raise Refusal(
            f"{path} has format {version}, and this Cardhall reads up to {format.version}; upgrade it"
        )
    return version


def _is_on_network(folder: Path) -> bool:
    real = folder.resolve()
    mounts = [each for each in psutil.disk_partitions(all=True) if real.is_relative_to(each.mountpoint)]
    # Of the mounts with the longest path, the last is on top.
    mounts.sort(key=lambda mount: len(mount.mountpoint))
    return bool(mounts) and mounts[-1].fstype.startswith(NETWORK_FILE_SYSTEMS)


@contextmanager
def errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.OperationalError as error:  # As when the disk is full.
        raise Failure(f"{path}: {error}. What was stored is whole") from None
    except sqlite3.DatabaseError as error:
        raise Refusal(f"{path}: {error}") from None
