"""A contest's Prometheus metrics, which `cardhall contest serve --metrics ADDR` serves at `/metrics`."""

import time
from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.visits import Site
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.versions.blame import is_full


class ContestMetrics(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        with opened(self._site.folder) as store:
            state, counts, waiting = State(store), store.uploads.by_status(), store.uploads.pending()
            final, is_paused, games = state.final, state.is_paused, store.ladder.count()
            active = sum(entrant.is_active for entrant in store.entrants.all())
        uploads = GaugeMetricFamily(
            "cardhall_contest_uploads",
            "Uploads that are queued, checking, accepted or failed.",
            labels=["status"],
        )
        for status in "queued", "checking", "accepted", "failed":
            uploads.add_metric([status], counts.get(status, 0))
        yield uploads
        yield CounterMetricFamily("cardhall_contest_games", "Games played on the ladder.", games)
        yield CounterMetricFamily(
            "cardhall_contest_play_failures",
            "How often the process that plays has failed, and has been started again.",
            self._site.play_failures,
        )
        yield GaugeMetricFamily("cardhall_contest_entrants", "Active entrants.", active)
        age = time.time() - waiting[0].received_at if waiting else 0
        yield GaugeMetricFamily(
            "cardhall_contest_queue_seconds", "The age of the oldest upload with no verdict.", age
        )
        yield GaugeMetricFamily(
            "cardhall_contest_paused", "1 if the organiser has paused the ladder.", is_paused
        )
        yield GaugeMetricFamily(
            "cardhall_contest_disk_full", "1 if the disk is too full to go on.", is_full(self._site.folder)
        )
        played, planned = (final.played, final.planned) if final else (0, 0)
        yield GaugeMetricFamily(
            "cardhall_contest_final_games", "Games of the final that have been played.", played
        )
        yield GaugeMetricFamily("cardhall_contest_final_games_planned", "Games in the whole final.", planned)
