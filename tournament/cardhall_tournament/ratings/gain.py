"""A candidate's lead in Elo, with its 95% interval, from the scores of its deals."""

import math
from typing import NamedTuple

# A score of 0 or 1 is an endless lead, and the mean of paired rounds may even lie beyond them.
_LEAST_SCORE = 0.001
Z_95 = 1.96


class Gain(NamedTuple):
    elo: float
    low: float
    high: float


def rounded(elo: float) -> float:
    """To a tenth, as the files have it. Adding 0.0 turns a rounded -0.0 into 0.0."""
    return round(elo, 1) + 0.0


def lead_of(score: float) -> float:
    """At most 1,200 Elo either way."""
    score = min(max(score, _LEAST_SCORE), 1 - _LEAST_SCORE)
    return 400 * math.log10(score / (1 - score))


def gain_of(deals: int, score: float, squares: float) -> Gain:
    """`score` is the mean, and `squares` the sum of the squared deviations from it."""
    # As if one more deal had been swept by each side. Otherwise a run of ties would leave no doubt at all.
    error = math.sqrt(squares + 0.5) / deals if deals else 1.0
    return Gain(lead_of(score), lead_of(score - Z_95 * error), lead_of(score + Z_95 * error))
