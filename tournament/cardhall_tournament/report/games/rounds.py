"""A record's rounds: how each ended, and who scored what."""

from collections.abc import Iterator
from typing import NamedTuple

from cardhall import RoundResult, apply
from cardhall.engine.record import Record


class Round(NamedTuple):
    result: RoundResult
    dealer: int
    scores_before: tuple[int, ...]
    moves: int  # Of the game, up to this round's end.


def played_rounds(record: Record, moves: int | None = None) -> Iterator[Round]:
    """Those that end within so many moves."""
    state = dealt = record.first_state()
    for number, move in enumerate(record.moves[:moves], 1):
        state = apply(state, move.seat, move.move)
        if state.last_round and state.last_round.round == dealt.round:
            yield Round(state.last_round, dealt.dealer, dealt.scores, number)
            dealt = state


def first_fault(record: Record) -> int | None:
    """The number of moves that were made before any seat was forfeited."""
    return min((fault.move_index for fault in record.result.faults), default=None) if record.result else None


def is_one_round(record: Record) -> bool:
    """As a gate by rounds stores them: it starts within a game, and has its result after one round."""
    first = next(played_rounds(record), None) if record.start and record.result else None
    return first is not None and first.moves == len(record.moves)


def ending(game: str, result: RoundResult, seat: int) -> str:
    """How the round ended for this seat. In Sync'd the engine's reason would be always the same."""
    if game == "syncd":
        figures = {detail.name: detail.value for detail in result.seats[seat].details}
        over = figures["tricks"] - figures["bid"]
        return "over-bid" if over > 0 else "under-bid" if over < 0 else "on-bid"
    if result.ended_by is None:
        return result.reason
    return f"{result.reason}-by-{'bot' if result.ended_by == seat else 'opponent'}"
