"""The service's Prometheus metrics, which `cardhall serve --metrics ADDR` serves.

They are summed over the workers, the dead ones included. With several workers they are kept in files under
`TMPDIR`, which must be writable. A refusal that has no reason is not counted, and a call that is refused from
its headers is counted but not timed. A `Watch` is counted when it ends, and is not timed either.
"""

import socket
from threading import Thread

from prometheus_client import CollectorRegistry, make_asgi_app
from prometheus_client.registry import Collector

from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.settings import CLIENT_TIMEOUT, HttpSettings


def serve_metrics(
    listening: socket.socket, *collectors: Collector, client_timeout: int = CLIENT_TIMEOUT
) -> None:
    """Serves from one thread, until the process ends."""
    registry = CollectorRegistry()
    for collector in collectors:
        registry.register(collector)
    settings = HttpSettings(client_timeout=client_timeout, max_calls=1)  # It answers one at a time.
    Thread(target=HttpServer(make_asgi_app(registry), listening, settings).run, daemon=True).start()
