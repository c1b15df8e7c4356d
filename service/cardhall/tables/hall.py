"""The tables that one process has in use, and the work on them that no call asks for."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import structlog
from prometheus_client import CollectorRegistry, Gauge

from cardhall.tables import shares
from cardhall.tables.errors import BadKey, ShuttingDown, StoreUnavailable, TooManyWatchers, WentBack
from cardhall.tables.house import House, due
from cardhall.tables.live import LiveTable, Watcher
from cardhall.tables.shares import Shares
from cardhall.tables.storage.databases import News
from cardhall.tables.storage.store import Latest, Store
from cardhall.tables.table import Setup, Table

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
        self.is_connected = True
        self.health_listeners: list[Callable[[bool], object]] = []
        self.house = house
        self._keep_seconds = keep_days * 86400
        self._max_watchers = max_watchers
        self._by_address, self._by_key, self._by_both = (
            Shares(max_watchers, share, TooManyWatchers, f"{who} has all the streams that it may; close one")
            for share, who in (
                (shares.ADDRESS, "this address"),
                (shares.KEY, "this key"),
                (shares.KEY_AT_ADDRESS, "this key, at this address,"),
            )
        )
        self._watchers: set[Watcher] = set()
        self._open_streams = Gauge(
            "cardhall_table_watchers", "Open Watch streams.", registry=registry, multiprocess_mode="livesum"
        )
        self._tables: dict[str, LiveTable] = {}
        self._tending: dict[LiveTable, asyncio.Task[None]] = {}
        self._chores: list[asyncio.Task[None]] = []
        self._is_stopping = False

    def start(self) -> None:
        self.store.follow(self._on_news, self._on_connection)
        chores = (self._tick, _TICK_SECONDS), (self._mark, _TICK_SECONDS), (self._expire, _EXPIRY_SECONDS)
        self._chores = [asyncio.create_task(_repeat(*chore)) for chore in chores]

    def end_watchers(self) -> None:
        """Their streams would otherwise hold up the server's stop."""
        self._is_stopping = True
        for watcher in self._watchers:
            watcher.end(ShuttingDown())

    async def stop(self) -> None:
        self._is_stopping = True
        for task in *self._chores, *self._tending.values():
            task.cancel()
        await self.store.close()

    async def find(self, table_id: str | None) -> LiveTable | None:
        if table_id in self._tables and self._tables[table_id].is_void:
            log.warning("the tables' store has lost a table's latest changes")
            del self._tables[table_id]
        if table_id and table_id not in self._tables:
            setup = await self.store.setup(table_id)
            if setup and (latest := await self.store.latest(table_id, 0)):
                table = await asyncio.to_thread(_rebuild, table_id, setup, latest)
                self._tables.setdefault(table_id, LiveTable(table, self.store, latest.seen_at))
        return self._tables.get(table_id or "")

    @contextmanager
    def new_watcher(self, address: str, key: str) -> Iterator[Watcher]:
        if self._is_stopping:
            raise ShuttingDown
        if len(self._watchers) >= self._max_watchers:
            raise TooManyWatchers("this server has all the streams that it takes; try again")
        self._watchers.add(watcher := Watcher())
        try:
            with (
                self._by_address.one_for(address),
                self._by_key.one_for(key),
                self._by_both.one_for(address, key),
                self._open_streams.track_inprogress(),
            ):
                yield watcher
        finally:
            self._watchers.remove(watcher)

    def tend(self, live: LiveTable) -> None:
        """Starts whatever the table is waiting for, if that is not under way."""
        has_work = live.is_behind or live.needs_resuming or due(live)
        if has_work and live not in self._tending and not (live.is_void or self._is_stopping):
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
        except BadKey:  # It has expired.
            self._tables.pop(live.table.id, None)
        except Exception as error:
            await _pause_after(error)
        finally:
            del self._tending[live]

    def _on_news(self, news: News) -> None:
        for table_id, number in news:
            if (live := self._tables.get(table_id)) and number >= live.table.changes:
                live.announced = max(live.announced, number + 1)
                self.tend(live)

    def _on_connection(self, is_connected: bool) -> None:
        if is_connected != self.is_connected:
            log.warning("the tables' store is back" if is_connected else "the tables' store is lost")
            for listener in self.health_listeners:
                listener(is_connected)
        self.is_connected = is_connected
        if is_connected:
            for live in self._tables.values():
                live.is_in_doubt = True

    async def _tick(self) -> None:
        """Runs the clocks, and tries again whatever failed."""
        now = time.time()
        for live in list(self._tables.values()):
            for seat in live.watchers.values():
                live.note(seat, now)
            if now - live.used_at > _FORGET_SECONDS:
                del self._tables[live.table.id]
            elif self.is_connected:
                self.tend(live)

    async def _mark(self) -> None:
        if attended := [live for live in self._tables.values() if live.needs_marking][:_MARKED_AT_ONCE]:
            now = time.time()
            await self.store.mark_seen([live.table.id for live in attended], now)
            for live in attended:
                live.seen_at = max(live.seen_at, now)

    async def _expire(self) -> None:
        seen_before = time.time() - self._keep_seconds
        await self.store.expire(seen_before)
        await self.store.forget_creations(before=time.time() - CREATION_SECONDS)
        for live in self._tables.values():
            live.is_in_doubt |= live.seen_at < seen_before


def _rebuild(table_id: str, setup: Setup, latest: Latest) -> Table:
    table = Table(table_id, setup)
    for change in latest.changes:
        table.add(change)
    return table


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
