"""Bradley-Terry ratings: a bot with a lead of d Elo finishes ahead with odds of 10^(d/400) to 1.

A strength is a rating in natural log odds. Nothing here calls BLAS or LAPACK (`@`, `linalg`): their
threads spin while they wait for each other, which is ruinous for many small problems on a busy machine.
"""

import math

import numpy as np

from cardhall_tournament.ratings.results import Floats

ELO = 400 / math.log(10)  # Elo in one unit of strength
PRIOR_SPREAD = 600 / ELO  # the standard deviation of the normal prior on each strength
_PULL = PRIOR_SPREAD**-2
_TOLERANCE = 1e-4  # how far a bot's expected points may be from its points
_MOST_STEPS = 500


def fit(points: Floats, meetings: Floats) -> Floats:
    """The most probable ratings, on the Elo scale with mean 0, given the arrays of `head_to_head`."""
    zero = np.zeros((1, len(points)))
    rating: Floats = ELO * most_probable(points[None], meetings[None], centre=zero, start=zero)[0]
    return rating - float(rating.sum()) / max(len(rating), 1)


def most_probable(points: Floats, meetings: Floats, centre: Floats, start: Floats) -> Floats:
    """Strengths [leagues, bots] for many leagues at once, by Newton's method. `centre` is the prior's."""
    won = points.sum(axis=2)
    strength = start
    for _ in range(_MOST_STEPS):
        half = strength / 2
        chance = 0.5 + 0.5 * np.tanh(half[:, :, None] - half[:, None, :])  # tanh cannot overflow
        expected = meetings * chance
        slope = won - np.einsum("lab->la", expected) - _PULL * (strength - centre)
        if np.abs(slope).max(initial=0) < _TOLERANCE:
            return strength
        step = _newton_step(expected * (1 - chance), slope)
        # When a lead moves by x the curvature grows by at most e^x, so this much of the step always gains.
        reach = np.ptp(step, axis=1, keepdims=True) + 1e-12
        strength = strength + step * np.log1p(reach) / reach
    raise ArithmeticError("the ratings did not converge")


def _newton_step(links: Floats, slope: Floats) -> Floats:
    """Solve (diagonal - links) step = slope for each league, by preconditioned conjugate gradients."""
    diagonal = np.einsum("lab->la", links) + _PULL
    step, rest = np.zeros_like(slope), slope
    direction = rest / diagonal
    size = _dot(rest, direction)
    enough = 1e-4 * size + 1e-20
    for _ in range(2 * slope.shape[1]):
        if (size <= enough).all():
            break
        pushed = diagonal * direction - np.einsum("lab,lb->la", links, direction)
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
