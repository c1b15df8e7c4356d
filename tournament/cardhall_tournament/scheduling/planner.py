"""Cuts a stage's missing games into blocks, in schedule order."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.scheduling.remotes import Need
from cardhall_tournament.scheduling.retirement import FIRST_GAMES, GameKey, Retirements
from cardhall_tournament.scheduling.scheduler import StoredTable

MAX_BLOCK_DEALS = 2000
# A stop loses at most a block from each worker, so they are kept this short unless starts are slow.
_BLOCK_SECONDS = 2.0
# On a large cluster they are longer, since the runner and Dask's scheduler spend milliseconds on each.
_BLOCKS_A_SECOND = 50
_PLAY_PER_START = 20

_Queue = list[tuple[int, int, int, int]]
_Work = tuple[StoredTable, int, range]


@dataclass(slots=True)
class _Lane:
    """One table in one seating, or in all of them if it plays by rounds."""

    table: StoredTable
    order: int
    seating: int
    missing: list[range]
    need: Need
    size: int = 1
    queued: int = 0  # The deal under which it stands in the queue.


@dataclass(slots=True)
class _Pace:
    games: int = 0
    play_seconds: float = 0.0
    start_seconds: float = 0.0

    @property
    def per_game(self) -> float:
        return max(self.play_seconds / self.games, 1e-5)


@dataclass
class Planner:
    retirements: Retirements
    left: int = 0  # Games not yet stored, with those in play.
    _lanes: dict[tuple[int, int], _Lane] = field(default_factory=dict)
    _queues: dict[Need, _Queue] = field(default_factory=lambda: defaultdict(list))
    _waiting: dict[str, list[_Lane]] = field(default_factory=lambda: defaultdict(list))
    _paces: dict[int, _Pace] = field(default_factory=lambda: defaultdict(_Pace))
    _overall: _Pace = field(default_factory=_Pace)

    def add(self, table: StoredTable, order: int, seating: int, missing: list[range], need: Need) -> None:
        if missing:
            lane = self._lanes[table.id, seating] = _Lane(table, order, seating, missing, need)
            self.left += sum(map(len, missing))
            self._enqueue(lane)

    def _enqueue(self, lane: _Lane) -> None:
        if lane.missing and lane.queued != lane.missing[0].start:
            lane.queued = lane.missing[0].start
            heapq.heappush(self._queues[lane.need], (lane.queued, lane.order, lane.seating, lane.table.id))

    def take(self, jobs: int, seconds_left: float, is_met: Callable[[Need], bool]) -> _Work | None:
        """The next table, seating and deals to play, if any may be played now."""
        queues = (queue for need, queue in self._queues.items() if queue and is_met(need))
        return next(filter(None, (self._take(queue, jobs, seconds_left) for queue in queues)), None)

    def _take(self, queue: _Queue, jobs: int, seconds_left: float) -> _Work | None:
        while queue:
            deal, _, seating, table_id = heapq.heappop(queue)
            lane = self._lanes[table_id, seating]
            if lane.queued != deal:
                continue
            lane.queued = 0
            key = (table_id, deal, seating)
            if name := next(
                (name for name in lane.table.names if not self.retirements.allows(name, key)), None
            ):
                self._waiting[name].append(lane)
                continue
            size = self._size(lane, jobs, seconds_left)
            deals, rest = lane.missing[0][:size], lane.missing[0][size:]
            lane.missing[:1] = [rest] if rest else []
            lane.size = 2 * size
            self._enqueue(lane)
            return lane.table, seating, deals
        return None

    def _size(self, lane: _Lane, jobs: int, seconds_left: float) -> int:
        pace = self._paces.get(lane.table.id)
        if pace is None or not all(map(self.retirements.is_settled, lane.table.names)):
            return 1
        # Blocks double, or leap to where a start is small beside the play.
        worth_a_start = _PLAY_PER_START * pace.start_seconds / pace.per_game
        seconds = max(_BLOCK_SECONDS, jobs / _BLOCKS_A_SECOND)
        size = max(min(lane.size, seconds / pace.per_game), worth_a_start)
        # Half a share, so that the last blocks end at about the same time, unless that is not worth a start.
        share = self.left / jobs
        fair_share = max(share / 2, min(share, pace.start_seconds / pace.per_game)) + 1
        # Deals count only once every table has them, so near a deadline the tables keep closer in step.
        in_step = seconds_left * jobs / (2 * len(self._lanes) * self._overall.per_game)
        return max(1, int(min(size, fair_share, in_step, MAX_BLOCK_DEALS)))

    def finish(self, block: Block, result: BlockResult) -> None:
        """Takes in a block's result. Deals that it did not play go back in the queue."""
        lane = self._lanes[block.table_id, block.seating]
        self.left -= result.deals_played
        if unplayed := range(block.first_deal + result.deals_played, block.last_deal + 1):
            lane.missing = sorted([*lane.missing, unplayed], key=lambda deals: deals.start)
            self._enqueue(lane)
        if result.games:
            for pace in self._paces[block.table_id], self._overall:
                pace.games += result.deals_played
                pace.play_seconds += result.play_seconds
                pace.start_seconds = result.start_seconds
        faulted: dict[GameKey, set[int]] = defaultdict(set)  # The rounds of one seating count as one game.
        for game in result.games:
            faulted[block.table_id, game.deal, game.seating] |= {
                game.seats[each.fault.seat] for each in game.faults if each.fault.kind != "absent"
            }
        for index, name in enumerate(lane.table.names):
            for key in sorted(faulted)[:FIRST_GAMES]:
                self.retirements.note(name, key, index in faulted[key])
            if self.retirements.is_settled(name):
                for waiting in self._waiting.pop(name, ()):
                    self._enqueue(waiting)
