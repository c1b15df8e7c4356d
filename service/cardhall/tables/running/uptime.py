"""The clock that deadlines go by. It stands still while no server can reach the store.

The store adds up those outages in one row, so an outage extends every deadline without a write to any table.
"""

import asyncio
import time

from cardhall.tables.storage import liveness
from cardhall.tables.storage.store import Store

BEAT_SECONDS = 1
_OUTAGE_SECONDS = 3  # A longer gap between beats is an outage.
_TRUSTED_SECONDS = 2  # For this long after our own beat, no other worker can have found one.


class Uptime:
    def __init__(self, store: Store) -> None:
        self.downtime = 0.0
        self._store = store
        self._beat_at = 0.0
        self._beating: asyncio.Task[None] | None = None

    @property
    def _is_trusted(self) -> bool:
        return time.time() - self._beat_at < _TRUSTED_SECONDS

    def clock(self) -> float:
        """As `Change.clock`. While there may be an outage, it stays at our last beat, and nobody is late."""
        return (time.time() if self._is_trusted else self._beat_at) - self.downtime

    async def check(self) -> None:
        """Makes sure that `downtime` is the store's. A beat that hung has itself been part of an outage."""
        for _ in range(2):
            if not self._is_trusted:
                await self.beat()

    async def beat(self) -> None:
        """All who ask at once share one."""
        if self._beating is None or self._beating.done():
            self._beating = asyncio.create_task(self._beat())
        await asyncio.shield(self._beating)

    async def _beat(self) -> None:
        now = time.time()
        downtime = await self._store.sql.write(
            lambda connection: liveness.beat(connection, now, _OUTAGE_SECONDS)
        )
        self.downtime, self._beat_at = downtime, now
