"""Backs up a file of tables, or a contest's or a run's folder, while it is in use.

Only its owner can read the copy, which is either whole or not there. It needs nothing but Python.
"""

import argparse
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

# The contest's first, since what it says of the final must be in the final's store.
STORES = ("contest.sqlite", "results.sqlite", "*/results.sqlite")


def copy_store(source: Path, target: Path) -> None:
    """In one step, from one snapshot. A copy in several steps begins again after each write."""
    target.touch(0o600)
    with (
        closing(sqlite3.connect(f"{source.as_uri()}?mode=rw", uri=True, timeout=60)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy, pages=-1)


def copy_folder(source: Path, target: Path) -> None:
    """The stores go first. A file is written before a store names it, so the copy then lacks none."""
    stores = [store for pattern in STORES for store in source.glob(pattern)]
    if not stores:
        raise OSError("it is neither a contest's folder nor a run's")
    target.mkdir(0o700)
    for store in stores:
        copy = target / store.relative_to(source)
        copy.parent.mkdir(exist_ok=True)
        copy_store(store, copy)
    done = {f"{store}{ending}" for store in stores for ending in ("", "-wal", "-shm", "-journal")}
    copy_files(source, target, done)


def copy_files(source: Path, target: Path, done: set[str]) -> None:
    """Files come and go while bots are built. Links stay links, and pipes and sockets are left out."""
    for name in os.listdir(source):
        path = source / name
        with suppress(FileNotFoundError):
            if path.is_dir() and not path.is_symlink():
                (target / name).mkdir(exist_ok=True)
                copy_files(path, target / name, done)
            elif str(path) not in done and (path.is_symlink() or path.is_file()):
                shutil.copy2(path, target / name, follow_symlinks=False)


def back_up(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise OSError(f"{target} exists already")
    if target.is_relative_to(source):
        raise OSError(f"{target} is inside it")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".backup-", dir=target.parent) as private:
        draft = Path(private, "draft")
        (copy_folder if source.is_dir() else copy_store)(source, draft)
        draft.rename(target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the file of tables, or the folder")
    parser.add_argument("target", type=Path, help="a new name for the copy")
    given = parser.parse_args()
    try:
        back_up(given.source.resolve(), given.target.resolve())
    except (OSError, sqlite3.Error) as error:
        parser.exit(2, f"cannot back up {given.source}: {error}\n")
