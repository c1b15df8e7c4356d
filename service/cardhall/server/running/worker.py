"""One process that answers calls, from its start to its orderly end.

Its listeners share one event loop, so a client that keeps the server waiting holds no thread.
"""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Protocol

from prometheus_client import CollectorRegistry

from cardhall.server import limits
from cardhall.server.answering import Answerer
from cardhall.server.calls import HouseBots
from cardhall.server.dispatch import Dispatcher
from cardhall.server.listeners.grpc_listener import GrpcListener
from cardhall.server.running.pulse import BEAT_SECONDS, Pulse
from cardhall.server.settings import Settings

if TYPE_CHECKING:
    from cardhall.tables.calls import TableCalls

# How long the calls in flight may take to finish, once the listeners have closed.
GRACE_SECONDS = 10


class Listener(Protocol):
    async def start(self) -> None: ...

    async def report_unhealthy(self) -> None: ...

    async def stop(self, grace: float) -> None:
        """Takes no more calls, and returns when those in flight are done."""


def stop_signals() -> socket.socket:
    """A socket on which SIGTERM and SIGINT now arrive, each as a byte, in place of ending the process."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    return heard


def _table_calls(settings: Settings, bots: HouseBots, registry: CollectorRegistry) -> "TableCalls | None":
    if settings.tables is None:
        return None
    # Only now, so that a server without tables loads no SQLAlchemy.
    from cardhall.tables.calls import TableCalls
    from cardhall.tables.running.hall import Hall
    from cardhall.tables.running.house import House
    from cardhall.tables.storage.store import Store

    hall = Hall(
        Store(settings.tables),
        House(bots.levels, bots.choose, registry),
        registry,
        keep_days=settings.table_days,
        max_watchers=settings.clients.max_streams,
    )
    # They need no token, so they have queues and a process of their own for what they ask of the engine.
    return TableCalls(hall, Answerer(bots), settings.token, settings.tables_per_minute)


async def _keep_beating(pulse: Pulse, dispatcher: Dispatcher) -> None:
    while True:
        if dispatcher.longest_run() < limits.MAX_CALL_SECONDS:  # A plug-in's move may never end.
            pulse.beat()
        await asyncio.sleep(BEAT_SECONDS)


async def work(
    settings: Settings,
    bots: HouseBots,
    address: str,
    http: socket.socket | None,
    registry: CollectorRegistry,
    *,
    pulse: Pulse,
    ready: Callable[[], None],
    until: Callable[[], object],
) -> None:
    """Calls `ready` once it listens, and serves until `until` returns, which it calls in a thread."""
    tables = _table_calls(settings, bots, registry)
    dispatcher = Dispatcher(bots, settings.token, settings.clients.max_calls, registry, tables)
    listeners: list[Listener] = [GrpcListener(settings, dispatcher, address)]
    if http:
        from cardhall.server.listeners.http_listener import HttpListener  # It needs the web extra.

        listeners.append(HttpListener(settings, dispatcher, http))
    if tables:
        tables.hall.start()
    for listener in listeners:
        await listener.start()
    pulse.beat()
    beating = asyncio.create_task(_keep_beating(pulse, dispatcher))
    try:
        ready()
        await asyncio.to_thread(until)
        for listener in listeners:
            await listener.report_unhealthy()
        await asyncio.sleep(settings.drain)
    finally:
        if tables:
            tables.hall.end_waiting()
        with closing(dispatcher):
            await asyncio.gather(*(listener.stop(GRACE_SECONDS) for listener in listeners))
        if tables:
            await tables.hall.stop()
        beating.cancel()
