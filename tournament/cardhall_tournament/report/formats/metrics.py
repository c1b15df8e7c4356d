"""The runner's Prometheus metrics, for metrics.prom and for --metrics. Both come from the store."""

from collections.abc import Iterable

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from cardhall_tournament.match.move_times import TIME_BUCKETS
from cardhall_tournament.report.results import FAULT_KINDS, Results

_BUCKETS = [
    TIME_BUCKETS.index(end)
    for end in (0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)
]


def metrics_of(results: Results, public: bool = False) -> list[Metric]:
    seconds = HistogramMetricFamily("cardhall_bot_move_seconds", "Time charged for a move.", labels=["bot"])
    faults = CounterMetricFamily("cardhall_bot_faults", "Games forfeited.", labels=["bot", "kind"])
    ratings = {
        field: GaugeMetricFamily(f"cardhall_bot_{field}", about, labels=["bot"])
        for field, about in (
            ("rating", "Rating on the Elo scale."),
            ("rating_low", "Lower end of the rating's 95% interval."),
            ("rating_high", "Upper end of the rating's 95% interval."),
        )
    }
    for standing in results.standings.rows:
        name = results.public_names[standing.name] if public else standing.name
        times = results.move_times[standing.name]
        buckets: list[tuple[str, float]] = [
            (str(TIME_BUCKETS[end]), sum(count for bucket, count in times.buckets.items() if bucket <= end))
            for end in _BUCKETS
        ]
        seconds.add_metric([name], [*buckets, ("+Inf", times.count)], times.total)
        for kind in FAULT_KINDS:
            faults.add_metric([name, kind], results.faults[standing.name].get(kind, 0))
        for field, gauge in ratings.items():
            gauge.add_metric([name], getattr(standing, field))
    return [
        CounterMetricFamily("cardhall_games", "Games played and stored.", results.games_stored),
        GaugeMetricFamily("cardhall_games_planned", "Games in the whole league.", results.games_planned),
        seconds,
        faults,
        *ratings.values(),
    ]


class _Final(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def metrics_text(results: Results, public: bool) -> str:
    return generate_latest(_Final(metrics_of(results, public))).decode()
