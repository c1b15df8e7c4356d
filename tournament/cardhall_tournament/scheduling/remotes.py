"""A contest's remote bots: who is there, who has room for another table, and who has stayed away."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.jobs import Ready
from cardhall_tournament.process.program import Program, Remote

_MOST_TABLES = 64
_WITH_PROCESSES_PER_CORE = 4  # Their bots are paused for most of the time, but each takes its memory.
_RETRY_SECONDS = 1.0
_MOST_MISSES = 5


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
        # When each was not reached, since it played.
        self._misses: dict[str, list[float]] = defaultdict(list)
        self._wanted: set[str] = set()
        self._last_played = 0.0
        self.absent: set[str] = set()

    def look(self) -> None:
        self._connected = self._read_connected()
        self.absent -= {name for name in self.absent & self._connected.keys() if not self._is_stalling(name)}

    def _is_stalling(self, name: str) -> bool:
        """It is connected, but keeps hanging up before a game begins."""
        misses = self._misses[name]
        return len(misses) >= _MOST_MISSES and misses[-1] - misses[0] > self._patience

    def has_room(self, need: Need, cores: int) -> bool:
        """The tables that need a process are few, so each client gets only its share of those."""
        most = _WITH_PROCESSES_PER_CORE * max(cores, 1) if need.has_process else _MOST_TABLES
        share, retry_before = (
            math.ceil(most / max(len(self._connected), 1)),
            time.monotonic() - _RETRY_SECONDS,
        )
        return (
            self._needs.total() < _MOST_TABLES
            and self._needs[need.has_process] < most
            and all(self._tables[name] < min(self._connected.get(name, 0), share) for name in need.remotes)
            and all(miss < retry_before for name in need.remotes for miss in self._misses[name][-1:])
        )

    def begin(self, block: Block) -> None:
        if block.waits:
            need = need_of(block.bots)
            self._tables.update(need.remotes)
            self._needs[need.has_process] += 1

    def finish(self, block: Block, result: BlockResult) -> None:
        if result.games:
            self._last_played = time.monotonic()
        if block.waits:
            need = need_of(block.bots)
            self._tables.subtract(need.remotes)
            self._needs[need.has_process] -= 1
            for name in {*need.remotes} - block.absent - block.retired if result.games else ():
                self._misses.pop(name, None)
        if name := result.unreached:
            self._misses[name].append(time.monotonic())
            self.absent |= {name} if self._is_stalling(name) else set()

    def begin_stage(self, names: Iterable[str]) -> None:
        self._wanted, self._last_played = {*names}, time.monotonic()
        self._misses.clear()

    def stop_waiting(self) -> None:
        """Call it while nothing can be played. Whoever is away then, once the patience is up, is absent."""
        if time.monotonic() > self._last_played + self._patience:
            self.absent |= self._wanted - self._connected.keys()
