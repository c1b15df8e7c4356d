"""The results of games as arrays, and who finished ahead of whom."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Games:
    """A row for each game. The games with the same table and deal are the seatings of one deal."""

    bot_count: int
    bots: Ints  # [games, seats]: the index of the bot in each seat
    places: Ints  # [games, seats]: lower is better, equal is a tie
    table: Ints  # [games]: one set of bots in one stage
    deal: Ints  # [games]: from 1

    def __post_init__(self) -> None:
        rows = (len(self.bots),)
        if self.places.shape != self.bots.shape or self.table.shape != rows or self.deal.shape != rows:
            raise ValueError("bots, places, table and deal must each have one row for every game")
        if self.bots.size and not 0 <= self.bots.min() <= self.bots.max() < self.bot_count:
            raise ValueError(f"a bot's index must be from 0 to {self.bot_count - 1}")


def head_to_head(games: Games) -> tuple[Floats, Floats]:
    """How often the row's bot finished ahead of the column's (a tie is half), and how often they met."""
    points = points_by_group(games.bot_count, games.bots, games.places, np.zeros_like(games.deal), 1)[0]
    return points, points + points.T


def points_by_group(bot_count: int, bots: Ints, places: Ints, group: Ints, groups: int) -> Floats:
    """Head-to-head points as [groups, bots, bots], given the group of each game."""
    points = np.zeros((groups, bot_count, bot_count))
    if not bots.size:
        return points
    for a, b in combinations(range(bots.shape[1]), 2):
        ahead = (places[:, a] < places[:, b]) + 0.5 * (places[:, a] == places[:, b])
        np.add.at(points, (group, bots[:, a], bots[:, b]), ahead)
        np.add.at(points, (group, bots[:, b], bots[:, a]), 1 - ahead)
    # A bot that fills several seats proves nothing by beating itself.
    each = np.arange(bot_count)
    points[:, each, each] = 0
    return points
