"""Taking luck out of results. docs/luck.md explains the method."""

from itertools import combinations
from typing import TypeVar

import numpy as np

from cardhall_tournament.ratings.results import Floats, Games, Ints

Amount = TypeVar("Amount", float, Floats)


def weight(points: Amount, games: Amount) -> Amount:
    """How much luck matters between two bots with this record: fully between equals, and not in a rout.

    The record must not hold the deal that is to be corrected, or the correction would not average zero.
    """
    share = (points + 1) / (games + 2)
    return 4 * share * (1 - share)


def between_pairs(games: Games, luck: Floats) -> Floats:
    """From each seat's luck, as [games, seats], that of each two seats: `Games.luck`."""
    seats = games.bots.shape[1]
    a, b = np.array([*combinations(range(seats), 2)]).T
    first, second = games.bots[:, a].astype(np.int64), games.bots[:, b].astype(np.int64)
    ahead = (np.sign((games.places[:, b] - games.places[:, a]) * np.sign(second - first)) + 1) / 2
    pair = np.minimum(first, second) * games.bot_count + np.maximum(first, second)
    deal = np.unique(np.c_[games.table, games.deal], axis=0, return_inverse=True)[1].reshape(-1, 1)

    def totals(keys: Ints) -> Floats:
        group = np.unique(keys, return_inverse=True)[1].reshape(keys.shape)
        return np.array([np.bincount(group.ravel(), each)[group] for each in (ahead.ravel(), None)])

    points, met = totals(pair) - totals(deal * games.bot_count**2 + pair)
    # With this factor, a seat's luck is the mean of its luck against each other seat.
    found: Floats = weight(points, met) * (luck[:, a] - luck[:, b]) * (seats - 1) / seats
    return found
