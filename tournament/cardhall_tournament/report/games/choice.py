"""Which games a page counts, and which of them the one file holds.

A link must outlive a rise in `deals`. So each rule lists games in the order of their deals, and takes them
from the start of its list until its own budget is spent: more deals can add games, and never push one out.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, permutations

import numpy as np

from cardhall.engine.record import Record
from cardhall_tournament.match.schedule import round_number
from cardhall_tournament.ratings.results import Ints
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.listing import Listing, with_rounds
from cardhall_tournament.report.games.rounds import first_fault
from cardhall_tournament.report.results import Results

# For where the points go. Every run ends by replaying this much, at about 100,000 moves a second.
COUNTED_GAMES = 2_000
COUNTED_MOVES = 200_000
COUNTED_MOVES_A_BOT = 25_000
COUNTED_MOVES_ALONE = 100_000  # On a page that counts for one bot only.

FIRST_LOSSES = 5
_MOVES_OF_A_GAME = 15_000  # Divided by its seats, and by four at least.
_SKIPS_PER_FRAME = 10  # Moves that can be replayed unseen in the time that one frame takes.
_LEAST_COST = 50  # A game takes room in the lists, however short it is.

Counted = list[tuple[Record, Listing]]


def counted_games(facts: Facts, bot: str | None) -> Counted:
    """The first games of the league, or of one bot, with their rounds."""
    results = facts.results
    if bot is None:
        rows = results.lists.first(COUNTED_GAMES)
        moves = min(COUNTED_MOVES, COUNTED_MOVES_A_BOT * len(results.league.bots))
    else:
        rows, moves = results.rows_of(bot, most=COUNTED_GAMES), COUNTED_MOVES_ALONE
    return [(each, with_rounds(facts.shown(each))) for each in up_to(moves, results.load(rows))]


def up_to(moves: int, records: Iterable[Record]) -> Iterator[Record]:
    """The first records, until their moves before any fault have reached so many."""
    for record in records:
        yield record
        fault = first_fault(record)
        moves -= len(record.moves) if fault is None else fault
        if moves <= 0:
            return


def held_games(facts: Facts, counted: Counted) -> list[Record]:
    """Those whose frames go into the file. A frame costs about 50 bytes and 50 µs."""
    results, own = facts.results, facts.entrant
    faults = [(number, row) for number, row, fault in results.first_faults if own in (None, fault.bot)]
    losses = _Losses(results, own)
    rules: list[tuple[int, Iterable[Record]]] = [
        (10_000, results.load(row for number, row in faults if number == 1)),
        (15_000, losses.first(1)),
        (15_000, losses.first_to_each_opponent()),
        (5_000, _first_of_each_figure(counted, own)),
        (3_000, losses.first(FIRST_LOSSES)),
        (2_000, results.load(row for _, row in faults)),
        (15_000 if own else 5_000, (record for record, _ in counted)),
    ]
    held: dict[str | None, Record] = {}
    for budget, records in rules:
        _take(held, budget, records)
    # Last, so that a new review changes nothing else.
    _take(held, 15_000, facts.reviewed_games())
    return sorted(held.values(), key=_order)


def _order(record: Record) -> tuple[object, ...]:
    return record.deal, record.stage, sorted(record.bots), round_number(record.start), record.seating


def _take(held: dict[str | None, Record], budget: int, records: Iterable[Record]) -> None:
    for record in records:
        if record.id not in held:
            held[record.id], moves = record, window(record)
            budget -= max(len(moves) + moves.start // _SKIPS_PER_FRAME, _LEAST_COST)
            if budget <= 0:
                return


def window(record: Record) -> range:
    """All the moves of a game, or of a very long one those around its first fault, or else its first."""
    most = _MOVES_OF_A_GAME // max(record.players, 4)
    start = max(min((first_fault(record) or 0) - most // 2, len(record.moves) - most), 0)
    return range(start, min(start + most, len(record.moves)))


def _first_of_each_figure(counted: Counted, own: str | None) -> Iterator[Record]:
    """So that each figure on a bot's page has a round to show."""
    seen: set[object] = set()
    for record, listed in counted:
        figures: set[object] = set()
        for seat, bot in enumerate(record.bots):
            for each in listed.rounds or () if own in (None, bot) else ():
                scorers = [other for other, points in enumerate(each.points) if points]
                sides = {None, *(other == seat for other in scorers)}
                figures |= {(bot, row, side) for row in (each.endings[seat], seat) for side in sides}
        if not figures <= seen:
            seen |= figures
            yield record


class _Losses:
    """They are found in the standings' arrays, which spares a second pass over the store."""

    def __init__(self, results: Results, own: str | None) -> None:
        self._results, self._names = results, results.league.names
        games, self._table_ids = results.standings.games, results.standings.table_ids
        order = np.lexsort((results.standings.table_order, games.deal))
        self._bots, self._places = games.bots[order], games.places[order]
        self._deals, self._table_ids = games.deal[order], self._table_ids[order]
        self._is_wanted = np.array([own in (None, name) for name in self._names])[self._bots]

    def first(self, most: int) -> Iterator[Record]:
        """Each bot's first so many."""
        game, seat = np.nonzero((self._places > 1) & self._is_wanted)
        bot = self._bots[game, seat].astype(np.int16)  # Which numpy sorts in linear time.
        by_bot = np.argsort(bot, kind="stable")
        number = np.arange(len(bot)) - np.searchsorted(bot[by_bot], bot[by_bot])
        for index in np.sort(by_bot[number < most]):
            name = self._names[bot[index]]
            yield from (each for each in self._seatings(game[index]) if _place(each, name) > 1)

    def first_to_each_opponent(self) -> Iterator[Record]:
        never = len(self._deals)
        first: Ints = np.full((len(self._names),) * 2, never)
        for a, b in permutations(range(self._results.league.players), 2):
            game = np.flatnonzero((self._places[:, a] > self._places[:, b]) & self._is_wanted[:, a])
            np.minimum.at(first, (self._bots[game, a], self._bots[game, b]), game)
        losers, winners = np.nonzero(first < never)
        for index in np.argsort(first[losers, winners], kind="stable"):
            loser, winner = self._names[losers[index]], self._names[winners[index]]
            seatings = self._seatings(first[losers[index], winners[index]])
            yield from islice((each for each in seatings if _place(each, loser) > _place(each, winner)), 1)

    def _seatings(self, game: int) -> Iterator[Record]:
        rows = self._results.records.rows_of_deal(int(self._table_ids[game]), int(self._deals[game]))
        return self._results.load(rows)


def _place(record: Record, bot: str) -> int:
    assert record.result
    return record.result.places[record.bots.index(bot)]
