"""A command and all the processes that it starts, as one thing to pause, measure and end."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import psutil

from cardhall_tournament.errors import Failure, is_machines_fault
from cardhall_tournament.process import linux

# Set when this worker must drop what it is doing. Every wait looks at it.
HALT = threading.Event()
_TAG = "CARDHALL_PROCESS"
# The _TAG of a worker's bots. Its parent chooses it, and so can find them if the worker is killed.
WORKER_TAG = "CARDHALL_WORKER"
_numbers = count()
_trees: dict[int, "ProcessTree"] = {}  # Those that have not been killed, by the pid of their root.
# Only one thread may mark a new process at a time. Until that is in _trees, it also looks like a stray.
_starting = threading.Lock()
_MOST_CHASES = 20


class Halted(Exception):
    """The run is stopping. The game in play is dropped, and nobody is charged."""


class Forfeit(Exception):
    """The bot's own fault, of one of the kinds in docs/reference/codes.md."""

    def __init__(self, kind: str, detail: str) -> None:
        self.kind, self.detail = kind, detail


class Launch(NamedTuple):
    words: list[str]
    env: dict[str, str]
    cwd: str
    max_threads: int | None = None  # Over all its processes.


class ProcessTree:
    def __init__(
        self, launch: Launch, *, stdin: int = subprocess.PIPE, stderr: int = subprocess.PIPE
    ) -> None:
        self._mark = os.getpid() << 32 | next(_numbers)
        self.paused: set[int] = set()  # Processes, and groups as negative numbers.
        try:
            with _starting, linux.marking(self._mark):
                self.root = subprocess.Popen(
                    launch.words,
                    bufsize=0,
                    cwd=launch.cwd,
                    env={**launch.env, _TAG: os.environ.get(WORKER_TAG, "")},
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=stderr,
                    start_new_session=True,
                )
                _trees[self.root.pid] = self
        except OSError as error:
            if is_machines_fault(error):
                raise Failure(f"this machine cannot start another process: {error.strerror}") from None
            raise

    def pids(self, family: dict[int, int] | None = None) -> list[int]:
        """With the orphans that ended since the last look, which may be all that a chain of forks shows."""
        pids = self._find(family)
        _reap(pids)
        return pids

    def _find(self, family: dict[int, int] | None = None) -> list[int]:
        family, alive = family or linux.family(), self.root.poll() is None
        orphans = [pid for pid in _orphans(family) if self.owns(pid)]
        return _below([self.root.pid] * alive + orphans, family)

    def owns(self, orphan: int) -> bool:
        """Whether a child that we adopted came from this tree. It may have left the session, or ended."""
        with suppress(OSError):
            return os.getsid(orphan) == self.root.pid or linux.mark_of(orphan) == self._mark
        return False

    def pause(self) -> None:
        for _ in range(_MOST_CHASES):
            pids = self._find()
            self.paused.update(_signal_with_groups(pids, signal.SIGSTOP))
            if not _reap(pids):  # One that has ended may have left a child that we did not see.
                break

    def resume(self) -> None:
        _signal(self.paused, signal.SIGCONT)
        self.paused.clear()

    def abort(self) -> None:
        """Kills it without waiting. A pause would not interrupt one long call that fills memory."""
        _signal_with_groups(self._find(), signal.SIGKILL)

    def exit_status(self, seconds: float) -> int | None:
        """Waits that long for the command itself to end."""
        with suppress(subprocess.TimeoutExpired):
            return self.root.wait(seconds)
        return None

    def kill(self) -> None:
        _kill_all(self._find)
        _signal([-self.root.pid], signal.SIGKILL)  # Orphans that we could not adopt.
        _trees.pop(self.root.pid, None)
        for pipe in self.root.stdin, self.root.stdout, self.root.stderr:
            if pipe:
                pipe.close()


def _orphans(family: dict[int, int]) -> list[int]:
    return [pid for pid, parent in family.items() if parent not in family and pid not in _trees]


def _below(roots: list[int], family: dict[int, int]) -> list[int]:
    found = list(roots)
    for pid, parent in family.items():
        if parent in found:
            found.append(pid)
    return found


def kill_children() -> None:
    """Ends every process below this one. Only a worker calls it, since all that is below it is a bot's."""
    _trees.clear()
    _kill_all(lambda: list(linux.family()))


def kill_strays(family: dict[int, int]) -> None:
    """Ends the orphans that hide whose they are, since no bot could be charged for them."""
    if linux.adopts_orphans and _strays(family):
        with _starting:
            _kill_all(lambda: _strays(linux.family()))


def _strays(family: dict[int, int]) -> list[int]:
    trees = list(_trees.values())
    return _below([pid for pid in _orphans(family) if not any(tree.owns(pid) for tree in trees)], family)


def _kill_all(find: Callable[[], list[int]]) -> None:
    """It looks until it finds not even a zombie, since only then can no child have been missed."""
    deadline = time.monotonic() + 5
    while (pids := find()) and time.monotonic() < deadline:
        _signal_with_groups(pids, signal.SIGKILL)
        if not _reap(pids):
            time.sleep(0.001)


def kill_orphans_of(worker_tag: str) -> None:
    """Ends the bots of a worker that was killed, which are known by the tag in their environment."""
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.environ().get(_TAG) == worker_tag:
                _signal_with_groups([process.pid], signal.SIGKILL)


def describe_exit(status: int) -> str:
    if 128 < status < 160:  # As a shell or the sandbox passes a signal on.
        return f"exited with status {status}, which stands for a signal ({signal.strsignal(status - 128)})"
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


def _signal(pids: Iterable[int], number: int) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


def _signal_with_groups(pids: list[int], number: int) -> list[int]:
    """Gives what it has signalled. A group also reaches a child that was born since we looked.

    A bot starts in a session of its own, so no process group of it holds anybody else's process.
    """
    targets = []
    for pid in reversed(pids):  # The newest is the likeliest to get away.
        with suppress(OSError):
            group = os.getpgid(pid)
            both = [pid] if group == os.getpgrp() else [-group, pid]
            _signal(both, number)
            targets += both
    return targets


def _reap(pids: list[int]) -> bool:
    """Whether any of these was an orphan that had ended. A root is left for its Popen to wait for."""
    reaped = False
    for pid in pids:
        with suppress(ChildProcessError):
            reaped |= pid not in _trees and os.waitpid(pid, os.WNOHANG)[0] == pid
    return reaped
