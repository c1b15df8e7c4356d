"""Whose fault it is when a bot cannot be read or built: its own, or the machine's."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardhall_tournament.errors import Failure, Refusal, is_machines_fault
from cardhall_tournament.process.processes import Halted
from cardhall_tournament.process.sandbox.caps import BUILD_DISK_MB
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
        is_ours = isinstance(error, MemoryError) or (isinstance(error, OSError) and is_machines_fault(error))
        raise (Failure if is_ours else Refusal)(
            f"it cannot be {doing}: {type(error).__name__}: {error!s:.500}"
        ) from None


def is_full(folder: str | Path) -> bool:
    """A little is held back, so that what has begun can still be written."""
    usage = shutil.disk_usage(folder)
    return usage.free < min(_RESERVE_BYTES, usage.total // 20)


def check_room(folder: str, refusal: Refusal) -> None:
    """After a build has failed. A compiler deletes what it has half written, so its word counts too."""
    says_so = any(os.strerror(code) in str(refusal) for code in (errno.ENOSPC, errno.EDQUOT))
    if is_full(folder) or (says_so and shutil.disk_usage(folder).free < BUILD_DISK_MB << 20):
        raise Failure(f"the disk is too full, and {refusal}")
