"""All that a key is shown of a table: its observation, who sits where, and at the end the record."""

import asyncio
import time
from typing import Any

from msgspec.structs import asdict

from cardhall.engine.events import Log
from cardhall.engine.play import apply
from cardhall.engine.record import RECORD_VERSION, Fault, Record, Result
from cardhall.engine.state import SeatMove
from cardhall.serialization.codec import to_message
from cardhall.serialization.observations import observation_message
from cardhall.tables.errors import GameNotOver
from cardhall.tables.keys import hashed
from cardhall.tables.table import Snapshot, Table
from cardhall.v1.record_pb2 import GameRecord
from cardhall.v1.state_pb2 import Observation

BEFORE_THE_DEAL = -1  # As `after_step`, since the first deal's events are at step 0.


async def observation(table: Table, snapshot: Snapshot, seat: int | None, after_step: int) -> Observation:
    """What the seat, or with None a spectator, sees. Its events are those after the step."""
    missed = snapshot.state.step - after_step
    if missed <= 1:
        return _observation(snapshot, seat, after_step, snapshot.log if missed == 1 else Log())
    return await asyncio.to_thread(
        lambda: _observation(snapshot, seat, after_step, _replay(table, snapshot, after_step))
    )


async def table_fields(table: Table, snapshot: Snapshot, seat: int | None, after_step: int) -> dict[str, Any]:
    """Those of GetTableResponse and of WatchResponse."""
    deadline, move_seconds = table.deadline(snapshot), table.setup.move_seconds
    return {
        "observation": await observation(table, snapshot, seat, after_step),
        "seats": map(asdict, snapshot.seats),
        "table": table.id,
        "seed_sha256": hashed(table.setup.seed),
        "move_seconds": move_seconds,
        "ms_left": deadline and round(1000 * min(max(deadline - time.time(), 0), move_seconds)),
    }


def _replay(table: Table, snapshot: Snapshot, after_step: int) -> Log:
    """The events after the step. They are made again, since to keep them would cost far more memory."""
    log = Log()
    state = snapshot.round_start
    if after_step < state.step:
        state = table.setup.first_state(log if after_step == BEFORE_THE_DEAL else None)
    for made in table.moves[state.step : snapshot.state.step]:
        state = apply(state, made.seat, made.move, log if state.step >= after_step else None)
    return log


def _observation(snapshot: Snapshot, seat: int | None, after_step: int, log: Log) -> Observation:
    """The engine's own, and then what resignations change in it."""
    seen = observation_message(snapshot.state, seat, log)
    if not snapshot.resignations:
        return seen
    if snapshot.is_conceded:
        seen.view.step = snapshot.step
        seen.view.ClearField("acting_seats")
        if after_step < snapshot.step:
            seen.events.add(step=snapshot.step, kind="game-end")
    if snapshot.is_conceded or (seat is not None and snapshot.seats[seat].resigned):
        seen.ClearField("legal")
    if outcome := snapshot.outcome():
        seen.view.outcome.CopyFrom(to_message(outcome))
        if seen.events:  # The last is the game's end.
            seen.events[-1].outcome.CopyFrom(seen.view.outcome)
    return seen


def record(table: Table) -> GameRecord:
    now, setup = table.now, table.setup
    outcome = now.outcome()
    if outcome is None:
        raise GameNotOver("the record shows every card, so it is given when the game is over")
    faults = tuple(Fault(each.seat, "resigned", each.move_index, "") for each in now.resignations)
    return to_message(
        Record(
            format_version=RECORD_VERSION,
            game=setup.game,
            players=len(now.seats),
            seed=setup.seed,
            options=setup.options,
            deals=(),
            moves=tuple(SeatMove(made.seat, made.move) for made in table.moves),
            bots=tuple(seat.name or f"Seat {number}" for number, seat in enumerate(now.seats)),
            result=Result(outcome.scores, outcome.places, faults),
        )
    )
