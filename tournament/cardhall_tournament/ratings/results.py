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
    luck: Floats | None = None  # [games, pairs of seats]: what is taken from the first seat's point

    def __post_init__(self) -> None:
        rows = (len(self.bots),)
        if self.places.shape != self.bots.shape or self.table.shape != rows or self.deal.shape != rows:
            raise ValueError("bots, places, table and deal must each have one row for every game")
        if self.bots.size and not 0 <= self.bots.min() <= self.bots.max() < self.bot_count:
            raise ValueError(f"a bot's index must be from 0 to {self.bot_count - 1}")


def head_to_head(games: Games) -> tuple[Floats, Floats]:
    """How often the row's bot finished ahead of the column's (a tie is half), and how often they met."""
    points = points_by_group(games, slice(None), np.zeros_like(games.deal), 1)[0]
    meetings = (points + points.T).round()
    return points.clip(0, meetings), meetings  # Luck may take them beyond what any games could give.


def points_by_group(games: Games, rows: slice | NDArray[np.bool_], group: Ints, groups: int) -> Floats:
    """Head-to-head points as [groups, bots, bots], given the group of each of these games."""
    bot_count, bots, places = games.bot_count, games.bots[rows], games.places[rows]
    points = np.zeros((groups, bot_count, bot_count))
    if not bots.size:
        return points
    for pair, (a, b) in enumerate(combinations(range(bots.shape[1]), 2)):
        ahead = (places[:, a] < places[:, b]) + 0.5 * (places[:, a] == places[:, b])
        if games.luck is not None:
            ahead -= games.luck[rows, pair]
        np.add.at(points, (group, bots[:, a], bots[:, b]), ahead)
        np.add.at(points, (group, bots[:, b], bots[:, a]), 1 - ahead)
    # A bot that fills several seats proves nothing by beating itself.
    each = np.arange(bot_count)
    points[:, each, each] = 0
    return points
