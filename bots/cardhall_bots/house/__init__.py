"""The house bots. Each is a function of an observation and a seed, and remembers nothing.

A game's bots are the modules simple/GAME.py and experts/GAME/expert.py. Each has
`choose(observation, seed)`, where `seed` is a random 64-bit number, new for each move. An expert also has
`assess(observation, move)`, which says what it thinks of any legal move. A plug-in brings its own.
They may import the engine and the standard library. Only an expert may load numpy, which takes a while.
"""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType

from cardhall.engine.errors import GameError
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

EXPERTS = os.path.join(os.path.dirname(__file__), "experts")
WITHHELD = (
    "house:expert is kept from sandboxed bots, so that nobody can enter it as their own; "
    "whoever runs the league can allow it with house_bots = true"
)

Strategy = Callable[[Observation, int], str]
_64_BITS = (1 << 64) - 1


class ExpertWithheld(GameError):
    reason = "UNKNOWN_BOT"


def check_is_here(level: str) -> None:
    if level == "expert" and not os.path.exists(f"{EXPERTS}/__init__.py"):
        raise ExpertWithheld(WITHHELD)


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
    check_is_here(level)
    rules = GAMES[game]
    if rules.simple:
        return rules.expert if level == "expert" and rules.expert else rules.simple
    strategy: Strategy = _module(game, level).choose
    return strategy


def _module(game: str, level: str) -> ModuleType:
    name = game.replace("-", "_")
    return import_module(f".experts.{name}.expert" if level == "expert" else f".simple.{name}", __name__)


def _mix(number: int) -> int:
    """One step of SplitMix64. Seeding a `Random` would cost more than most moves do."""
    number = (number + 0x9E3779B97F4A7C15) & _64_BITS
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _64_BITS
    return number ^ number >> 31
