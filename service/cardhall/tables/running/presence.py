"""Telling the other workers which seats have a stream open with this one."""

import time
from functools import partial

from cardhall.tables.storage import liveness
from cardhall.tables.storage.liveness import Seats
from cardhall.tables.storage.store import Store

_REPORT_SECONDS = 3
_SILENT_SECONDS = 10  # After this long a worker counts as killed, and its streams as closed.


class Presence:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: Seats | None = set()
        self._reported_at = self._swept_at = 0.0

    async def report(self, seats: Seats) -> None:
        """A worker with no streams writes nothing."""
        sql, now = self._store.sql, time.time()
        if seats != self._stored or (seats and now - self._reported_at > _REPORT_SECONDS):
            stored, self._stored = self._stored, None
            await sql.write(
                partial(
                    liveness.report_streams, worker=self._store.worker, now=now, seats=seats, stored=stored
                )
            )
            self._stored, self._reported_at = seats, now
        if now - self._swept_at > _REPORT_SECONDS:
            self._swept_at = now
            for worker in await sql.read(partial(liveness.silent_workers, since=now - _SILENT_SECONDS)):
                await sql.write(partial(liveness.remove_worker, worker=worker))

    def doubt(self) -> None:
        """After a failover the store may have an earlier report."""
        self._stored = None
