"""What a round's result is worth to the game, as a match equity table says it in backgammon.

A round's result is the seat's lead: its points, less the average of the other seats' points.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardhall.engine.games import View
from cardhall_bots.house.experts.network import Array


class Scoring(NamedTuple):
    """How a game's rounds go between good players."""

    leads: Array  # A network gives the chance of each of these. A lead between two counts partly as both.
    spread: float  # The standard deviation of the lead.
    pace: float  # A seat's mean points.
    shared: float = 0  # The mean points of the seat that does worse. In most games only the winner scores.


def _both_ways(*leads: float) -> Array:
    return np.array([*(-lead for lead in reversed(leads)), 0, *leads], float)


SCORING = {
    "gin-rummy": Scoring(_both_ways(1, 5, 10, 16, 25, 31, 40, 55, 90), spread=29, pace=12),
    "rummy": Scoring(np.r_[_both_ways(2, 6, 12, 20, 32, 50, 85), 140, 240, 400], spread=22, pace=8),
    "rummy-500": Scoring(_both_ways(8, 20, 40, 70, 105, 150, 210, 300), spread=95, pace=110, shared=70),
    "sipa": Scoring(_both_ways(1, 2, 3, 4, 8), spread=2.1, pace=1.2),  # For luck. Its expert has its own.
    "syncd": Scoring(_both_ways(0.5, 1, 1.5, 2, 3, 4), spread=1.0, pace=1.4, shared=0.9),
}
_NORMAL = 1.7  # A logistic curve this steep is close to the normal distribution's.
_POINTS_MATTER = 0.004  # So that a seat still plays well when the game is all but won or lost.


class Stakes(NamedTuple):
    """All that decides what a lead is worth to one seat."""

    game: str
    needs: tuple[int, ...]  # The points that each seat lacks of the target, beginning with this one.
    rounds_left: int  # After this one, and before `max_rounds`.
    multiplier: int


def stakes(view: View) -> Stakes:
    assert view.seat is not None
    target, scores = view.options["target"], view.scores[view.seat :] + view.scores[: view.seat]
    needs = tuple([target - score for score in scores])
    doubled = view.gin_rummy and view.gin_rummy.doubled
    return Stakes(view.game, needs, view.options["max_rounds"] - view.round, 2 if doubled else 1)


def share_beaten(at: Stakes, leads: Array, spread: float | None = None) -> Array:
    """After a round with each of these leads, the share of its rivals that the seat can expect to beat."""
    _, usual_spread, pace, shared = SCORING[at.game]
    leads, spread = leads * at.multiplier, spread or usual_spread
    mine = at.needs[0] - shared - np.maximum(leads, 0)
    theirs = np.array(at.needs[1:])[:, None] - shared - np.maximum(-leads, 0)
    nearest = np.minimum(mine, theirs.min(axis=0))
    if shared:  # Nobody knows yet whether this round's points will reach the target.
        to_come = np.logaddexp(0, 3 * nearest / pace + 1) / 3
    else:
        to_come = np.where(nearest > 0, (mine + theirs) / 2 / pace + 2, 0)
    # The gap between two seats will wander by the spread in each round to come.
    doubt = spread * np.sqrt(np.minimum(to_come, at.rounds_left) + 0.01)
    share: Array = (0.5 + 0.5 * np.tanh(_NORMAL * (theirs - mine) / doubt / 2)).mean(axis=0)
    return share


@lru_cache(maxsize=1 << 14)
def worth_of_leads(at: Stakes, banked: float) -> Array:
    """The worth of each of the game's `leads` on top of `banked`, scaled to be about that many points."""
    leads, spread = SCORING[at.game][:2]
    leads = np.r_[leads + banked, -spread, spread]
    worths = share_beaten(at, leads) + _POINTS_MATTER * leads / spread
    scaled: Array = (worths[:-2] - worths[-2:].mean()) * 2 * spread / (worths[-1] - worths[-2])
    return scaled
