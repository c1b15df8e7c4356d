"""The pool of workers on this machine."""

import time
from collections.abc import Callable
from itertools import count
from multiprocessing.connection import wait
from typing import Any

from cardhall_tournament.errors import Failure
from cardhall_tournament.match.jobs import Conditions, Job
from cardhall_tournament.pools.pool import Finished, J
from cardhall_tournament.pools.worker import Worker, WorkerLost
from cardhall_tournament.process import linux
from cardhall_tournament.process.program import Libraries, Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.versions.building import build, built, is_built
from cardhall_tournament.versions.libraries import install, is_installed

_WAITING = -1  # In place of a slot.


class LocalPool:
    def __init__(self, size: int, cores: list[int] | None = None) -> None:
        self._slots, self._cores = size, cores or linux.cores()
        self._lent: dict[int, LocalPool] = {}
        self._cut_short: Finished = []
        self._workers: dict[int, Worker] = {}  # By slot, started when first needed.
        self._busy: dict[int, Job] = {}
        self._waiting: dict[int, Job] = {}  # Those that wait, by their numbers. They share one more worker.
        self._numbers = count()

    @property
    def size(self) -> int:
        return self._slots - len(self._lent)

    def _cores_of(self, slot: int) -> list[int]:
        if slot == _WAITING:
            return self._cores[: self._slots]
        return self._cores[slot % len(self._cores) :: self._slots]

    def lend(self) -> "LocalPool":
        """One slot, for more urgent work. If none is free, a block ends after its last finished game."""
        own = {*range(self._slots)} - self._lent.keys()
        slot: int = min(own - self._busy.keys() or own)
        self._lent[slot] = LocalPool(1, self._cores_of(slot))
        if slot in self._busy:
            self._workers[slot].halt()
            self._cut_short.append(self._finish(slot))
            self._drop_worker(slot)
        return self._lent[slot]

    def take_back(self, lent: "LocalPool") -> None:
        self._lent = {slot: pool for slot, pool in self._lent.items() if pool is not lent}

    def _worker(self, slot: int) -> Worker:
        if slot not in self._workers:
            self._workers[slot] = Worker(self._cores_of(slot))
        return self._workers[slot]

    def _drop_worker(self, slot: int) -> None:
        if slot in self._workers:
            self._workers.pop(slot).close()

    def check_sandbox(self, sandbox: Sandbox, stop: Stop) -> None:
        sandbox.check()

    def build(self, bot: Program, conditions: Conditions, stop: Stop) -> Program:
        self.install(bot.libraries, stop)
        if bot.build and not is_built(bot):
            self._call(stop, build, bot, conditions.sandbox_of(bot))
        return built(bot)

    def install(self, libraries: Libraries | None, stop: Stop) -> None:
        """`build` does this too. Call it before bots are built side by side."""
        if libraries and not is_installed(libraries):
            self._call(stop, install, libraries)

    def _call(self, stop: Stop, function: Callable[..., None], *arguments: object) -> None:
        """Only while no job is under way."""
        worker = self._worker(0)
        worker.send(function, *arguments)
        try:
            while not worker.connection.poll(0.1):
                stop.check()
            worker.receive()
        except (WorkerLost, Stopped):
            self._drop_worker(0)
            raise

    def submit(self, function: Callable[[J], object], job: J) -> None:
        if job.waits:
            self._waiting[number := next(self._numbers)] = job
            self._worker(_WAITING).add(number, function, job)
            return
        slot = next(slot for slot in range(self._slots) if slot not in self._busy and slot not in self._lent)
        self._worker(slot).send(function, job, pinned=True)
        self._busy[slot] = job

    def collect(self, seconds: float) -> Finished:
        if self._cut_short:
            finished, self._cut_short = self._cut_short, []
            return finished
        slots = [*self._busy, *[_WAITING] * bool(self._waiting)]
        ready = wait([self._workers[slot].connection for slot in slots], seconds)
        finished = []
        for slot in slots:
            if self._workers[slot].connection in ready:
                finished += self._finish_waiting() if slot == _WAITING else [self._finish(slot)]
        return finished

    def _finish_waiting(self) -> Finished:
        try:
            number, answer = self._workers[_WAITING].receive()
            return [(self._waiting.pop(number), answer)]
        except Failure as failure:
            self._drop_worker(_WAITING)
            return [(self._waiting.pop(number), failure) for number in [*self._waiting]]

    def _finish(self, slot: int) -> tuple[Job, Any]:
        job = self._busy.pop(slot)
        try:
            return job, self._workers[slot].receive()
        except Failure as failure:
            self._drop_worker(slot)
            return job, failure

    def halt(self) -> Finished:
        for worker in self._workers.values():
            worker.halt()
        finished = self.collect(0)
        deadline = time.monotonic() + 0.8
        while (self._busy or self._waiting) and (left := deadline - time.monotonic()) > 0:
            finished += self.collect(left)
        self.close()
        return finished

    def close(self) -> None:
        for worker in self._workers.values():
            worker.halt()
            worker.connection.close()
        while self._workers:
            self._workers.popitem()[1].close()
        self._busy.clear()
        self._waiting.clear()
