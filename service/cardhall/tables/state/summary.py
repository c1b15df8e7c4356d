"""What the store keeps of a table besides its changes, so that lists and clocks need not rebuild it."""

from math import inf
from typing import NamedTuple

from cardhall.serialization.codec import options_fields
from cardhall.serialization.times import rfc_3339
from cardhall.tables.state import messages
from cardhall.tables.state.snapshot import Snapshot, Status
from cardhall.tables.state.table import MadeMove
from cardhall.v1 import tables_pb2 as pb

# The process that is called makes the house's moves at once. Another takes over after this long.
_HOUSE_SECONDS = 5


class Summary(NamedTuple):
    status: Status
    due_at: float | None  # When the house must move, by `Change.clock`.
    open_pool: str | None  # While FindTable may seat somebody here.
    listed: bytes  # A ListedTable.


def summary(now: Snapshot) -> Summary:
    setup, status = now.setup, now.status
    listed = pb.ListedTable(
        game=setup.game,
        options=options_fields(setup.game, setup.options),
        status=status,
        seats=messages.seats(now),
        acting_seats=now.acting_seats,
        scores=now.state.scores,
    )
    open_pool = setup.pool if setup.pool and status == "waiting" else None
    return Summary(status, due_at(now), open_pool, listed.SerializeToString())


def due_at(now: Snapshot) -> float | None:
    due = [*now.deadlines.values()]
    if any(not now.seats[seat].is_player for seat in now.acting_seats):
        due.append(now.clock_started + _HOUSE_SECONDS)
    return min(due) if due and now.setup.plays_unwatched else None


def still_serves(now: Snapshot, then: Snapshot) -> bool:
    """Whether a change can leave the stored summary alone, as most moves can, and so cost one statement.

    Lists take the acting seats from the last change, and a `due_at` that is too early is put right then.
    """
    is_alike = (now.status, now.seats, now.state.scores) == (then.status, then.seats, then.state.scores)
    return is_alike and (due_at(then) or inf) >= (due_at(now) or inf)


def players(now: Snapshot) -> set[str]:
    return {seat.player for seat in now.seats if seat.player}


def result(table_id: str, now: Snapshot, moves: list[MadeMove], at: float) -> bytes:
    """A finished game's TableResult."""
    record = messages.record(now, moves)
    finished = pb.TableResult(
        table=table_id, seats=messages.seats(now), record=record, finished_at=rfc_3339(at)
    )
    return finished.SerializeToString()
