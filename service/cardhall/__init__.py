"""Cardhall's engine, in process. The names in `__all__` are public; see docs/python.md."""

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
