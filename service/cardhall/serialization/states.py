"""States and observations as they come in from a caller."""

from collections.abc import Iterable

from cardhall.engine.errors import GameError, InvalidOptions, InvalidSeat, InvalidState, require
from cardhall.engine.inputs.validation import check_state, check_version
from cardhall.engine.state import State
from cardhall.engine.views import Observation
from cardhall.serialization.codec import from_message
from cardhall.v1 import state_pb2


def read_state(message: state_pb2.GameState) -> State:
    state = _unchecked(message)
    check_state(state)
    return state


def read_states(messages: Iterable[state_pb2.GameState]) -> list[State | GameError]:
    """Each as `read_state` gives it, or its refusal.

    All are read before any is checked, since a processor is quicker at one short piece of code many times
    over. Done stage by stage, the batches of `benchmarks.speed.service` take a fifth less time.
    """
    states: list[State | GameError] = []
    for message in messages:
        try:
            states.append(_unchecked(message))
        except GameError as refusal:
            states.append(refusal)
    for at, state in enumerate(states):
        try:
            if isinstance(state, State):
                check_state(state)
        except GameError as refusal:
            states[at] = refusal
    return states


def _unchecked(message: state_pb2.GameState) -> State:
    # First, since a newer format may not read at all.
    check_version(message.format_version)
    try:
        return from_message(State, message)
    except (InvalidOptions, InvalidSeat) as error:
        raise InvalidState(f"the state is wrong: {error}") from None


def read_observation(message: state_pb2.Observation) -> Observation:
    """Not yet checked. Its events are dropped: a view stands alone, and nothing could vouch for them."""
    message.ClearField("events")
    return read_observation_with_events(message)


def read_observation_with_events(message: state_pb2.Observation) -> Observation:
    require(message.HasField("view"), 'the observation has no view; send a view as {"view": …}')
    try:
        return from_message(Observation, message)
    except InvalidOptions as error:
        raise InvalidState(f"the view is wrong: {error}") from None
