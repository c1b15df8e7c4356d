"""The house bots. Each is a function of an observation and a seed, and remembers nothing.

A game's bots are the modules `simple` and `expert` in the folder named for the game. Each has
`choose(observation, luck)`, where `luck` is a random 64-bit number, new for each move.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from cardhall.engine.views import Observation

LEVELS = ("random", "simple", "expert")
# Raise a bot's number when it plays differently, so that stored leagues play its games again.
REVISIONS = {"random": 1, "simple": 1, "expert": 1}

Strategy = Callable[[Observation, int], str]
_64_BITS = (1 << 64) - 1


def choose(level: str, observation: Observation, bot_seed: int) -> str:
    """The move of the house bot of this level. The same observation and seed give the same move."""
    if len(observation.legal) == 1:
        return observation.legal[0]
    view = observation.view
    return _strategy(view.game, level)(observation, _mix(bot_seed << 32 | view.step))


def _at_random(observation: Observation, luck: int) -> str:
    return observation.legal[luck % len(observation.legal)]


@cache
def _strategy(game: str, level: str) -> Strategy:
    if level == "random":
        return _at_random
    strategy: Strategy = import_module(f"{__name__}.{game.replace('-', '_')}.{level}").choose
    return strategy


def _mix(number: int) -> int:
    """One step of SplitMix64. Seeding a `Random` would cost more than most moves do."""
    number = (number + 0x9E3779B97F4A7C15) & _64_BITS
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _64_BITS
    return number ^ number >> 31
