"""A table in use in this process: it keeps up with the store, tells its watchers, and knows who is there."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cardhall.engine.errors import GameError
from cardhall.tables.errors import BadKey, WentBack
from cardhall.tables.running.uptime import Uptime
from cardhall.tables.running.watchers import Watcher
from cardhall.tables.state.changes import Change, after
from cardhall.tables.state.snapshot import Snapshot
from cardhall.tables.state.table import Table
from cardhall.tables.storage.store import Store

# A lenient table counts as left after one move's time with no player there, but within these bounds.
_LEAST_ABSENCE_SECONDS, _MOST_ABSENCE_SECONDS = 3, 15
# How often the store hears that a player is there. At most tables only the expiry needs to know.
_MARK_SECONDS, _MARK_WAITING_SECONDS = 3600, 15


class LiveTable:
    def __init__(self, table: Table, store: Store, uptime: Uptime, seen_at: float) -> None:
        self.table = table
        self.uptime = uptime
        self.watchers: dict[Watcher, int | None] = {}  # With their seats.
        self.announced = 0  # Since the store was last read, it has been said to have this many changes.
        self.is_in_doubt = True  # The store may have news of it that was not announced as a change.
        self.is_void = False  # It has changes that the store has lost, so the table must be read afresh.
        self.seen_at = seen_at  # When a player was last there, by what the store holds.
        self.attended_at = 0.0  # When a player last called or watched through this process.
        self.used_at = time.time()  # The same, for anybody.
        self._connected_elsewhere: set[int] = set()
        self._store = store
        self._lock = asyncio.Lock()

    @property
    def is_behind(self) -> bool:
        return self.is_in_doubt or self.announced > self.table.changes

    async def catch_up(self, *, only_if_behind: bool = False) -> None:
        async with self._lock:
            if self.is_behind or not only_if_behind:
                await self._catch_up()

    async def change(self, decide: Callable[[], Change | None]) -> Snapshot:
        """Stores the change that `decide` gives, if any. It is asked again if the table was out of date."""
        async with self._lock:
            is_fresh = False
            while True:
                await self.uptime.check()
                try:
                    change = decide()
                except GameError:
                    if is_fresh:
                        raise
                else:
                    if await self._add_new(change) if change else is_fresh:
                        return self.table.now
                await self._catch_up()
                is_fresh = True

    async def change_once(self, decide: Callable[[], Change | None], ticket: str) -> bool:
        """Whether the store took the change and the ticket together."""
        async with self._lock:
            await self.uptime.check()
            change = decide()
            return bool(change and await self._add_new(change, ticket))

    async def _add_new(self, change: Change, ticket: str | None = None) -> bool:
        change = change._replace(at=time.time(), downtime=self.uptime.downtime)
        then = after(self.table.now, change)
        if is_taken := await self._store.add(self.table, change, then, ticket):
            self._add(change, then)
        return is_taken

    async def _catch_up(self) -> None:
        """It reads our last change again, since after a failover the store may lack it or have another."""
        self.announced, self.is_in_doubt = 0, False
        last = self.table.last_change
        try:
            latest = await self._store.latest(self.table.id, max(self.table.changes - 1, 0))
        except BaseException:
            self.is_in_doubt = True
            raise
        if latest is None:
            for watcher in self.watchers:
                watcher.end(BadKey())
            raise BadKey
        if last and not (latest.changes and last.is_same(latest.changes.pop(0))):
            self.is_void = True
            self.nudge_watchers()
            raise WentBack
        self.seen_at = max(self.seen_at, latest.seen_at)
        for change in latest.changes:
            self._add(change)
        with self._telling_who_is_connected():
            self._connected_elsewhere = latest.connected

    def _add(self, change: Change, then: Snapshot | None = None) -> None:
        self.table.add(change, then)
        if change.kind == "hint":  # Or a client that answers each message would answer this turn twice.
            return
        # The mover goes last, since it is the others who are waiting.
        for watcher in sorted(self.watchers, key=lambda each: self.watchers[each] == change.seat):
            watcher.tell(self.table.now)

    def nudge_watchers(self) -> None:
        for watcher in self.watchers:
            watcher.nudge(self.table.now)

    @property
    def connected_here(self) -> set[int]:
        return {seat for seat in self.watchers.values() if seat is not None}

    @property
    def connected(self) -> set[int]:
        return self.connected_here | self._connected_elsewhere

    @contextmanager
    def _telling_who_is_connected(self) -> Iterator[None]:
        before = self.connected
        yield
        if self.connected != before:
            self.nudge_watchers()

    @contextmanager
    def watching(self, watcher: Watcher, seat: int | None) -> Iterator[None]:
        with self._telling_who_is_connected():
            self.watchers[watcher] = seat
        watcher.forget()  # Its first message is on its way.
        try:
            yield
        finally:
            with self._telling_who_is_connected():
                del self.watchers[watcher]

    def note(self, seat: int | None, now: float) -> None:
        """Somebody with this seat's key is here."""
        self.used_at = now
        if seat is not None and self.table.now.seats[seat].is_player:
            self.attended_at = now

    @property
    def needs_marking(self) -> bool:
        """Whether the store should be told that a player is here."""
        often: float = _MARK_SECONDS if self.table.now.has_begun else _MARK_WAITING_SECONDS
        if self._has_lenient_clock:
            often = self._absence_seconds / 3
        return self.attended_at - self.seen_at > often and not self.needs_resuming

    # The rest is for lenient tables, whose clock waits while all players are away.

    @property
    def _has_lenient_clock(self) -> bool:
        setup, now = self.table.setup, self.table.now
        return setup.is_lenient and setup.has_clock and now.is_full and not now.is_over

    @property
    def _absence_seconds(self) -> int:
        return min(max(self.table.setup.move_seconds, _LEAST_ABSENCE_SECONDS), _MOST_ABSENCE_SECONDS)

    @property
    def needs_resuming(self) -> bool:
        """Whether a player is back at a table that all had left."""
        absent = self.attended_at - max(self.seen_at, self.table.attended_at)
        return self._has_lenient_clock and absent > self._absence_seconds

    async def resume(self) -> None:
        await self.catch_up()  # Somebody may be there through another server.
        await self.change(lambda: Change("resume") if self.needs_resuming else None)

    def is_past(self, deadline: float) -> bool:
        if self.table.setup.is_lenient and (
            self.attended_at - self.uptime.downtime < deadline or self.needs_resuming
        ):
            return False
        return self.uptime.clock() >= deadline
