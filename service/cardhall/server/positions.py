"""States as they come in from a caller, and positions as they go out."""

from collections.abc import Callable
from typing import TypeVar

from cardhall.engine.cards import names
from cardhall.engine.errors import InvalidOptions, InvalidSeat, InvalidState
from cardhall.engine.events import Log
from cardhall.engine.play import legal
from cardhall.engine.state import State
from cardhall.engine.validation import check_state, check_version
from cardhall.engine.views import Observation, observe
from cardhall.server.codec import from_message, to_fields
from cardhall.v1 import state_pb2
from cardhall.v1.service_pb2 import ApplyMovesResponse, BatchResult, Position, StartGameResponse

Holder = TypeVar("Holder", StartGameResponse, ApplyMovesResponse, BatchResult)


def read_state(message: state_pb2.GameState) -> State:
    # First, since a newer format may not read at all.
    check_version(message.format_version)
    try:
        state = from_message(State, message)
    except (InvalidOptions, InvalidSeat) as error:
        raise InvalidState(f"the state is wrong: {error}") from None
    check_state(state)
    return state


def read_observation(message: state_pb2.Observation) -> Observation:
    """Not yet checked. Its events are dropped: a view stands alone, and nothing could vouch for them."""
    message.ClearField("events")
    try:
        return from_message(Observation, message)
    except InvalidOptions as error:
        raise InvalidState(f"the view is wrong: {error}") from None


def with_position(make: Callable[..., Holder], state: State, log: Log | None) -> Holder:
    """The message that `make` gives, with its position filled in. With no log there are no observations."""
    holder = make(
        position={
            "state": to_fields(state),
            "acting_seats": state.acting_seats,
            "outcome": state.outcome and to_fields(state.outcome),
            "spectator": None if log is None else to_fields(observe(state, None, log)),
        }
    )
    if log is not None:
        _add_observations(holder.position, state, log)
    return holder


def _add_observations(position: Position, state: State, log: Log) -> None:
    """What `observe` gives each seat. The spectator's view is copied, and the seat's own secrets added."""
    public = position.spectator.view
    observations = position.observations
    for seat, hand in enumerate(state.table.hands):
        events = [to_fields(event) for event in log.seen_by(seat)]
        view = observations.add(view=public, events=events, legal=legal(state, seat)).view
        view.seat = seat
        view.hand.extend(names(hand))
    for held in state.held_moves:
        observations[held.seat].view.held_move = held.move
