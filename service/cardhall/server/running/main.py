"""A server from start to stop: it takes the ports, and then answers calls itself or through workers."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from threading import Thread

import structlog
from prometheus_client import CollectorRegistry

from cardhall import __version__
from cardhall.engine.games import all_games
from cardhall.server.calls import HouseBots
from cardhall.server.listeners.sockets import (
    address_of,
    allow_many_connections,
    bind,
    is_loopback,
    listen,
    notice_lost_clients,
)
from cardhall.server.logs import configure_logs
from cardhall.server.running.pulse import Pulse, exit_when_stopped
from cardhall.server.running.supervisor import Workers
from cardhall.server.running.worker import stop_signals, work
from cardhall.server.settings import BadSetting, Settings

log = structlog.get_logger()


def _prepare_tables(location: str) -> None:
    from cardhall.tables.errors import BadStore
    from cardhall.tables.storage.preparing import prepare

    try:
        prepare(location)
    except BadStore as error:
        raise BadSetting(f"--tables: {error}") from None


def serve(
    settings: Settings, bots: HouseBots, on_page: Callable[[str], None] = lambda url: None
) -> signal.Signals:
    """Serves until SIGTERM or SIGINT, and says which came. Raises BadSetting if it cannot start.

    `on_page` is given the page's address once that answers, and must not wait for a call.
    """
    signals = stop_signals()
    configure_logs(settings.log_level)
    for problem in all_games()[1]:
        log.warning("a plug-in is left out", problem=problem)
    allow_many_connections(settings.clients.max_streams)
    registry = CollectorRegistry()
    listening = {}
    http = None
    if settings.http:
        http = listen("--http", settings.http)
        listening["http"] = address_of(http)
        notice_lost_clients(http, settings.clients.client_timeout)
    if settings.metrics:
        from cardhall.server.listeners.metrics_listener import serve_metrics  # It loads uvicorn.

        metrics = listen("--metrics", settings.metrics)
        listening["metrics"] = address_of(metrics)
        serve_metrics(metrics, registry, client_timeout=settings.clients.client_timeout)
    # gRPC opens its own socket. Binding first gives a clear error, and all workers the same port for port 0.
    held = bind("--listen", settings.listen)
    listening["grpc"] = address = address_of(held)
    if settings.tables is not None:
        _prepare_tables(settings.tables)
    if settings.token is None and not all(is_loopback(each) for each in (held, http) if each):
        log.warning("listening beyond loopback with no token: whoever can connect can use this server")

    def ready() -> None:
        tls = settings.clients.tls_cert is not None
        log.info(
            "listening", **listening, tls=tls, workers=settings.workers, pid=os.getpid(), version=__version__
        )
        if http:
            url = f"{'https' if tls else 'http'}://{listening['http']}/"
            log.info("practice table", url=url)
            on_page(url)

    def next_signal() -> signal.Signals:
        """Waits for the first signal, and leaves it to be read again."""
        return signal.Signals(signals.recv(1, socket.MSG_PEEK)[0])

    def until_signalled() -> None:
        log.info("stopping", signal=next_signal().name)

    if settings.workers == 1:
        held.close()
        pulse = Pulse(shared=False)
        Thread(target=exit_when_stopped, args=(pulse,), daemon=True).start()
        asyncio.run(
            work(settings, bots, address, http, registry, pulse=pulse, ready=ready, until=until_signalled)
        )
    else:
        workers = Workers(settings, bots, address, http, registry)
        try:
            # Only until the workers listen, since macOS may give connections to a socket that does not.
            with held:
                held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                workers.start()
            ready()
            workers.replace_the_lost(until=signals)
            if http:
                http.close()  # Or connections would queue here once the workers have stopped taking them.
            until_signalled()
        finally:
            workers.stop()
    log.info("stopped")
    return next_signal()
