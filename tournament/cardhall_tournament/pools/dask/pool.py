"""The pool for --cluster: blocks are played by the workers of a Dask cluster."""

import asyncio
import shlex
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import dask
import distributed
from dask.utils import parse_timedelta

from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.jobs import Conditions, Job
from cardhall_tournament.pools.dask.agent import Request
from cardhall_tournament.pools.dask.cache import WorkerCache
from cardhall_tournament.pools.dask.files import Entry, Packer
from cardhall_tournament.pools.dask.workers import DaskWorkers
from cardhall_tournament.pools.pool import Finished, J
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.stop import Stop

T = TypeVar("T")


class DaskPool:
    """Dask's calls can wait for ever on a machine that has gone, so another thread makes them."""

    def __init__(
        self,
        address: str,
        jobs: int | None,
        league_file: str | None,
        say: Callable[[str], None],
        stop: Stop,
    ) -> None:
        self._jobs, self._say = jobs, say
        self._packer = Packer(league_file)
        self._finished: SimpleQueue[tuple[Job, object]] = SimpleQueue()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        connecting = self._connect(address, stop.deadline)
        self._workers = asyncio.run_coroutine_threadsafe(connecting, self._loop).result()
        self._closed = False

    async def _connect(self, address: str, deadline: float) -> DaskWorkers:
        patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        dask_client: Any = distributed.Client
        if address.startswith("tls://") and not dask.config.get("distributed.comm.tls.ca-file"):
            raise Refusal("--cluster: tls:// needs Dask's TLS settings; see docs/cluster.md")
        slow = self._loop.call_later(2, self._say, f"waiting up to {patience:g} s for {address} to answer")
        client = dask_client(address, asynchronous=True, set_as_default=False, name="cardhall")
        try:
            # Dask's own limit does not cover a port that accepts and then says nothing, like its dashboard's.
            await asyncio.wait_for(client, min(patience + 1, deadline - time.monotonic()))
        except Exception as error:
            client.status = "closed"  # Or Dask would try to say goodbye, as we exit.
            cause = str(error.__cause__ or error) or "no scheduler answered in time"
            raise Refusal(f"--cluster: cannot reach a Dask scheduler at {address}: {cause}") from None
        finally:
            slow.cancel()
        return DaskWorkers(client, patience, self._say, self._finished.put)

    def _wait_for(self, work: Coroutine[None, None, T], stop: Stop) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        while not wait([future], 0.1).done:
            if self._workers.failure:
                raise Failure(self._workers.failure)
            stop.check()
        return future.result()

    @property
    def size(self) -> int:
        # Never none: a block waits here until some worker is ready.
        return max(1, min(self._workers.threads, self._jobs or self._workers.threads))

    def check_sandbox(self, sandbox: Sandbox, stop: Stop) -> None:
        if failure := self._wait_for(
            self._workers.set_up(Request(WorkerCache.check_sandbox, (sandbox,))), stop
        ):
            raise Failure(f"on the cluster's workers, {failure}")

    def build(self, bot: Program, conditions: Conditions, stop: Stop) -> Program:
        entries, content = self._packer.pack(bot)
        if not (bot.has_folder or bot.asks_model):
            self._say(f"{shlex.join(bot.run)} has no dir, so the workers get only the files that it names")
        if entries:
            self._wait_for(self._send(entries, content), stop)
        sent = self._packer.readdress(bot)
        if problem := self._wait_for(
            self._workers.set_up(Request(WorkerCache.build, (sent, conditions))), stop
        ):
            raise Refusal(f"on the cluster's workers, {problem}")
        return sent

    async def _send(self, entries: list[Entry], content: bytes) -> None:
        await self._workers.set_up(Request(WorkerCache.unpack, (entries,), self._workers.send(content)))

    def submit(self, function: Callable[[J], object], job: J) -> None:
        self._loop.call_soon_threadsafe(self._workers.do, function, job)

    def collect(self, seconds: float) -> Finished:
        if self._workers.failure:
            raise Failure(self._workers.failure)
        return self._take(seconds)

    def _take(self, seconds: float) -> Finished:
        finished = []
        with suppress(Empty):
            finished.append(self._finished.get(timeout=seconds))
            while True:
                finished.append(self._finished.get_nowait())
        return finished

    def halt(self) -> Finished:
        asyncio.run_coroutine_threadsafe(self._workers.halt(), self._loop).result()
        return self._take(0)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            asyncio.run_coroutine_threadsafe(self._workers.close(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
