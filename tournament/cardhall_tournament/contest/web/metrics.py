"""A contest's Prometheus metrics."""

import time
from collections.abc import Iterable

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.visits import Site
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.versions.blame import is_full


class ContestMetrics(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterable[Metric]:
        def gauge(name: str, about: str, value: float) -> Metric:
            return GaugeMetricFamily(f"cardhall_contest_{name}", about, value)

        with opened(self._site.folder) as store:
            state, counts, waiting = State(store), store.uploads.by_status(), store.uploads.pending()
            uploads = GaugeMetricFamily("cardhall_contest_uploads", "Uploads, by status.", labels=["status"])
            for status in "queued", "checking", "accepted", "failed":
                uploads.add_metric([status], counts.get(status, 0))
            final = state.final
            return [
                uploads,
                CounterMetricFamily(
                    "cardhall_contest_games", "Games played on the ladder.", store.ladder.count()
                ),
                CounterMetricFamily(
                    "cardhall_contest_play_failures",
                    "Failures of the process that plays.",
                    self._site.play_failures,
                ),
                gauge("entrants", "Active entrants.", sum(each.is_active for each in store.entrants.all())),
                gauge(
                    "queue_seconds",
                    "The age of the oldest upload with no verdict.",
                    time.time() - waiting[0].received_at if waiting else 0,
                ),
                gauge("paused", "1 if the organiser has paused the ladder.", state.is_paused),
                gauge("disk_full", "1 if the disk is too full to go on.", is_full(self._site.folder)),
                gauge(
                    "final_games", "Games of the final that have been played.", final.played if final else 0
                ),
                gauge("final_games_planned", "Games in the whole final.", final.planned if final else 0),
            ]
