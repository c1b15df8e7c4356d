"""Charts of Elo, as the shapes of a drawing that is 100 units wide and high, for sections/chart.html."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardhall_tournament.report.pages.templates import Axis, axis_between
from cardhall_tournament.report.text import clip, interval
from cardhall_tournament.store.history import PastStandings
from cardhall_tournament.text import elo

COLOURS = 6  # As many as the seats have.
_MOST_LABELS = 5


class Point(NamedTuple):
    x: float
    elo: float
    low: float
    high: float
    title: str = ""  # A point that has one is marked with a dot.


class Series(NamedTuple):
    name: str
    colour: int
    points: list[Point]
    is_joined: bool = True  # By a line, with the intervals as a band.


class Chart(NamedTuple):
    across: Axis
    up: Axis
    series: list[Series]
    labels: Mapping[float, str] = {}  # Along the bottom.

    def y(self, elo: float) -> float:
        return round(100 - self.up.at(elo), 2)

    def line(self, series: Series) -> str:
        return self._path((each.x, each.elo) for each in series.points)

    def band(self, series: Series) -> str:
        top = [(each.x, each.high) for each in series.points]
        return self._path(top + [(each.x, each.low) for each in reversed(series.points)])

    def _path(self, points: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{self.across.at(x)},{self.y(elo)}" for x, elo in points)


def elo_axis(values: Sequence[float]) -> Axis:
    return axis_between(min(values) - 10, max(values) + 10)


def history_charts(history: Sequence[PastStandings], names: Sequence[str]) -> list[Chart]:
    """A line for each of these bots, with one step across for each time that the league was played."""
    if len(history) < 2:
        return []
    points: dict[str, list[Point]] = {name: [] for name in names}
    for step, past in enumerate(history):
        for each in past.ratings:
            if each.name in points:
                title = f"{clip(past.label) or past.played_at}: {elo(each.rating)} ({interval(each)})"
                title += f", version {each.version[:8]}" if each.version else ""
                low = -math.inf if each.open_end == "low" else each.rating_low  # To the chart's edge.
                high = math.inf if each.open_end == "high" else each.rating_high
                points[each.name].append(Point(step, each.rating, low, high, title))
    series = [Series(name, index % COLOURS, points[name]) for index, name in enumerate(names) if points[name]]
    across = Axis(0, len(history) - 1, [])
    steps = range(len(history) - 1, -1, -math.ceil((len(history) - 1) / (_MOST_LABELS - 1)))
    labels: dict[float, str] = {step: history[step].label or history[step].played_at[5:10] for step in steps}
    charts = []
    for first in range(0, len(series), COLOURS):
        group = series[first : first + COLOURS]
        ends = [end for each in group for point in each.points for end in (point.elo, point.low, point.high)]
        charts.append(Chart(across, elo_axis([*filter(math.isfinite, ends)]), group, labels))
    return charts
