"""Cardhall's engine, in your own process.

A game is a series of immutable states, so a search needs no copy and no undo. The values are frozen msgspec
structs, with tuples for lists and `None` for what is unset. `msgspec.json.encode` turns an observation, or a
part of one, into the JSON of the bot protocol. Read their fields by name, and leave the making of all but
`Start` to the engine, since a later version may add fields.

Only the names in `__all__` are public. The modules inside the packages, and `cardhall_tournament`, may change
in any release. The packages are typed, and importing them loads neither gRPC nor numpy. Protobuf is loaded
when you first read or write JSON or bytes.
"""

from cardhall.engine.errors import GameError, IllegalMove, UnreadableMove
from cardhall.engine.events import Event, Log
from cardhall.engine.explaining.arranging import Arrangement, arrange
from cardhall.engine.explaining.explain import explain
from cardhall.engine.explaining.hints import explain_move
from cardhall.engine.games import View
from cardhall.engine.inputs.sampling import sample
from cardhall.engine.play import apply, check_move, legal, start
from cardhall.engine.reasons import Explanation, Reason
from cardhall.engine.state import Outcome, RoundResult, Start, State
from cardhall.engine.views import Observation, observe, view
from cardhall.serialization.public import (
    observation_from_bytes,
    observation_from_json,
    state_from_bytes,
    state_from_json,
    to_bytes,
    to_json,
)

__version__ = "1.0.0"

__all__ = [
    "Arrangement",
    "Event",
    "Explanation",
    "GameError",
    "IllegalMove",
    "Log",
    "Observation",
    "Outcome",
    "Reason",
    "RoundResult",
    "Start",
    "State",
    "UnreadableMove",
    "View",
    "apply",
    "arrange",
    "check_move",
    "explain",
    "explain_move",
    "legal",
    "observation_from_bytes",
    "observation_from_json",
    "observe",
    "sample",
    "start",
    "state_from_bytes",
    "state_from_json",
    "to_bytes",
    "to_json",
    "view",
]
