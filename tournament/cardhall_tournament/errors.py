"""The two kinds of error. Only a Refusal may be stored against the bot that it is about."""

import errno

_OF_THE_MACHINE = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.ESTALE),
    *(errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE),
)


class Refusal(Exception):
    """We cannot do what was asked. The message names the place and the cause; the command exits with 2."""


class Failure(Exception):
    """The engine, the runner or the machine failed. That is never a bot's fault."""


class Outage(Failure):
    """A language model cannot be asked, or its budget is spent. To try again at once would not help."""


def is_machines_fault(error: Exception) -> bool:
    """It is out of disk, memory, processes or open files, or its disk has failed."""
    return isinstance(error, OSError) and error.errno in _OF_THE_MACHINE


def kind_of(error: Exception) -> type[Refusal | Failure]:
    """For an error that came of reading somebody's files."""
    return Failure if isinstance(error, MemoryError) or is_machines_fault(error) else Refusal
