"""Telling a run to stop: at a deadline, or from another thread or a signal handler."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


class Stopped(Exception):
    """The run had to stop in a phase that has no result to keep."""


class Stop:
    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline  # A time.monotonic().
        self.is_requested = False

    def request(self) -> None:
        self.is_requested = True

    @property
    def is_due(self) -> bool:
        return self.is_requested or time.monotonic() >= self.deadline

    def check(self) -> None:
        """Every loop that can take long calls this."""
        if self.is_due:
            raise Stopped

    def wait_for(self, calculation: Callable[[], T]) -> T:
        """For a library's call that cannot be interrupted. If we stop, it runs to its end unheeded."""
        future = in_thread(calculation)
        while not wait([future], 0.05).done:
            self.check()
        return future.result()


def in_thread(work: Callable[[], T], name: str | None = None) -> Future[T]:
    """Unlike an executor's threads, it does not hold up our exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name=name, daemon=True).start()
    return future


def wait_for_any(futures: list[Future[T]]) -> None:
    """In short waits. The kernel may give a signal to another thread, and that would wake nobody here."""
    while not wait(futures, 0.1, FIRST_COMPLETED).done:
        pass
