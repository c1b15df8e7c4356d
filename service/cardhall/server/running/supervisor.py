"""Several workers on the same ports. The kernel spreads the connections. One that is lost is replaced."""

import asyncio
import multiprocessing
import os
import socket
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory

import structlog
from prometheus_client import CollectorRegistry
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from cardhall.server.calls import HouseBots
from cardhall.server.logs import configure_logs
from cardhall.server.running.pulse import BEAT_SECONDS, Pulse
from cardhall.server.running.worker import GRACE_SECONDS, stop_signals, work
from cardhall.server.settings import BadSetting, Settings

# Not fork, which gRPC's threads do not survive.
_SPAWN = multiprocessing.get_context("spawn")
# A worker that cannot start must not be started again in a tight loop.
_PAUSE_SECONDS = 0.2
_WAIT_SECONDS = BEAT_SECONDS - _PAUSE_SECONDS

log = structlog.get_logger()


def _work(
    settings: Settings,
    bots: HouseBots,
    address: str,
    http: socket.socket | None,
    line: Connection,
    pulse: Pulse,
) -> None:
    signals = stop_signals()
    configure_logs(settings.log_level)

    def ready() -> None:
        with suppress(BrokenPipeError):
            line.send("ready")

    # The line closes when the supervisor stops, however it does, so no worker outlives it.
    until = partial(wait, [signals, line])
    asyncio.run(
        work(settings, bots, address, http, CollectorRegistry(), pulse=pulse, ready=ready, until=until)
    )


class Workers:
    """The worker processes. The registry gives the sums of their metrics."""

    def __init__(
        self,
        settings: Settings,
        bots: HouseBots,
        address: str,
        http: socket.socket | None,
        registry: CollectorRegistry,
    ) -> None:
        self._settings = settings
        self._arguments = settings, bots, address, http
        self._lines: dict[BaseProcess, Connection] = {}
        self._pulses: dict[BaseProcess, Pulse] = {}
        # Each worker counts in a file here. A dead worker's file stays, so the sums never fall.
        self._counts = TemporaryDirectory(prefix="cardhall-metrics-")
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = self._counts.name
        MultiProcessCollector(registry, self._counts.name)  # type: ignore[no-untyped-call]

    def _start_one(self) -> None:
        ours, theirs = _SPAWN.Pipe()
        pulse = Pulse(shared=True)
        worker = _SPAWN.Process(target=_work, args=(*self._arguments, theirs, pulse))
        worker.start()
        theirs.close()
        self._lines[worker], self._pulses[worker] = ours, pulse
        log.info("worker started", pid=worker.pid)

    def start(self) -> None:
        for _ in range(self._settings.workers):
            self._start_one()
        try:
            for line in self._lines.values():
                line.recv()
        except EOFError:
            raise BadSetting("a worker could not start; the log above says why") from None

    def replace_the_lost(self, until: socket.socket) -> None:
        while until not in wait([until, *(worker.sentinel for worker in self._lines)], _WAIT_SECONDS):
            time.sleep(_PAUSE_SECONDS)
            for worker, pulse in self._pulses.items():
                if pulse.has_stopped():
                    log.error("worker hung", pid=worker.pid)
                    worker.kill()
            for worker in [worker for worker in self._lines if not worker.is_alive()]:
                log.warning("worker died", pid=worker.pid, exit_code=worker.exitcode)
                mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                self._lines.pop(worker).close()
                del self._pulses[worker]
                worker.close()
                self._start_one()

    def stop(self) -> None:
        for line in self._lines.values():
            line.close()
        deadline = time.monotonic() + self._settings.drain + GRACE_SECONDS + 5
        for worker in self._lines:
            worker.join(max(0, deadline - time.monotonic()))
            worker.kill()
        self._counts.cleanup()
