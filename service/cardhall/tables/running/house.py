"""The moves that house bots make at tables: for their own seats, for those who resign, and on the clock.

No process owns them. Any process that has somebody at the table works out the move that is due, and the
store takes the first. So they go on when a server is killed. The store's deadlines bring a process to a table
that everybody has left.
"""

import time
from collections.abc import Callable
from secrets import randbits
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter

from cardhall.engine.errors import quote, suggest
from cardhall.engine.play import check_move
from cardhall.engine.views import Observation, observe
from cardhall.tables.errors import UnknownBot
from cardhall.tables.running.live import LiveTable
from cardhall.tables.state.changes import Change, Kind
from cardhall.tables.state.snapshot import Snapshot
from cardhall.tables.timed_thread import TimedThread

STAND_IN = "simple"
# Bots play on for this long after a call, so that they also answer a client that polls.
_LINGER_SECONDS = 2

Choose = Callable[[str, Observation, int], str]


class Due(NamedTuple):
    kind: Kind
    seat: int
    turn_step: int


def due(live: LiveTable) -> Due | None:
    """The next move that the house should make."""
    now = live.table.now
    for seat in now.acting_seats:
        if not now.seats[seat].is_player and (live.watchers or time.time() - live.used_at < _LINGER_SECONDS):
            return Due("bot-move", seat, now.turn_step)
    for seat, deadline in sorted(now.deadlines.items(), key=lambda each: each[1]):
        if live.is_past(deadline):
            return Due("forfeit" if now.would_forfeit(seat) else "timeout", seat, now.turn_step)
    return None


class House:
    def __init__(self, levels: tuple[str, ...], choose: Choose, registry: CollectorRegistry) -> None:
        self._levels = levels
        self._choose = choose
        self.thread = TimedThread()
        self._moves = Counter(
            "cardhall_table_house_moves",
            "Moves that house bots chose at tables, of the kind bot-move, or timeout for the clock. "
            "Two servers may both count one.",
            ["kind"],
            registry=registry,
        )

    def level(self, bot: str) -> str:
        level = bot.removeprefix("house:")
        if level not in self._levels:
            raise UnknownBot(f"there is no house bot {quote(level)}; {suggest(level, self._levels)}")
        return level

    async def move(self, live: LiveTable, task: Due) -> None:
        """Makes the move, unless it is no longer due by the time that it has been chosen."""
        move = "" if task.kind == "forfeit" else await self._chosen(live.table.now, task)
        if live.table.setup.plays_unwatched:
            live.used_at = time.time()
        await live.change(lambda: Change(task.kind, task.seat, move) if due(live) == task else None)

    async def _chosen(self, now: Snapshot, task: Due) -> str:
        level = now.seats[task.seat].bot or STAND_IN
        # The bot's seed is new each time, and owes nothing to the game's, so its moves cannot give that away.
        move = await self.thread.run(lambda: self._choose(level, observe(now.state, task.seat), randbits(31)))
        self._moves.labels(task.kind).inc()
        return check_move(now.state, task.seat, move)
