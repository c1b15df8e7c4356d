"""Replays one game, and shows the expert what one seat saw at each of its decisions."""

from collections.abc import Iterator

from cardhall import Log, State, apply, observe
from cardhall.engine.record import Record
from cardhall_bots import house
from cardhall_tournament.review.findings import Mark


def decisions(record: Record, seat: int) -> Iterator[Mark]:
    """Every move of the seat's own bot that had an alternative. One that lost nothing has the cost 0."""
    state = record.first_state()
    for index, made in enumerate(record.moves[: forfeited_at(record, seat)]):
        if made.seat == seat and len((observation := observe(state, seat)).legal) > 1:
            kind, (better, *then), cost = house.assess(observation, made.move)
            cost = round(max(0.0, cost), 2)
            taken = _card_taken(state, seat) if better == "take" else ""
            yield Mark(
                record.id or "", state.round, seat, index, kind, made.move, better, tuple(then), cost, taken
            )
        state = apply(state, made.seat, made.move)


def _card_taken(state: State, seat: int) -> str:
    apply(state, seat, "take", log := Log())
    return log.seen_by(seat)[0].card or ""


def forfeited_at(record: Record, seat: int) -> int | None:
    """The index of the move from which the house played the seat."""
    faults = record.result.faults if record.result else ()
    return next((fault.move_index for fault in faults if fault.seat == seat), None)
