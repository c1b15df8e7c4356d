"""A game as the pages' scripts know it."""

from hashlib import sha256

from msgspec import Struct

from cardhall.engine.games import find_game
from cardhall.engine.record import Luck, Record, Result
from cardhall_tournament.match.schedule import round_number
from cardhall_tournament.report.games.rounds import ending, first_fault, is_one_round, played_rounds
from cardhall_tournament.report.text import bot_key, clip, fault_deed


class ListedFault(Struct):
    """It has no detail: that is the bot's own output, which a public page must not hold."""

    seat: int
    deed: str
    move: int


class ListedRound(Struct, array_like=True):
    number: int
    move: int
    endings: list[str]
    points: list[int]


class Listing(Struct, omit_defaults=True, kw_only=True):
    id: str
    game: str
    is_plugin: bool = False
    cards: str  # The same for the seatings of one deal.
    stage: int | None = None
    deal: int | None = None
    bots: list[str]  # Their keys.
    names: list[str] | None = None  # If they are not the keys.
    scores: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    outcomes: list[str] = []
    faults: list[ListedFault] = []
    moves: int
    only_round: int | None = None  # Its number, if the record is one round and not a whole game.
    rounds: list[ListedRound] | None = None  # If the game counts towards where the points go.
    frames: str | None = None
    shown: tuple[int, int] | None = None  # The first and last move of the frames, if they are not all.
    marks: list[object] = []
    luck: Luck | None = None
    address: str | None = None  # From which to fetch it with its frames, if not by its id.


def listing(record: Record, id: str = "") -> Listing:
    """`id` is for a record that has none. A league's own keeps a link good when a page is written again."""
    seats, result = range(record.players), record.result
    names = record.bots if len(record.bots) == record.players else [f"Seat {seat}" for seat in seats]
    keys, shown = [*map(bot_key, names)], [*map(clip, names)]
    cards = record.game, record.players, record.seed, record.start
    listed = Listing(
        id=record.id or id,
        game=find_game(record.game).name,
        is_plugin=find_game(record.game).is_plugin,
        cards=sha256(repr(cards).encode()).hexdigest()[:10],
        stage=record.stage,
        deal=record.deal,
        bots=keys,
        names=None if shown == keys else shown,
        moves=len(record.moves),
        only_round=round_number(record.start) if is_one_round(record) else None,
    )
    if result and len(result.scores) == len(result.places) == record.players:
        listed.scores, listed.places = result.scores, result.places
        if listed.only_round:  # Its places go by that round's points, and not by the running totals.
            listed.scores = tuple(seat.points for seat in next(played_rounds(record)).result.seats)
        listed.outcomes = [outcome(result, seat) for seat in seats]
    if result:
        faults = (fault for fault in result.faults if fault.seat in seats)
        listed.faults = [ListedFault(each.seat, fault_deed(each.kind), each.move_index) for each in faults]
    return listed


def with_rounds(record: Record) -> Listing:
    """Only the rounds before any fault: after one, the house plays a seat."""
    listed, seats = listing(record), range(record.players)
    listed.rounds = [
        ListedRound(
            each.result.round,
            each.moves,
            [ending(record.game, each.result, seat) for seat in seats],
            [seat.points for seat in each.result.seats],
        )
        for each in played_rounds(record, first_fault(record))
    ]
    return listed


def outcome(result: Result, seat: int) -> str:
    """As the league counted it, whatever the cards say."""
    forfeited = {fault.seat for fault in result.faults}
    place, seats = result.places[seat], len(result.places)
    if seat in forfeited:
        return "forfeited"
    if place > 1:
        return "lost" if seats == 2 else f"place {place}"
    if result.places.count(1) > 1:
        return "tied"
    # Nobody else was left, or a forfeited seat ended ahead.
    is_behind = any(score > result.scores[seat] for at, score in enumerate(result.scores) if at in forfeited)
    return "won by forfeit" if is_behind or len(forfeited) == seats - 1 else "won"
