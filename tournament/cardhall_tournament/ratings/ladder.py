"""A ladder's ratings: the same Bradley-Terry fit, from the counts of each pair that has met.

There are too many versions for a bootstrap, so the intervals come from the curvature at the best fit.
"""

from dataclasses import dataclass

import numpy as np

from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_INFORMATION, Pairs, most_probable, win_chance
from cardhall_tournament.ratings.results import Floats, Ints

_AT_ONCE = 1000  # Former players that are eliminated together, which bounds the memory.


@dataclass(frozen=True)
class LadderRatings:
    """In Elo, with the anchor at 0."""

    rating: Floats  # Of every player.
    information: Floats  # Of every player: what its own games tell of its strength.
    covariance: Floats  # Among the present players, in their order.

    @property
    def errors(self) -> Floats:
        return np.sqrt(np.maximum(self.covariance.diagonal(), 0))

    def difference_variance(self, a: int, b: int) -> float:
        return float(self.covariance[a, a] + self.covariance[b, b] - 2 * self.covariance[a, b])


def rate_ladder(pairs: Pairs, start: Floats, present: Ints, seats: int) -> LadderRatings:
    """`start` is a guess for every player. The first of the `present` players is the anchor."""
    # One game of many seats gives several results, which say less than as many games would.
    weight, count = 3 / (seats + 1), len(start)
    pairs = pairs._replace(points=weight * pairs.points, games=weight * pairs.games)
    strength = most_probable(pairs, np.zeros((1, count)), (start - start.mean())[None] / ELO)[0]
    chance = win_chance(strength[pairs.first] - strength[pairs.second])
    links = pairs.games * chance * (1 - chance)
    covariance = np.linalg.inv(_information(pairs, links, present, count))
    covariance = covariance - covariance[:1] - covariance[:, :1] + covariance[0, 0]
    information = np.zeros(count)
    for players in pairs.first, pairs.second:
        np.add.at(information, players, links)
    return LadderRatings(ELO * (strength - strength[present[0]]), information, ELO**2 * covariance)


def _information(pairs: Pairs, links: Floats, present: Ints, count: int) -> Floats:
    """About the present players. Games between two former ones are left out, which errs on the wide side."""
    size = len(present)
    index = np.full(count, -1)
    index[present] = range(size)
    index[index < 0] = range(size, count)
    a, b = np.sort([index[pairs.first], index[pairs.second]], axis=0)
    a, b, links = a[a < size], b[a < size], links[a < size]
    totals = np.bincount(a, links, count) + np.bincount(b, links, count) + PRIOR_INFORMATION

    def columns(start: int, end: int) -> Floats:
        block, rows = np.zeros((size, end - start)), (start <= b) & (b < end)
        block[a[rows], b[rows] - start] = links[rows]
        return block

    information: Floats = np.diag(totals[:size]) - columns(0, size) - columns(0, size).T
    for start in range(size, count, _AT_ONCE):
        block = columns(start, end := min(start + _AT_ONCE, count))
        information -= block / totals[start:end] @ block.T
    return information
