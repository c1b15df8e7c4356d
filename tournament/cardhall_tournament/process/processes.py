"""A command and all the processes that it starts, as one thing to pause, measure and end."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import psutil

from cardhall_tournament.errors import Failure, is_machines_fault
from cardhall_tournament.process import linux

# Set when this worker must drop what it is doing. Every wait looks at it.
HALT = threading.Event()
_TAG = "CARDHALL_PROCESS"
# The worker's part of the tag. Its parent chooses it, and so can find the bots of a worker that was killed.
WORKER_TAG = "CARDHALL_WORKER"
_numbers = count()


class Halted(Exception):
    """The run is stopping. The game in play is dropped, and nobody is charged."""


class Forfeit(Exception):
    """The bot's own fault, of one of the kinds in docs/protocol.md."""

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
        self._tag = f"{os.environ.get(WORKER_TAG, os.getpid())}-{next(_numbers)}"
        self.paused: set[int] = set()
        self._paused_groups: set[int] = set()
        self._is_ours: dict[int, bool] = {}
        try:
            self.root = subprocess.Popen(
                launch.words,
                bufsize=0,
                cwd=launch.cwd,
                env={**launch.env, _TAG: self._tag},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            if is_machines_fault(error):
                raise Failure(f"this machine cannot start another process: {error.strerror}") from None
            raise

    def pids(self, family: dict[int, int] | None = None) -> list[int]:
        family, alive = family or linux.family(), self.root.poll() is None
        orphans = [pid for pid in children(family) if pid != self.root.pid and self._owns(pid)]
        return _below([self.root.pid] * alive + [pid for pid in orphans if not _reap(pid)], family)

    def _owns(self, pid: int) -> bool:
        """Whether a child that we adopted came from this tree. It may have left the session."""
        if pid not in self._is_ours:
            try:
                same_session = os.getsid(pid) == self.root.pid
                self._is_ours[pid] = same_session or psutil.Process(pid).environ().get(_TAG) == self._tag
            except (OSError, psutil.Error):
                self._is_ours[pid] = False
        return self._is_ours[pid]

    def pause(self) -> None:
        pids = self.pids()
        groups = _groups(pids)
        _signal_groups(groups, signal.SIGSTOP)  # It also reaches a child that was born since we looked.
        _signal(pids, signal.SIGSTOP)
        self.paused.update(pids)
        self._paused_groups.update(groups)

    def resume(self) -> None:
        _signal_groups(self._paused_groups, signal.SIGCONT)
        _signal(self.paused, signal.SIGCONT)
        self.paused.clear()
        self._paused_groups.clear()

    def abort(self) -> None:
        """Kills it without waiting. A pause would not interrupt one long call that fills memory."""
        pids = self.pids()
        _signal_groups(_groups(pids), signal.SIGKILL)
        _signal(pids, signal.SIGKILL)

    def exit_status(self, seconds: float) -> int | None:
        """Waits that long for the command itself to end."""
        with suppress(subprocess.TimeoutExpired):
            return self.root.wait(seconds)
        return None

    def kill(self) -> None:
        deadline = time.monotonic() + 5
        pids = self.pids()
        with suppress(OSError):
            os.killpg(self.root.pid, signal.SIGKILL)
        while pids and time.monotonic() < deadline:
            _signal(pids, signal.SIGKILL)
            time.sleep(0.001)
            pids = self.pids()
        for pipe in self.root.stdin, self.root.stdout, self.root.stderr:
            if pipe:
                pipe.close()


def children(family: dict[int, int]) -> list[int]:
    return [pid for pid, parent in family.items() if parent not in family]


def _below(roots: list[int], family: dict[int, int]) -> list[int]:
    found = list(roots)
    for pid, parent in family.items():
        if parent in found:
            found.append(pid)
    return found


def kill_children() -> None:
    """Ends every process below this one. Only a worker calls it, since all that is below it is a bot's."""
    deadline = time.monotonic() + 5
    while (family := linux.family()) and time.monotonic() < deadline:
        _signal(family, signal.SIGKILL)
        time.sleep(0.001)
        for pid in children(family):
            _reap(pid)


def kill_orphans_of(worker_tag: str) -> None:
    """Ends the bots of a worker that was killed, which are known by the tag in their environment."""
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.environ().get(_TAG, "").startswith(f"{worker_tag}-"):
                _signal_groups(_groups([process.pid]), signal.SIGKILL)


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


def _groups(pids: Iterable[int]) -> set[int]:
    """A bot starts in a session of its own, so no process group of it holds anybody else's process."""
    groups = set()
    for pid in pids:
        with suppress(OSError):
            groups.add(os.getpgid(pid))
    return groups


def _signal_groups(groups: Iterable[int], number: int) -> None:
    _signal((-group for group in groups), number)


def _reap(pid: int) -> bool:
    with suppress(ChildProcessError):
        return os.waitpid(pid, os.WNOHANG)[0] == pid
    return True
