"""The pool of workers on this machine."""

import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any

from msgspec.structs import replace

from cardhall_tournament.config.league import Bot, Libraries
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.pools.pool import Finished
from cardhall_tournament.pools.worker import Worker, WorkerLost
from cardhall_tournament.process import linux
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.versions.building import is_ready, prepare
from cardhall_tournament.versions.libraries import install


class LocalPool:
    def __init__(self, size: int) -> None:
        self._slots = size
        self._lent: set[int] = set()
        self._cut_short: Finished = []
        self._workers: dict[int, Worker] = {}  # By slot, started when first needed.
        self._busy: dict[int, Block] = {}

    @property
    def size(self) -> int:
        return self._slots - len(self._lent)

    def cores_of(self, slot: int) -> list[int]:
        cores = linux.cores()
        return cores[slot % len(cores) :: self._slots]

    def lend(self) -> int:
        """Gives a slot for more urgent work. If none is free, a block ends after its last finished game."""
        own = {*range(self._slots)} - self._lent
        slot: int = min(own - self._busy.keys() or own)
        self._lent.add(slot)
        if slot in self._busy:
            self._workers[slot].halt()
            self._cut_short.append(self._finish(slot))
            if slot in self._workers:
                self._workers.pop(slot).close()
        return slot

    def take_back(self, slot: int) -> None:
        self._lent.remove(slot)

    def _worker(self, slot: int) -> Worker:
        if slot not in self._workers:
            self._workers[slot] = Worker(self.cores_of(slot))
        return self._workers[slot]

    def check_sandbox(self, sandbox: Sandbox, stop: Stop) -> None:
        if failure := sandbox.failure():
            raise Refusal(failure)

    def prepare(self, bot: Bot, sandbox: Sandbox | None, hello: bytes, stop: Stop) -> Bot:
        if is_ready(bot, sandbox):
            return bot
        try:
            prepared: Bot = self._call(stop, prepare, bot, sandbox, hello)
        except WorkerLost as error:
            return replace(bot, problem=f"while it was being built, {error}")
        return prepared

    def install(self, libraries: Libraries, stop: Stop) -> None:
        """`prepare` does this too. Call it before bots are prepared side by side."""
        self._call(stop, install, libraries)

    def _call(self, stop: Stop, function: Callable[..., Any], *arguments: object) -> Any:
        """Only while no block is in play."""
        worker = self._worker(0)
        worker.send(function, *arguments)
        try:
            while not worker.connection.poll(0.1):
                stop.check()
            return worker.receive()
        except (WorkerLost, Stopped):
            self._workers.pop(0).close()
            raise
        except Failure as failure:
            raise Refusal(str(failure)) from None

    def submit(self, block: Block) -> None:
        slot = next(slot for slot in range(self._slots) if slot not in self._busy and slot not in self._lent)
        self._worker(slot).send(play_block, block, pinned=True)
        self._busy[slot] = block

    def collect(self, seconds: float) -> Finished:
        if self._cut_short:
            finished, self._cut_short = self._cut_short, []
            return finished
        ready = wait([self._workers[slot].connection for slot in self._busy], seconds)
        return [self._finish(slot) for slot in list(self._busy) if self._workers[slot].connection in ready]

    def _finish(self, slot: int) -> tuple[Block, BlockResult]:
        block = self._busy.pop(slot)
        try:
            return block, self._workers[slot].receive()
        except Failure as failure:
            self._workers.pop(slot).close()
            return block, BlockResult(failure=str(failure))

    def halt(self) -> Finished:
        for worker in self._workers.values():
            worker.halt()
        finished: Finished = []
        deadline = time.monotonic() + 0.8
        while self._busy and (left := deadline - time.monotonic()) > 0:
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
