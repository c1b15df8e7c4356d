"""All that a key is shown of a table: its observation, who sits where, and at the end the record."""

import asyncio
from collections.abc import Container
from typing import Any

from cardhall.engine.events import Log
from cardhall.engine.play import apply
from cardhall.engine.record import RECORD_VERSION, Fault, Record, Result
from cardhall.engine.state import SeatMove
from cardhall.serialization.codec import options_fields, to_message
from cardhall.serialization.observations import observation_message
from cardhall.tables.errors import GameNotOver
from cardhall.tables.keys import hashed
from cardhall.tables.state.snapshot import BEFORE_THE_DEAL, Snapshot
from cardhall.tables.state.table import MadeMove, Table
from cardhall.v1 import tables_pb2 as pb
from cardhall.v1.record_pb2 import GameRecord
from cardhall.v1.state_pb2 import Observation, View


async def observation(table: Table, snapshot: Snapshot, seat: int | None, after_step: int) -> Observation:
    """What the seat, or with None a spectator, sees. Its events are those after the step."""
    if not snapshot.has_begun:
        return Observation(view=_view_before_the_deal(snapshot, seat))
    missed = snapshot.state.step - after_step
    if missed <= 1:
        return _observation(snapshot, seat, after_step, snapshot.log if missed == 1 else Log())
    return await asyncio.to_thread(
        lambda: _observation(snapshot, seat, after_step, _replay(table, snapshot, after_step))
    )


def _view_before_the_deal(snapshot: Snapshot, seat: int | None) -> View:
    """It is made from the setup alone, so it cannot show a card."""
    game, zeros = snapshot.setup.game, [0] * len(snapshot.seats)
    options = options_fields(game, snapshot.setup.options)
    return View(
        game=game,
        options=options,
        seat=seat,
        step=BEFORE_THE_DEAL,
        scores=zeros,
        rounds_won=zeros,
        hand_sizes=zeros,
    )


def seats(snapshot: Snapshot, connected: Container[int] = ()) -> list[pb.Seat]:
    return [
        pb.Seat(
            name=seat.name,
            bot=seat.bot,
            player=seat.player,
            joined=seat.joined,
            connected=bool(seat.bot) or (seat.joined and number in connected),
            played=seat.played,
            resigned=seat.resigned,
            forfeited=seat.forfeited,
            wants_rematch=seat.wants_rematch,
            timeouts=seat.timeouts,
            hints=seat.hints,
            reinvited=seat.reinvited,
            bank_ms=round(1000 * seat.bank_seconds),
        )
        for number, seat in enumerate(snapshot.seats)
    ]


def table_fields(
    table_id: str, snapshot: Snapshot, seat: int | None, connected: Container[int], clock: float
) -> dict[str, Any]:
    """Those of GetTableResponse and of WatchResponse, but for the observation."""
    setup, ms_left = snapshot.setup, None
    if setup.has_clock and (deadlines := snapshot.deadlines):
        deadline = deadlines[seat] if seat in deadlines else min(deadlines.values())
        ms_left = round(1000 * max(deadline - max(clock, snapshot.clock_started), 0))
    return {
        "seats": seats(snapshot, connected),
        "table": table_id,
        "status": snapshot.status,
        "seed_sha256": hashed(setup.seed),
        "hints": setup.hints,
        "move_seconds": setup.move_seconds,
        "bank_seconds": setup.bank_seconds,
        "timeouts_allowed": setup.timeouts_allowed,
        "ms_left": ms_left,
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


def record(now: Snapshot, moves: list[MadeMove]) -> GameRecord:
    now.check_is_on()
    setup, outcome = now.setup, now.outcome()
    if outcome is None:
        raise GameNotOver("the record shows every card, so it is given when the game is over")
    faults = tuple(
        Fault(seat, "timeout", each.move_index, "it ran out of time")
        if now.seats[seat].forfeited
        else Fault(seat, "resigned", each.move_index, "")
        for each in now.resignations
        for seat in each.seats
    )
    return to_message(
        Record(
            format_version=RECORD_VERSION,
            game=setup.game,
            players=len(now.seats),
            seed=setup.seed,
            options=setup.options,
            deals=(),
            moves=tuple(SeatMove(made.seat, made.move) for made in moves),
            bots=tuple(seat.name or f"Seat {number}" for number, seat in enumerate(now.seats)),
            result=Result(outcome.scores, outcome.places, faults),
            hints=tuple(seat.hints for seat in now.seats),
        )
    )
