"""A league's Prometheus metrics, which `--metrics ADDR` serves at `/metrics` while it runs. `metrics.prom`
has them as they stood at the end. Both come from the store.
"""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from cardhall_tournament.match.move_times import TIME_BUCKETS
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.text import FAULTS

_BUCKETS = [
    TIME_BUCKETS.index(end)
    for end in (0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)
]


class RunMetrics(Collector):
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def collect(self) -> Iterator[Metric]:
        facts, results = self._facts, self._facts.results
        yield CounterMetricFamily("cardhall_games", "Games played and stored.", results.games_stored)
        yield GaugeMetricFamily("cardhall_games_planned", "Games in the whole league.", results.games_planned)
        seconds = HistogramMetricFamily(
            "cardhall_bot_move_seconds", "Time charged for a move.", labels=["bot"]
        )
        faults = CounterMetricFamily("cardhall_bot_faults", "Games forfeited.", labels=["bot", "kind"])
        for bot, times in facts.move_times.items():
            buckets: list[tuple[str, float]] = [
                (str(TIME_BUCKETS[end]), sum(count for at, count in times.buckets.items() if at <= end))
                for end in _BUCKETS
            ]
            seconds.add_metric([bot], [*buckets, ("+Inf", times.count)], times.total)
            for kind in FAULTS:
                faults.add_metric([bot, kind], facts.faults.get(bot, {}).get(kind, 0))
        rating = GaugeMetricFamily("cardhall_bot_rating", "Rating on the Elo scale.", labels=["bot"])
        low = GaugeMetricFamily(
            "cardhall_bot_rating_low", "Lower end of the rating's 95% interval.", labels=["bot"]
        )
        high = GaugeMetricFamily(
            "cardhall_bot_rating_high", "Upper end of the rating's 95% interval.", labels=["bot"]
        )
        for row in facts.standings:
            rating.add_metric([row.name], row.rating)
            low.add_metric([row.name], row.rating_low)
            high.add_metric([row.name], row.rating_high)
        yield from (seconds, faults, rating, low, high)
