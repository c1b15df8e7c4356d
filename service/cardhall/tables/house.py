"""The moves that house bots make at tables: for their own seats, for those who resign, and on the clock.

No process owns them. Any process that has somebody at the table works out the move that is due, and the
store takes the first. So they go on when a server is killed, and stop when everybody has left.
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
from cardhall.tables.live import LiveTable
from cardhall.tables.table import Change, Kind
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
    deadline = live.table.deadline(now)
    if deadline and live.attended_at >= deadline and not live.needs_resuming:
        late = next(seat for seat in now.acting_seats if now.seats[seat].is_player)
        return Due("timeout", late, now.turn_step)
    return None


class House:
    def __init__(self, levels: tuple[str, ...], choose: Choose, registry: CollectorRegistry) -> None:
        self._levels = levels
        self._choose = choose
        self.thread = TimedThread()
        self._moves = Counter(
            "cardhall_table_house_moves",
            "Moves that house bots chose at tables.",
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
        now = live.table.now
        level = now.seats[task.seat].bot or STAND_IN
        # The bot's seed is new each time, and owes nothing to the game's, so its moves cannot give that away.
        move = await self.thread.run(lambda: self._choose(level, observe(now.state, task.seat), randbits(31)))
        self._moves.labels(task.kind).inc()
        change = Change(task.kind, time.time(), task.seat, check_move(now.state, task.seat, move))
        await live.change(lambda: change if due(live) == task else None)
