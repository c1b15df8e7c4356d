"""Cardhall's engine, in process. The names in `__all__` are public; see docs/python.md."""

from cardhall.engine.errors import GameError, IllegalMove, UnreadableMove
from cardhall.engine.events import Event, Log
from cardhall.engine.games import View
from cardhall.engine.play import apply, check_move, legal, start
from cardhall.engine.sampling import sample
from cardhall.engine.state import Outcome, RoundResult, Start, State
from cardhall.engine.views import Observation, observe, view

__version__ = "1.0.0"

__all__ = [
    "Event",
    "GameError",
    "IllegalMove",
    "Log",
    "Observation",
    "Outcome",
    "RoundResult",
    "Start",
    "State",
    "UnreadableMove",
    "View",
    "apply",
    "check_move",
    "legal",
    "observe",
    "sample",
    "start",
    "view",
]
