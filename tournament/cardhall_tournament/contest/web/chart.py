"""An entrant's rating over time."""

from itertools import groupby
from operator import itemgetter

from cardhall_tournament.ratings.gain import Z_95
from cardhall_tournament.report.pages.charts import COLOURS, Chart, Point, Series
from cardhall_tournament.report.pages.templates import Axis, axis_between

_MOST_POINTS = 1000


def chart_of(history: list[tuple[float, int, float, float]], upload_of: dict[int, int]) -> Chart | None:
    """From the time, player, rating and error of each point, and the number of each player's upload."""
    if len(history) < 2:
        return None
    history = history[:: -1 - len(history) // _MOST_POINTS][::-1]
    series = []
    for player_id, group in groupby(history, itemgetter(1)):
        points = [
            Point(at, rating, rating - Z_95 * error, rating + Z_95 * error) for at, _, rating, error in group
        ]
        points *= 1 + (len(points) == 1)  # A line needs two.
        series.append(Series(f"Upload {upload_of[player_id]}", upload_of[player_id] % COLOURS, points))
    ratings = [rating for _, _, rating, _ in history]
    # The first intervals are very wide, and would flatten the rest.
    up = axis_between(min(ratings) - 100, max(ratings) + 100)
    return Chart(Axis(history[0][0], history[-1][0] + 1e-3, []), up, series)
