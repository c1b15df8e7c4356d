"""An entrant's rating over time, as the shapes of a drawing that is 100 units wide and high."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from cardhall_tournament.ratings.ladder import Z_95
from cardhall_tournament.report.pages.templates import Axis, axis_between

_MOST_POINTS = 1000


class Curve(NamedTuple):
    player_id: int
    line: str
    band: str  # Its 95% interval.


class Chart(NamedTuple):
    first: float
    last: float
    axis: Axis
    curves: list[Curve]


def chart_of(history: list[tuple[float, int, float, float]]) -> Chart | None:
    """From the time, player, rating and error of each point."""
    if len(history) < 2:
        return None
    history = history[:: -1 - len(history) // _MOST_POINTS][::-1]
    ratings = [rating for _, _, rating, _ in history]
    # The first intervals are very wide, and would flatten the rest.
    axis, times = (
        axis_between(min(ratings) - 100, max(ratings) + 100),
        Axis(history[0][0], history[-1][0] + 1e-3, []),
    )

    def path(points: list[tuple[float, int, float, float]], side: int) -> str:
        return " ".join(
            f"{times.at(at)},{100 - axis.at(rating + side * Z_95 * error):.2f}"
            for at, _, rating, error in points
        )

    curves = []
    for player_id, group in groupby(history, itemgetter(1)):
        points = [*group]
        points *= 1 + (len(points) == 1)  # A line needs two.
        curves.append(Curve(player_id, path(points, 0), f"{path(points, 1)} {path(points[::-1], -1)}"))
    return Chart(history[0][0], history[-1][0], axis, curves)
