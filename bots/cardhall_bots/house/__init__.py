"""The house bots. Each is a function of an observation and a seed, and remembers nothing.

A game's bots are the modules `simple` and `expert` in the folder named for the game. Each has
`choose(observation, seed)`, where `seed` is a random 64-bit number, new for each move. An expert also has
`assess(observation, move)`, which says what it thinks of any legal move. A plug-in brings its own.
They may import the engine and the standard library. Only an expert may load numpy, which takes a while.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType

from cardhall.engine.games import GAMES
from cardhall.engine.views import Observation
from cardhall_bots.house.opinions import Opinion

LEVELS = ("random", "simple", "expert")
# By game and level, for each bot that is past revision 1. Raise a bot's number when it plays differently,
# so that stored leagues of that game play its games again.
REVISIONS = {
    ("gin-rummy", "expert"): 2,
    ("rummy", "expert"): 2,
    ("rummy-500", "expert"): 2,
    ("sipa", "expert"): 2,
    ("syncd", "expert"): 2,
}

Strategy = Callable[[Observation, int], str]
_64_BITS = (1 << 64) - 1


def choose(level: str, observation: Observation, bot_seed: int) -> str:
    """The move of the house bot of this level. The same observation and seed give the same move."""
    if len(observation.legal) == 1:
        return observation.legal[0]
    view = observation.view
    return _strategy(view.game, level)(observation, _mix(bot_seed << 32 | view.step))


def revision(game: str, level: str) -> int:
    return REVISIONS.get((game, level), 1)


def assess(observation: Observation, move: str) -> Opinion:
    """What the expert thinks of one of two or more legal moves, given in the engine's spelling."""
    opinion: Opinion = _module(observation.view.game, "expert").assess(observation, move)
    return opinion


def _at_random(observation: Observation, seed: int) -> str:
    return observation.legal[seed % len(observation.legal)]


@cache
def _strategy(game: str, level: str) -> Strategy:
    if level == "random":
        return _at_random
    rules = GAMES[game]
    if rules.simple:
        return rules.expert if level == "expert" and rules.expert else rules.simple
    strategy: Strategy = _module(game, level).choose
    return strategy


def _module(game: str, level: str) -> ModuleType:
    return import_module(f"{__name__}.{game.replace('-', '_')}.{level}")


def _mix(number: int) -> int:
    """One step of SplitMix64. Seeding a `Random` would cost more than most moves do."""
    number = (number + 0x9E3779B97F4A7C15) & _64_BITS
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _64_BITS
    return number ^ number >> 31
