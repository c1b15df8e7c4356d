"""States and observations to and from JSON and bytes, for users' programs.

`import cardhall` loads this module. Protobuf would slow the start of every bot, so it is loaded on first use.
"""

from typing import Any

from cardhall.engine.errors import InvalidState
from cardhall.engine.inputs.sampling import checked_observation
from cardhall.engine.state import State
from cardhall.engine.views import Observation


def to_json(value: State | Observation) -> str:
    """The value as one line of JSON, in the spelling of the service.

    To put it into a request for `cardhall engine`, use `json.loads(to_json(value))`.
    """
    from cardhall.serialization.wire import JSON

    return JSON.write(_to_message(value)).decode()


def to_bytes(value: State | Observation) -> bytes:
    """The protobuf message `GameState` or `Observation`."""
    data: bytes = _to_message(value).SerializeToString(deterministic=True)
    return data


def state_from_json(text: str | bytes) -> State:
    """The state, after the same check as the service makes.

    One that is damaged, impossible or of a newer format, or that has an unknown field, raises a `GameError`
    whose reason is `INVALID_STATE`.
    """
    return _state(_from_json("GameState", text, "state"))


def state_from_bytes(data: bytes) -> State:
    """The state in a protobuf message, checked as by `state_from_json`."""
    return _state(_from_bytes("GameState", data, "state"))


def observation_from_json(text: str | bytes) -> Observation:
    """The observation, with its view and its `legal` checked as by `state_from_json`.

    Its events are taken on trust. Fields that an `Observation` lacks are dropped, so a bot's `act` message
    can be read as it is.
    """
    return _observation(_from_json("Observation", text, "observation"))


def observation_from_bytes(data: bytes) -> Observation:
    """The observation in a protobuf message, checked as by `observation_from_json`."""
    return _observation(_from_bytes("Observation", data, "observation"))


def _to_message(value: State | Observation) -> Any:
    from cardhall.serialization.codec import to_message

    if not isinstance(value, State | Observation):
        raise TypeError(f"expected a State or an Observation, not {type(value).__name__}")
    return to_message(value)


def _from_json(kind: str, text: str | bytes, name: str) -> Any:
    from cardhall.serialization.wire import read_json_part
    from cardhall.v1 import state_pb2

    return read_json_part(getattr(state_pb2, kind), text, name)


def _from_bytes(kind: str, data: bytes, name: str) -> Any:
    from google.protobuf.message import DecodeError

    from cardhall.v1 import state_pb2

    try:
        return getattr(state_pb2, kind).FromString(data)
    except DecodeError:
        raise InvalidState(f"the {name} is cut short or damaged: it is not valid protobuf") from None


def _state(message: Any) -> State:
    from cardhall.serialization.states import read_state

    return read_state(message)


def _observation(message: Any) -> Observation:
    from cardhall.serialization.states import read_observation_with_events

    return checked_observation(read_observation_with_events(message))
