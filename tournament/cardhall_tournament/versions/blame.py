"""Whose fault it is when a bot cannot be read or built: its own, or the machine's."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from cardhall_tournament.errors import Failure, Refusal, kind_of
from cardhall_tournament.process.processes import Halted
from cardhall_tournament.stop import Stopped

_RESERVE_BYTES = 500 << 20


@contextmanager
def blaming(doing: str) -> Iterator[None]:
    """Whatever a bot's files make us raise becomes a Refusal, and what the machine causes a Failure."""
    try:
        yield
    except (Refusal, Failure, Stopped, Halted):
        raise
    except Exception as error:
        raise kind_of(error)(f"it cannot be {doing}: {type(error).__name__}: {error!s:.500}") from None


def is_full(folder: str | Path) -> bool:
    """A little is held back, so that what has begun can still be written."""
    usage = shutil.disk_usage(folder)
    return usage.free < min(_RESERVE_BYTES, usage.total // 20)


def check_room(folder: str, refusal: Refusal) -> None:
    """After a program has failed. It may delete what it has half written, so its word counts too."""
    if is_full(folder):
        raise Failure(f"the disk is full, and {refusal}")
    if any(os.strerror(code) in str(refusal) for code in (errno.ENOSPC, errno.EDQUOT)):
        # Only trying tells of a quota, or of a disk with no inodes left.
        with blaming("written"), TemporaryFile(dir=folder) as probe:
            os.posix_fallocate(probe.fileno(), 0, _RESERVE_BYTES)
