"""The house bots, in the shape of anybody's bot."""

from functools import partial
from random import Random

from cardhall.engine.errors import quote, suggest
from cardhall.engine.views import Observation
from cardhall_bots import house
from cardhall_bots.playing import Choose


def house_bot(level: str) -> Choose:
    """The house bot "random", "simple" or "expert", as a function of an observation and a `Random`."""
    if level not in house.LEVELS:
        raise ValueError(f"there is no house bot {quote(level)}; {suggest(str(level), house.LEVELS)}")
    house.check_is_here(level)
    return partial(_choose, level)  # Unlike a closure, this can be pickled for another process.


def _choose(level: str, observation: Observation, rng: Random) -> str:
    if not observation.legal:
        raise ValueError("this seat has no move to make")
    return house.choose(level, observation, rng.getrandbits(31))
