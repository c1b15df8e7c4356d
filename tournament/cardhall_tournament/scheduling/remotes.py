"""A contest's remote bots: who is there, who has room for another table, and who has stayed away."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.jobs import Ready
from cardhall_tournament.process.program import Program, Remote

_MOST_TABLES = 64
_WITH_PROCESSES_PER_CORE = 4  # Their bots are paused for most of the time, but each takes its memory.
_RETRY_SECONDS = 1.0


class Need(NamedTuple):
    """What a table needs in order to play."""

    remotes: tuple[str, ...]
    has_process: bool


def need_of(bots: Collection[Ready]) -> Need:
    remotes = tuple(name for name, program in bots if isinstance(program, Remote))
    return Need(remotes, bool(remotes) and any(isinstance(program, Program) for _, program in bots))


class Remotes:
    """`connected` gives, by name, how many games each can play at once."""

    def __init__(
        self, relay: str = "", connected: Callable[[], dict[str, int]] = dict, patience: float = 0.0
    ) -> None:
        self.relay, self._read_connected, self._patience = relay, connected, patience
        self._connected: dict[str, int] = {}
        self._tables: Counter[str] = Counter()
        self._needs: Counter[bool] = Counter()  # The tables in play, by whether they have a process.
        self._last_there: dict[str, float] = {}
        self._missed: dict[str, float] = {}  # When each was last not reached, unless it has played since.
        self.absent: set[str] = set()

    def look(self) -> None:
        self._connected = self._read_connected()
        there = self._connected.keys() - self._missed.keys()
        self._last_there |= dict.fromkeys(there, time.monotonic())
        self.absent -= there

    def has_room(self, need: Need, cores: int) -> bool:
        now = time.monotonic()
        return (
            self._needs.total() < _MOST_TABLES
            and not (need.has_process and self._needs[True] >= _WITH_PROCESSES_PER_CORE * max(cores, 1))
            and all(self._tables[name] < self._connected.get(name, 0) for name in need.remotes)
            and all(now > self._missed.get(name, 0) + _RETRY_SECONDS for name in need.remotes)
        )

    def begin(self, block: Block) -> None:
        if block.waits:
            need = need_of(block.bots)
            self._tables.update(need.remotes)
            self._needs[need.has_process] += 1

    def finish(self, block: Block, result: BlockResult) -> None:
        if block.waits:
            need = need_of(block.bots)
            self._tables.subtract(need.remotes)
            self._needs[need.has_process] -= 1
            for name in {*need.remotes} - block.absent - block.retired if result.games else ():
                self._missed.pop(name, None)
                self._last_there[name] = time.monotonic()
            if result.unreached:
                self._missed[result.unreached] = time.monotonic()

    def begin_stage(self, names: Iterable[str]) -> None:
        """Each is waited for from now on, unless it has been in vain already."""
        self._last_there = dict.fromkeys(names, time.monotonic()) | self._last_there
        self._missed.clear()

    def stop_waiting(self) -> None:
        """When nothing else is left to play."""
        long_ago = time.monotonic() - self._patience
        overdue = {name for name, at in self._last_there.items() if at < long_ago} - self.absent
        # One that is connected may only be waiting for one that is not.
        self.absent |= overdue - self._connected.keys() or overdue
