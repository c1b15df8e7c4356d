"""Serving a run's metrics while it plays, for --metrics."""

import time
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from cardhall.server.listeners.metrics_listener import serve_metrics
from cardhall.server.listeners.sockets import address_of, listen
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.formats.metrics import RunMetrics
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading


class _Live(Collector):
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()
        self._latest: list[Metric] = []
        self._fresh_until = 0.0

    def collect(self) -> Iterable[Metric]:
        with self._lock:
            if time.monotonic() >= self._fresh_until:
                started = time.thread_time()
                try:
                    with reading(self._folder) as store:
                        self._latest = [*RunMetrics(Facts(Results(store, self._folder), False)).collect()]
                except (Refusal, Failure):
                    return []  # The bots are still being built.
                # However often we are asked, rating a large league takes a twentieth of one core at most.
                self._fresh_until = time.monotonic() + 20 * (time.thread_time() - started)
            return self._latest


def serve_run_metrics(folder: Path, address: str) -> str:
    """Serves until the process ends. Gives the address that it listens on."""
    listening = listen("--metrics", address)
    serve_metrics(listening, _Live(folder))
    return address_of(listening)
