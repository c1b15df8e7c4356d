"""A thread for the work of games and bots, which may be a plug-in's and so may never end."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class TimedThread:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._began: float | None = None

    @property
    def seconds_at_work(self) -> float:
        """On its present job, whose caller may have given up."""
        began = self._began
        return 0 if began is None else time.monotonic() - began

    async def run(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._timed, job)

    def _timed(self, job: Callable[[], T]) -> T:
        self._began = time.monotonic()
        try:
            return job()
        finally:
            self._began = None
