"""The metrics port. Prometheus's own server would start a thread for each connection, and wait for ever."""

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
