"""What each way for the round to end is worth: its points, and then the chance of winning the game."""

from functools import cache
from itertools import product
from math import erf, sqrt

from cardhall.engine.games import View

Tricks = str  # A letter for each trick so far: W if the bot won it, and L if it lost it.
Stakes = dict[Tricks, list[float]]  # By the five tricks, and then by the sevens that the winner finished on.

# Of a round between good players, with combos and without: the winner's mean points, their root mean
# square, and the mean gain of the seat that leads first.
_ROUND = {True: (2.5, 2.8, 0.25), False: (1.4, 1.5, 0.1)}
_POINT = 0.003  # Added to the chance for each point, so that the bot plays on well in a decided game.


def stakes(view: View) -> Stakes:
    """The worths are chances of winning the game, scaled so that they read as points of a usual round."""
    ends = round_points(bool(view.options["combos"]), bool(view.options["gauge_resets"]))
    worths = {points: _chance(view, points) + _POINT * points for points in range(-12, 13) if points}
    usual = range(1, 5)
    point = sum(worths[points] - worths[-points] for points in usual) / (2 * sum(usual))
    return {tricks: [worths[points] / point for points in row] for tricks, row in ends.items()}


def _chance(view: View, points: int) -> float:
    """That the bot wins the game, if this round gives it these points or, below zero, gives the rival."""
    assert view.seat is not None
    own, other = view.scores[view.seat] + max(points, 0), view.scores[1 - view.seat] + max(-points, 0)
    target, rounds_left = view.options["target"], view.options["max_rounds"] - view.round
    if not rounds_left or (max(own, other) >= target and own != other):
        return 0.5 if own == other else float(own > other)
    # The lead wanders as a random walk for as many rounds as both seats need. Each overshoots the target a
    # little, and the loser of this round leads first in the next.
    mean, spread, first_lead = _ROUND[bool(view.options["combos"])]
    rounds = min(rounds_left, max(2 * target - own - other, 0) / mean + 1)
    lead = own - other + (first_lead if points < 0 else -first_lead)
    return (1 + erf(lead / spread / sqrt(2 * rounds))) / 2


@cache
def round_points(combos: bool, gauge_resets: bool) -> dict[Tricks, list[int]]:
    """The bot's points for each end of the round, laid out as the stakes are."""
    every = map("".join, product("WL", repeat=5))
    return {
        tricks: [_points(tricks, sevens, combos, gauge_resets) for sevens in range(4)] for tricks in every
    }


def _points(tricks: Tricks, sevens: int, combos: bool, gauge_resets: bool) -> int:
    """The round's points, below zero if they go to the rival."""
    last, bars = tricks[-1], 0
    for trick in tricks:
        bars = bars + 1 if trick == last else 0 if gauge_resets else max(bars - 1, 0)
    points = 2 * sevens or 1
    if combos:
        points += {5: points, 4: 2, 3: 1}.get(bars, tricks.count(last) == 1)
    return points if last == "W" else -points
