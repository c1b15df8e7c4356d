"""A worker: a process that runs builds and jobs for its parent, and outlives it only to clean up."""

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.process import linux
from cardhall_tournament.process.processes import (
    HALT,
    WORKER_TAG,
    Halted,
    describe_exit,
    kill_children,
    kill_orphans_of,
)

_EXIT_SECONDS = 0.9  # A worker that has been halted cleans up and exits within 0.7.


class WorkerLost(Failure):
    """The worker's process has ended."""


class WorkerKilled(WorkerLost):
    """It did not end through an error of its own. A bot outside the sandbox can do this."""


class Worker:
    """The parent's end. `send` it a task, then `receive` what that returned, or `add` tasks side by side."""

    def __init__(self, cores: list[int]) -> None:
        """It keeps to these cores, and plays each block on one of them."""
        self._tag = os.urandom(8).hex()
        ours, theirs = socket.socketpair()
        with theirs:
            # In its own session, so that a signal to our whole group leaves it alive to end its bots.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), *map(str, cores)],
                env={**os.environ, "GRPC_ENABLE_FORK_SUPPORT": "0", WORKER_TAG: self._tag},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.connection = Connection(ours.detach())

    def send(self, function: Callable[..., Any], *arguments: Any, pinned: bool = False) -> None:
        with suppress(OSError):  # If it has died, `receive` says so.
            self.connection.send((function, arguments, pinned, None))

    def add(self, number: int, function: Callable[..., Any], *arguments: Any) -> None:
        """For a task that mostly waits. `receive` gives its number and what it returned, once it ends."""
        with suppress(OSError):
            self.connection.send((function, arguments, True, number))

    def receive(self) -> Any:
        try:
            answer = self.connection.recv()
        except (EOFError, OSError):
            status = self.process.wait()
            raise (WorkerLost if status > 0 else WorkerKilled)(f"a worker {describe_exit(status)}") from None
        if isinstance(answer, Failure | Refusal):
            raise answer
        return answer

    def halt(self) -> None:
        """It drops the game in play, answers with those that it has finished, and exits."""
        assert self.process.stdin
        self.process.stdin.close()

    def close(self) -> None:
        self.halt()
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_EXIT_SECONDS)
        self.process.kill()
        if self.process.wait():
            kill_orphans_of(self._tag)


def _watch_parent() -> None:
    """Our input ends when the parent halts us or dies, however it dies."""
    os.read(0, 1)
    HALT.set()
    time.sleep(0.7)
    kill_children()
    os._exit(1)


def _serve(connection: Connection, cores: list[int]) -> None:
    sending = threading.Lock()

    def side_by_side(number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        linux.allow_cores([cores[number % len(cores)]])
        answer = _answer(function, arguments)
        with sending, suppress(OSError):
            connection.send((number, answer))

    while not HALT.is_set():
        linux.allow_cores(cores)
        function, arguments, pinned, number = connection.recv()
        if number is not None:
            threading.Thread(target=side_by_side, args=(number, function, arguments), daemon=True).start()
            continue
        if pinned:
            linux.stay_on_this_core()
        answer = _answer(function, arguments)
        kill_children()
        connection.send(answer)


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except (Failure, Refusal) as error:
        return error


def main() -> None:
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: threading.Thread(target=HALT.set).start())
    gc.set_threshold(50_000)  # Imports and games make many objects, and hardly any that form a cycle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # A block has one core, and Dask may be our parent.
    linux.adopt_orphans()
    threading.Thread(target=_watch_parent, daemon=True).start()
    pipe, *cores = map(int, sys.argv[1:])
    try:
        with suppress(EOFError, ConnectionError, Halted):
            _serve(Connection(pipe), cores)
    finally:
        kill_children()
    os._exit(0)  # Nothing is left to flush, and the parent is waiting.


if __name__ == "__main__":
    main()
