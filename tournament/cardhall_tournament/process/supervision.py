"""Holding the bots at one table to their memory, and to their own turns."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from cardhall_tournament.process import linux
from cardhall_tournament.process.processes import ProcessTree, kill_strays

MAX_PROCESSES = 256
_MEASURE_EVERY = 0.05
# A bot that has grown by this much since the last measuring is measured again this soon.
_FAST_GROWTH, _MEASURE_SOON = 8 << 20, 0.01


class Supervised:
    """One bot's processes."""

    def __init__(self, tree: ProcessTree, memory_mb: int, max_threads: int | None = None) -> None:
        self.tree, self._memory_mb, self._max_threads = tree, memory_mb, max_threads
        self._memory = 0
        self.is_growing = False
        self.excess = ""  # The limit that it has broken.
        self.pauses_owed = 0  # After how many more of its replies it is to be paused.
        self._stolen_seconds = 0.0
        self._times_caught = 0
        self._last_seen: tuple[set[int], float] | None = None  # In this wait: its pids, and their CPU time.

    def begin_turn(self) -> float:
        """Wakes it. Gives the time that it has worked in spite of a pause, which this move must pay for."""
        self._last_seen = None
        if not self.tree.paused:
            return 0.0
        self.tree.resume()
        stolen, self._stolen_seconds = self._stolen_seconds, 0.0
        return stolen

    def pause_after_reply(self) -> None:
        self.pauses_owed -= 1
        self.tree.pause()

    def pause_if_working(self, seconds: float) -> bool:
        """For a bot that owes no reply. `seconds` have passed since we last looked."""
        is_second_look = self._last_seen is not None
        if not self._is_working():
            return False
        if self.tree.paused and is_second_look:
            self._stolen_seconds += seconds
        # An honest bot is seen working now and then, just after its reply, and pausing slows the run.
        # So it is paused for a few moves at first, and for twice as many each time.
        self.tree.pause()
        self.pauses_owed = 8 << min(self._times_caught, 20)
        self._times_caught += 1
        return True

    def _is_working(self) -> bool:
        pids = {*self.tree.pids()}
        cpu = 0.0 if linux.IS_LINUX else sum(map(linux.cpu_seconds, pids))
        (old_pids, old_cpu), self._last_seen = self._last_seen or (pids, cpu), (pids, cpu)
        # Short-lived children are seldom caught running, but each look finds new ones.
        return bool(pids - old_pids) or (
            any(map(linux.is_runnable, pids)) if linux.IS_LINUX else cpu > old_cpu
        )

    def measure(self, family: dict[int, int]) -> None:
        pids, limit = self.tree.pids(family), self._memory_mb << 20
        if len(pids) > MAX_PROCESSES:
            self.excess = f"it had more than {MAX_PROCESSES} processes"
        else:
            memory, threads = linux.usage(pids, limit)
            self.is_growing, self._memory = memory - self._memory > _FAST_GROWTH, memory
            if self._max_threads and threads > self._max_threads:
                self.excess = f"it had more than {self._max_threads:,} threads"
            elif memory > limit:
                self.excess = f"it used more than memory_mb = {self._memory_mb}"
        if self.excess:
            self.tree.abort()


class Supervisor:
    """For the bots that are running at one table."""

    def __init__(self, locks: str = "") -> None:
        """With a folder for `locks`, several tables share a core, and their bots take turns at it."""
        self.lock = locks and f"{locks}/core-{linux.cores()[0]}"
        self.bots: list[Supervised] = []
        self.next_measuring = 0.0

    @contextmanager
    def turn_at_core(self) -> Iterator[None]:
        """Whoever holds the gate is next, so a table that has just moved cannot keep the core."""
        with open(self.lock, "wb", 0) as core:
            with open(f"{self.lock}-gate", "wb", 0) as gate:
                for lock in gate, core:
                    try:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    except BlockingIOError:  # Nobody watches our bots meanwhile, so they must not run.
                        for bot in self.bots:
                            bot.tree.pause()
                        fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def measure_memory(self) -> None:
        family = linux.family()  # Finding the processes costs more than measuring them.
        for bot in self.bots:
            bot.measure(family)
        kill_strays(family)
        is_urgent = any(bot.is_growing for bot in self.bots)
        self.next_measuring = monotonic() + (_MEASURE_SOON if is_urgent else _MEASURE_EVERY)

    def pause_intruders(self, mover: Supervised | None, seconds: float) -> bool:
        """Whether any bot but the mover was working."""
        caught = [bot.pause_if_working(seconds) for bot in self.bots if bot is not mover]
        return any(caught)


class LostTime:
    """What other bots have cost the mover in one turn, which is not charged to it."""

    def __init__(self, mover: Supervised, allowed: float) -> None:
        self._tree = mover.tree
        self._left = 20 * allowed  # Whatever the others do, its clock runs out in the end.
        self._waited: dict[str, float] = {}

    def refund(self, seconds: float) -> float:
        """Another bot was working in the last `seconds`. Gives the mover's wait for a core in that time."""
        before, self._waited = self._waited, linux.seconds_waited(self._tree.pids())
        if before:
            seconds = max((now - before.get(thread, 0) for thread, now in self._waited.items()), default=0)
        seconds = min(seconds, self._left)
        self._left -= seconds
        return seconds
