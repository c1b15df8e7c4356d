"""Ratings with 95% intervals, from a Bayesian bootstrap by deal.

Each draw gives every deal a random weight, the same for all its seatings, and fits the ratings again.
Weights, unlike picking deals with replacement, never leave a table out, even one with a single deal.
"""

from dataclasses import dataclass, field

import numpy as np

from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_SPREAD, Pairs, fit, most_probable, pairs_met
from cardhall_tournament.ratings.results import Floats, Games, Ints, head_to_head, points_by_group

_MOST_DRAWS, _LEAST_DRAWS = 1000, 200
_MOST_BUNDLES = 1000
_WORK = 500_000_000  # roughly, the numbers that all the draws together may touch
_BATCH = 30_000  # pairs fitted at once: few enough to stay in the processor's cache
_TALLY = 2_500_000  # head-to-head cells tallied at once


@dataclass(frozen=True)
class Ratings:
    """Each bot's rating on the Elo scale, and the ends of its 95% interval."""

    rating: Floats
    low: Floats
    high: Floats
    _draws: Floats = field(repr=False)

    def apart(self, a: int, b: int) -> bool:
        """Whether the 95% interval of the difference between two bots leaves out 0."""
        low, high = _interval(self._draws[:, a] - self._draws[:, b], self.rating[a] - self.rating[b])
        return bool(low > 0 or high < 0)


def rate(games: Games, anchor: int | None = None) -> Ratings:
    """The `anchor` is rated 0, or else the mean is. The same games, in any order, give the same answer."""
    points, meetings = head_to_head(games)
    rating = fit(points, meetings)
    draws = _bootstrap(games, pairs_met(points, meetings), meetings, rating)
    # A bot that has not played is left out of the mean, or all the others would share its doubt.
    played = meetings.any(axis=1)
    if anchor is not None:
        rating, draws = rating - rating[anchor], draws - draws[:, [anchor]]
    elif played.any():
        draws -= draws[:, played].mean(axis=1, keepdims=True)
    return Ratings(rating, *_interval(draws, rating), draws)


def _interval(draws: Floats, estimate: Floats) -> tuple[Floats, Floats]:
    # Weibull's positions leave 2.5% in each tail on average, however few the draws.
    low, high = np.quantile(draws, [0.025, 0.975], axis=0, method="weibull")
    return np.minimum(low, estimate), np.maximum(high, estimate)


def _bootstrap(games: Games, met: Pairs, meetings: Floats, rating: Floats) -> Floats:
    """Ratings as [draws, bots]."""
    rng = np.random.default_rng(0)
    bots = games.bot_count
    if not meetings.any():
        return rng.normal(0, ELO * PRIOR_SPREAD, (_MOST_DRAWS, bots))
    deal = _number_deals(games)
    deals = int(deal.max()) + 1
    # Deals are independent, so random bundles of them can share a weight and give the same spread.
    bundles = min(deals, _MOST_BUNDLES)
    bundle, cell, scored = _tally(games, rng.permutation(deals)[deal] % bundles, bundles)
    # The meetings that one deal brings a bot, shared among its opponents as its real meetings are.
    per_deal = len(deal) / deals * (games.bots.shape[1] - 1)
    one_deal = per_deal * meetings / np.maximum(meetings.sum(axis=1, keepdims=True), 1)
    # Only these cells are ever filled: each pair that has met, and then the same pairs the other way round.
    first, second = met.first, met.second
    ahead, behind = np.append(first, second), np.append(second, first)
    index = np.zeros((bots, bots), np.intp)
    index[ahead, behind] = range(len(ahead))
    cell, imagined_win, imagined_loss = index.take(cell), one_deal[ahead, behind], one_deal[behind, ahead]

    def draw(count: int) -> Floats:
        weights = rng.standard_exponential((count, bundles))
        real = np.array([np.bincount(cell, weight[bundle] * scored, len(ahead)) for weight in weights])
        if games.luck is not None:  # As in `head_to_head`.
            real = real.clip(0, real + np.roll(real, len(first), axis=1))
        # Real deals cannot show what has not happened yet, so each bot also wins and loses a quarter of
        # an imagined deal, of random weight. For two bots that makes Jeffreys's interval.
        won, lost = rng.standard_gamma(0.25, (2, count, bots))
        points, against = np.hsplit(real + won[:, ahead] * imagined_win + lost[:, behind] * imagined_loss, 2)
        # The prior's centre is drawn too: it is all that places bots which no chain of games links.
        centre = rng.normal(0, PRIOR_SPREAD, (count, bots))
        start = rating / ELO + centre.mean(axis=1, keepdims=True)
        return ELO * most_probable(Pairs(first, second, points, points + against), centre, start)

    total = min(max(_WORK // (len(cell) + 30 * len(ahead)), _LEAST_DRAWS), _MOST_DRAWS)
    batch = max(_BATCH // (len(first) + bots), 1)
    return np.concatenate([draw(min(batch, total - done)) for done in range(0, total, batch)])


def _number_deals(games: Games) -> Ints:
    """For each game, a number from 0 for its table and deal, whatever the order of the games."""
    key = games.table.astype(np.int64) * (int(games.deal.max()) + 1) + games.deal
    return np.unique(key, return_inverse=True)[1]


def _tally(games: Games, bundle: Ints, bundles: int) -> tuple[Ints, Ints, Floats]:
    """The bundles' head-to-head points as a sparse list: the bundle, the flattened cell, the points."""
    cells = games.bot_count**2
    stride = min(max(_TALLY // cells, 1), bundles)
    where, scored = [], []
    for first in range(0, bundles, stride):
        rows = (first <= bundle) & (bundle < first + stride)
        points = points_by_group(games, rows, bundle[rows] - first, stride).ravel()
        filled = np.flatnonzero(points)
        where.append(filled + first * cells)
        scored.append(points[filled])
    return *np.divmod(np.concatenate(where), cells), np.concatenate(scored)
