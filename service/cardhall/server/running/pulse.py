"""How a worker that hangs is told from one that is busy."""

import os
import time
from ctypes import c_int
from multiprocessing.sharedctypes import RawValue

import structlog

from cardhall.server import limits

BEAT_SECONDS = 1
_SECONDS_TO_START = 60

log = structlog.get_logger()


class Pulse:
    """A worker beats it once a second, and whoever watches the worker checks it as often.

    We count missed beats and not time, so that a server which was suspended as a whole wakes up well.
    """

    def __init__(self, *, shared: bool) -> None:
        """To be shared between processes it needs a temporary file."""
        self._missed = RawValue(c_int, -_SECONDS_TO_START) if shared else c_int(-_SECONDS_TO_START)

    def beat(self) -> None:
        self._missed.value = 0

    def has_stopped(self) -> bool:
        self._missed.value += BEAT_SECONDS
        return bool(self._missed.value > limits.MAX_SILENT_SECONDS)


def exit_when_stopped(pulse: Pulse) -> None:
    """For a thread of a lone worker, which has no supervisor. Whatever started it can then start another."""
    while not pulse.has_stopped():
        time.sleep(BEAT_SECONDS)
    log.error("worker hung", pid=os.getpid())
    os._exit(1)
