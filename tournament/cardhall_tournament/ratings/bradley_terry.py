"""Bradley-Terry ratings: a bot with a lead of d Elo finishes ahead with odds of 10^(d/400) to 1.

A strength is a rating in natural log odds. Nothing in this file calls BLAS or LAPACK (`@`, `linalg`): their
threads spin while they wait for each other, which is ruinous for many small problems on a busy machine.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardhall_tournament.ratings.results import Floats, Ints

ELO = 400 / math.log(10)  # Elo in one unit of strength
PRIOR_SPREAD = 600 / ELO  # the standard deviation of the normal prior on each strength
PRIOR_INFORMATION = PRIOR_SPREAD**-2
_TOLERANCE = 1e-4  # how far a bot's expected points may be from its points
_MOST_STEPS = 500


class Pairs(NamedTuple):
    """An entry for each two bots that have met. `points` and `games` may have a row for each league."""

    first: Ints
    second: Ints
    points: Floats  # How often the first finished ahead, a tie counting half.
    games: Floats


def pairs_met(points: Floats, meetings: Floats) -> Pairs:
    """From the arrays of `head_to_head`."""
    met = np.nonzero(np.triu(meetings, 1))
    return Pairs(met[0], met[1], points[met], meetings[met])


def fit(points: Floats, meetings: Floats) -> Floats:
    """The most probable ratings, on the Elo scale with mean 0, given the arrays of `head_to_head`."""
    zero = np.zeros((1, len(points)))
    rating: Floats = ELO * most_probable(pairs_met(points, meetings), centre=zero, start=zero)[0]
    return rating - float(rating.sum()) / max(len(rating), 1)


def win_chance(lead: Floats) -> Floats:
    chance: Floats = 0.5 + 0.5 * np.tanh(lead / 2)  # tanh cannot overflow
    return chance


def most_probable(pairs: Pairs, centre: Floats, start: Floats) -> Floats:
    """Strengths [leagues, bots] for many leagues at once, by Newton's method. `centre` is the prior's.

    The work grows with the pairs that have met, which in a Swiss or a ladder are few of all the pairs.
    """
    leagues, bots = start.shape
    first, second = (np.arange(leagues)[:, None] * bots + each for each in (pairs.first, pairs.second))

    def summed(for_first: Floats, for_second: Floats) -> Floats:
        total = np.bincount(first.ravel(), for_first.ravel(), start.size)
        total = total + np.bincount(second.ravel(), for_second.ravel(), start.size)
        return total.reshape(start.shape).astype(float, copy=False)

    def through_links(vector: Floats) -> Floats:
        return summed(links * vector.take(second), links * vector.take(first))

    strength = start
    for _ in range(_MOST_STEPS):
        chance = win_chance(strength.take(first) - strength.take(second))
        surplus = pairs.points - pairs.games * chance
        slope = summed(surplus, -surplus) - PRIOR_INFORMATION * (strength - centre)
        if np.abs(slope).max(initial=0) < _TOLERANCE:
            return strength
        links = pairs.games * chance * (1 - chance)  # What each pair's games tell of their difference.
        step = _newton_step(summed(links, links) + PRIOR_INFORMATION, through_links, slope)
        # When a lead moves by x the curvature grows by at most e^x, so this much of the step always gains.
        reach = np.abs(step.take(first) - step.take(second)).max(axis=1, keepdims=True, initial=1e-12)
        strength = strength + step * np.log1p(reach) / reach
    raise ArithmeticError("the ratings did not converge")


def _newton_step(diagonal: Floats, through_links: Callable[[Floats], Floats], slope: Floats) -> Floats:
    """Solve (diagonal - links) step = slope for each league, by preconditioned conjugate gradients."""
    step, rest = np.zeros_like(slope), slope
    direction = rest / diagonal
    size = _dot(rest, direction)
    enough = 1e-4 * size + 1e-20
    for _ in range(2 * slope.shape[1]):
        if (size <= enough).all():
            break
        pushed = diagonal * direction - through_links(direction)
        length = _ratio(size, _dot(direction, pushed))
        step, rest = step + length * direction, rest - length * pushed
        scaled = rest / diagonal
        size, before = _dot(rest, scaled), size
        direction = scaled + _ratio(size, before) * direction
    return step


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("la,la->l", a, b)
    return product[:, None]


def _ratio(a: Floats, b: Floats) -> Floats:
    """a / b, or 0 for a league that is already solved."""
    return np.divide(a, b, out=np.zeros_like(a), where=b > 0)
