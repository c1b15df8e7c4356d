"""The tables that one process has in use, and the chores that keep them going."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog
from prometheus_client import CollectorRegistry

from cardhall.engine.errors import GameError
from cardhall.tables.errors import BadKey, StoreUnavailable, WentBack
from cardhall.tables.running.house import House, due
from cardhall.tables.running.live import LiveTable
from cardhall.tables.running.presence import Presence
from cardhall.tables.running.uptime import BEAT_SECONDS, Uptime
from cardhall.tables.running.watchers import Watchers
from cardhall.tables.storage.databases import News
from cardhall.tables.storage.schema import NEW_RESULT, NO_CHANGE
from cardhall.tables.storage.store import Store

CREATION_SECONDS = 60  # How long a new table counts against the limit.
_TICK_SECONDS = 0.25
_EXPIRY_SECONDS = 600
_RETRY_SECONDS = 1
_MARKED_AT_ONCE = 1000
_FORGET_SECONDS = 60  # A table that nobody has used for this long is dropped from memory.

log = structlog.get_logger()


class Hall:
    def __init__(
        self, store: Store, house: House, registry: CollectorRegistry, *, keep_days: int, max_watchers: int
    ) -> None:
        self.store = store
        self.house = house
        self.watchers = Watchers(max_watchers, registry)
        self.is_connected = True
        self.is_stopping = False
        self.health_listeners: list[Callable[[bool], object]] = []
        self.new_result = asyncio.Event()  # Each is set once, and then replaced.
        self.uptime = Uptime(store)
        self._told_downtime = 0.0
        self._presence = Presence(store)
        self._keep_seconds = keep_days * 86400
        self._tables: dict[str, LiveTable] = {}
        self._tending: dict[LiveTable, asyncio.Task[None]] = {}
        self._chores: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self.store.sql.follow(self._on_news, self._on_connection)
        chores = (
            (self._tick, _TICK_SECONDS),
            (self._report, _TICK_SECONDS),
            (self._beat, BEAT_SECONDS),
            (self._take_up_due, BEAT_SECONDS),
            (self._expire, _EXPIRY_SECONDS),
        )
        self._chores = [asyncio.create_task(_repeat(*chore)) for chore in chores]

    def end_waiting(self) -> None:
        """Streams, and calls that wait for a result, would otherwise hold up the server's stop."""
        self.is_stopping = True
        self.watchers.end()
        self.new_result.set()

    async def stop(self) -> None:
        self.is_stopping = True
        for task in *self._chores, *self._tending.values():
            task.cancel()
        with suppress(StoreUnavailable, TimeoutError):
            async with asyncio.timeout(_RETRY_SECONDS):
                await self._presence.report(set())
        await self.store.sql.close()

    async def find(self, table_id: str | None) -> LiveTable | None:
        """It may be behind the store."""
        await self.uptime.check()
        if table_id in self._tables and self._tables[table_id].is_void:
            log.warning("the tables' store has lost a table's latest changes")
            del self._tables[table_id]
        if table_id and table_id not in self._tables and (stored := await self.store.table(table_id)):
            table = await asyncio.to_thread(stored.rebuilt)
            self._tables.setdefault(
                table_id, LiveTable(table, self.store, self.uptime, stored.latest.seen_at)
            )
        return self._tables.get(table_id or "")

    async def find_fresh(self, table_id: str | None) -> LiveTable | None:
        """With every change that has been acknowledged."""
        while live := await self.find(table_id):
            try:
                await live.catch_up()
            except BadKey:
                return None
            except WentBack:
                continue
            return live
        return None

    async def attend(self, live: LiveTable, seat: int | None) -> None:
        """Somebody has called with this seat's key."""
        live.note(seat, time.time())
        if live.needs_resuming:
            await live.resume()  # Before the answer, which shows the clock.
        self.tend(live)

    def tend(self, live: LiveTable) -> None:
        """Starts whatever the table is waiting for, if that is not under way."""
        has_work = live.is_behind or live.needs_resuming or due(live)
        if has_work and live not in self._tending and not (live.is_void or self.is_stopping):
            self._tending[live] = asyncio.create_task(self._tend(live))

    async def _tend(self, live: LiveTable) -> None:
        try:
            while True:
                if live.is_behind:
                    await live.catch_up(only_if_behind=True)
                elif live.needs_resuming:
                    await live.resume()
                elif task := due(live):
                    await self.house.move(live, task)
                else:
                    return
        except WentBack:  # The next call or stream at the table reads it afresh.
            pass
        except BadKey:  # It is gone.
            self._tables.pop(live.table.id, None)
        except Exception as error:
            await _pause_after(error)
        finally:
            del self._tending[live]

    def _on_news(self, news: News) -> None:
        for table_id, number in news:
            if table_id == NEW_RESULT:
                self._wake_for_results()
            elif live := self._tables.get(table_id):
                live.is_in_doubt |= number == NO_CHANGE
                live.announced = max(live.announced, number + 1)
                if live.is_behind:
                    self.tend(live)

    def _wake_for_results(self) -> None:
        self.new_result.set()
        self.new_result = asyncio.Event()

    def _on_connection(self, is_connected: bool) -> None:
        if is_connected != self.is_connected:
            log.warning("the tables' store is back" if is_connected else "the tables' store is lost")
            self._presence.doubt()
            for listener in self.health_listeners:
                listener(is_connected)
        self.is_connected = is_connected
        if is_connected:
            self._wake_for_results()
            for live in self._tables.values():
                live.is_in_doubt = True

    async def _tick(self) -> None:
        """Runs the clocks of the tables in use, and tries again whatever failed."""
        now = time.time()
        for live in list(self._tables.values()):
            for seat in live.watchers.values():
                live.note(seat, now)
            if now - live.used_at > _FORGET_SECONDS:
                del self._tables[live.table.id]
            elif self.is_connected:
                self.tend(live)

    async def _report(self) -> None:
        """Tells the store who is here."""
        tables = self._tables.values()
        await self._presence.report(
            {(live.table.id, seat) for live in tables for seat in live.connected_here}
        )
        if attended := [live for live in tables if live.needs_marking][:_MARKED_AT_ONCE]:
            now = time.time()
            await self.store.mark_seen([live.table.id for live in attended], now)
            for live in attended:
                live.seen_at = max(live.seen_at, now)

    async def _beat(self) -> None:
        await self.uptime.beat()
        if self.uptime.downtime != self._told_downtime:
            self._told_downtime = self.uptime.downtime
            for live in self._tables.values():
                if live.table.setup.has_clock:
                    live.nudge_watchers()  # Its deadline has moved.

    async def _take_up_due(self) -> None:
        """One look at an index finds the deadlines of all the tables that nobody has in use."""
        clock = self.uptime.clock()
        for table_id in await self.store.claim_due(clock):
            try:
                if live := await self.find_fresh(table_id):
                    live.used_at = time.time()
                    if due(live):
                        self.tend(live)
                    else:
                        await self.store.postpone(live.table, clock)
            except StoreUnavailable:
                raise
            except GameError as error:  # Such as a plug-in that this server lacks.
                log.warning("a table's clock cannot run", table=table_id, reason=error.reason)

    async def _expire(self) -> None:
        seen_before = time.time() - self._keep_seconds
        await self.store.expire(seen_before)
        await self.store.forget_recent(before=time.time() - CREATION_SECONDS)
        for live in self._tables.values():
            live.is_in_doubt |= live.seen_at < seen_before


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await chore()
            await asyncio.sleep(seconds)
        except Exception as error:
            await _pause_after(error)


async def _pause_after(error: Exception) -> None:
    if not isinstance(error, StoreUnavailable):
        log.exception("bug")
    await asyncio.sleep(_RETRY_SECONDS)
