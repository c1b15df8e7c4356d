"""What one Dask worker keeps for a run: its copy of the bots, and the processes that build and play them."""

import os
import pickle
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any
from uuid import uuid4

from distributed import get_worker
from msgspec.structs import replace

from cardhall_tournament.check_bot.checks import Examination, Notes, examine, starts_if_in_doubt
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.jobs import Conditions, Job, Ready
from cardhall_tournament.pools.dask import files
from cardhall_tournament.pools.pool import J
from cardhall_tournament.pools.worker import Worker
from cardhall_tournament.process import linux
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.versions.building import build, make_outputs_stale
from cardhall_tournament.versions.libraries import install
from cardhall_tournament.versions.unpacking import remove

_caches: dict[str, "WorkerCache"] = {}
# Shared by all the runs on this Dask worker, so that no two play on one core.
_busy_slots: set[int] = set()
_change = threading.Condition()


class Lost(Exception):
    """The worker has gone, or has been restarted and has forgotten the run."""


def open_cache(lease: bytes) -> tuple[str, int]:
    """Gives the cache's id and the machine's cores. `lease` is this task's own key.

    The cache lasts while Dask keeps this result. So it ends when the runner lets go, however it ends.
    """
    dask_worker = get_worker()
    cache_id, key = uuid4().hex, lease.decode()
    cache = _caches[cache_id] = WorkerCache(dask_worker.local_directory, dask_worker.state.nthreads)

    def keep() -> None:
        while (task := dask_worker.state.tasks.get(key)) and task.state in ("executing", "memory"):
            time.sleep(0.1)
        del _caches[cache_id]
        cache.close()

    threading.Thread(target=keep, daemon=True).start()
    return cache_id, linux.core_count()


def perform(cache_id: str, request: bytes, *chunks: bytes) -> Any:
    """`request` is a method of WorkerCache with its arguments, pickled so that the scheduler need not read
    them.
    """
    cache = _caches.get(cache_id)
    if cache is None:
        raise Lost
    method, arguments = pickle.loads(request)
    return method(cache, *arguments, *chunks)


class WorkerCache:
    """Each method but `do` answers with what went wrong, if anything."""

    def __init__(self, scratch: str, threads: int) -> None:
        self._root = os.path.realpath(tempfile.mkdtemp(prefix="cardhall-", dir=scratch))
        # It also holds the folders of this machine's other workers.
        self._all_scratch = os.path.dirname(os.path.dirname(self._root))
        self._threads = threads
        self._workers: dict[int, Worker] = {}  # By slot, started when first needed.
        self._calls = 0
        self._closed = False

    def check_sandbox(self, sandbox: Sandbox) -> str:
        try:
            self._hiding(sandbox).check()
        except Failure as failure:
            return str(failure)
        return ""

    def unpack(self, entries: list[files.Entry], *chunks: bytes) -> str:
        with self._slot():
            files.unpack(self._root, entries, b"".join(chunks))
        return ""

    def build(self, bot: Program, conditions: Conditions) -> str:
        """A worker that lacks the bot's interpreter must be found out before it plays."""
        job = Examination(
            conditions=conditions, bots=(Ready("", bot),), check=starts_if_in_doubt, notes=Notes()
        )
        job, bot = self._settled(job), files.settled(bot, self._root)
        if bot.libraries:
            self._run(install, bot.libraries)
        if bot.build:
            make_outputs_stale(bot)
        try:
            self._run(build, bot, job.conditions.sandbox_of(bot))
            problem = "".join(each.detail for each in self._run(examine, job)[0] if each.is_fatal)
        except Refusal as refusal:
            problem = str(refusal)
        return problem.replace(self._root, "")

    def do(self, function: Callable[[Job], object], job: Job) -> object:
        try:
            return self._run(function, self._settled(job), pinned=True)
        except Failure as failure:
            return failure

    def _settled(self, job: J) -> J:
        bots = tuple(
            Ready(name, files.settled(program, self._root) if isinstance(program, Program) else program)
            for name, program in job.bots
        )
        sandbox = job.conditions.sandbox and self._hiding(job.conditions.sandbox)
        return replace(job, bots=bots, conditions=replace(job.conditions, sandbox=sandbox))

    def _hiding(self, sandbox: Sandbox) -> Sandbox:
        return replace(sandbox, hidden=(*sandbox.hidden, self._all_scratch))

    def _run(self, function: Callable[..., Any], *arguments: Any, pinned: bool = False) -> Any:
        with self._slot() as slot:
            with _change:
                if self._closed:
                    raise Lost
                if slot not in self._workers:
                    cores = linux.cores()
                    self._workers[slot] = Worker(cores[slot % len(cores) :: self._threads])
                worker = self._workers[slot]
            worker.send(function, *arguments, pinned=pinned)
            try:
                return worker.receive()
            except Failure:
                with _change:
                    del self._workers[slot]
                worker.close()
                if self._closed:
                    raise Lost from None
                raise

    @contextmanager
    def _slot(self) -> Iterator[int]:
        with _change:
            if self._closed:
                raise Lost
            slot = next(slot for slot in count() if slot not in _busy_slots)
            _busy_slots.add(slot)
            self._calls += 1
        try:
            yield slot
        finally:
            with _change:
                _busy_slots.remove(slot)
                self._calls -= 1
                _change.notify_all()

    def close(self) -> None:
        """Blocks in play answer with the games that they have finished."""
        with _change:
            self._closed = True
            for worker in self._workers.values():
                worker.halt()
            _change.wait_for(lambda: not self._calls)
        for worker in self._workers.values():
            worker.close()
        remove(self._root)
