"""The workers of a Dask cluster, as they come and go. Each gets blocks only once it has built every bot."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any
from uuid import uuid4

from cardhall_tournament.errors import Failure
from cardhall_tournament.match.jobs import Job
from cardhall_tournament.pools.dask.agent import Request, UnfitWorker, WorkerAgent
from cardhall_tournament.pools.dask.cache import Lost, WorkerCache

_LIST_EVERY_SECONDS = 0.25
_HALT_SECONDS = 1.0
_CHUNK_BYTES = 4 << 20
_MAX_TRIES = 3
_NO_SCHEDULER = "the cluster's scheduler was lost"


class DaskWorkers:
    """It lives in the event loop of its Dask client. Other threads may only read `threads` and `failure`."""

    def __init__(
        self,
        client: Any,
        patience: float,
        say: Callable[[str], None],
        deliver: Callable[[tuple[Job, object]], None],
    ) -> None:
        self.threads = 0  # Of the workers that are ready to play.
        self.failure = ""  # Why the run cannot go on.
        self._client, self._patience, self._say, self._deliver = client, patience, say, deliver
        self._agents: dict[str, WorkerAgent] = {}
        self._refused: dict[str, str] = {}
        self._had_workers = False
        self._requests: list[Request] = []  # What a worker must have done before it plays.
        self._playing = asyncio.Event()
        self._waiting: asyncio.Queue[tuple[Job, Request]] = asyncio.Queue()
        self._in_play = 0
        self._halted = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._start(self._watch())

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            self.failure = str(error) if isinstance(error, Failure) else f"a bug in Cardhall: {error!r}"

    async def _watch(self) -> None:
        last_with_workers, told = time.monotonic(), False
        while not self._halted:
            present = await self._list_workers()
            for address in self._agents.keys() - present.keys():
                self._drop(self._agents[address])
            # A worker that comes back may have been mended.
            self._refused = {address: why for address, why in self._refused.items() if address in present}
            for address in present.keys() - self._agents.keys() - self._refused.keys():
                self._agents[address] = agent = WorkerAgent(self._client, address, present[address])
                self._start(self._put_to_work(agent))
            if self._agents:
                last_with_workers, told = time.monotonic(), False
            elif time.monotonic() - last_with_workers > self._patience or (
                self._refused and not self._had_workers
            ):
                reasons = "".join(f": {why}" for why in [*self._refused.values()][:1])
                raise Failure(f"the cluster has no worker that can play{reasons}")
            elif not told:
                told = True
                self._say(f"waiting up to {self._patience:g} s for a worker to join the cluster")
            await asyncio.sleep(_LIST_EVERY_SECONDS)

    async def _list_workers(self) -> dict[str, int]:
        """The threads of each worker, by its address."""
        answer = asyncio.ensure_future(self._client.nthreads())
        deadline = time.monotonic() + self._patience
        while not answer.done() and self._client.status == "running" and time.monotonic() < deadline:
            await asyncio.wait([answer], timeout=0.1)
        if not answer.done() or answer.exception() or self._client.status != "running":
            raise Failure(_NO_SCHEDULER)
        return dict(answer.result())

    def _drop(self, agent: WorkerAgent, why: Exception | None = None) -> None:
        if self._agents.get(agent.address) is agent:
            del self._agents[agent.address]
            agent.leave()
            if isinstance(why, UnfitWorker):
                self._refused[agent.address] = str(why)
                self._say(f"the worker at {agent.address} is refused: {why}")

    def send(self, content: bytes) -> tuple[Any, ...]:
        """As tasks, which the scheduler can make again if every worker that held them is lost."""
        starts = range(0, len(content), _CHUNK_BYTES)
        return tuple(
            self._client.submit(bytes, content[at : at + _CHUNK_BYTES], key=f"cardhall-files-{uuid4().hex}")
            for at in starts
        )

    async def set_up(self, request: Request) -> str:
        """Has it done on every worker, and later on those that join. Gives the problem if all have one.

        If only some do, the fault is theirs, and they are refused.
        """
        for _ in range(_MAX_TRIES):
            while not self._agents:
                await asyncio.sleep(0.05)
            agents = [*self._agents.values()]
            answers = await asyncio.gather(*(self._try(agent, request) for agent in agents))
            problems = {agent: answer for agent, answer in zip(agents, answers) if answer is not None}
            if not problems:
                continue
            if all(problems.values()):
                return next(iter(problems.values()))
            for agent, problem in problems.items():
                if problem:
                    self._drop(agent, UnfitWorker(f"it failed where others did not: {problem}"))
            self._requests.append(request)
            return ""
        raise Failure(f"the cluster lost its workers {_MAX_TRIES} times while it got the bots ready")

    async def _try(self, agent: WorkerAgent, request: Request) -> str | None:
        try:
            await agent.catch_up(self._requests)
            self._had_workers = True
            return await agent.set_up(request)
        except (Lost, UnfitWorker) as why:
            self._drop(agent, why)
            return None

    def do(self, function: Callable[[Any], object], job: Job) -> None:
        self._playing.set()
        self._waiting.put_nowait((job, Request(WorkerCache.do, (function, job))))

    async def _put_to_work(self, agent: WorkerAgent) -> None:
        await self._playing.wait()
        try:
            await agent.catch_up(self._requests)
        except (Lost, UnfitWorker) as why:
            self._drop(agent, why)
            return
        self._had_workers = True
        if agent.threads > agent.cores:
            self._say(
                f"warning: the worker at {agent.address} has {agent.threads} threads on {agent.cores} "
                "cores, so a timeout may be the machine's fault, and not the bot's"
            )
        self.threads += agent.threads
        for _ in range(agent.threads):
            self._start(self._keep_playing(agent))
        await agent.gone
        self.threads -= agent.threads

    async def _keep_playing(self, agent: WorkerAgent) -> None:
        while True:
            turn = asyncio.ensure_future(self._waiting.get())
            either: list[asyncio.Future[Any]] = [turn, agent.gone]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if turn.cancel() or self._halted:
                return
            job, request = turn.result()
            self._in_play += 1
            try:
                result = await agent.call(request)
            except (Lost, UnfitWorker) as why:
                if self._client.status != "running":
                    raise Failure(_NO_SCHEDULER) from None
                self._drop(agent, why)
                result = Failure(f"the worker at {agent.address} was lost")
            self._deliver((job, result))
            self._in_play -= 1

    async def halt(self) -> None:
        self._halted = True
        for agent in self._agents.values():
            agent.close_cache()
        deadline = time.monotonic() + _HALT_SECONDS
        while self._in_play and not self.failure and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    async def close(self) -> None:
        self._halted = True
        for task in self._tasks:
            task.cancel()
        with suppress(Exception):  # The scheduler ends our tasks in any case, once our connection closes.
            await asyncio.wait_for(self._client.close(), 0.5)
