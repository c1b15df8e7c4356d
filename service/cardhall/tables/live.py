"""A table in use in this process: it keeps up with the store, tells its watchers, and knows who is there."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cardhall.engine.errors import GameError
from cardhall.tables.errors import BadKey, WentBack
from cardhall.tables.storage.store import Store
from cardhall.tables.table import Change, Snapshot, Table

# A slow watcher skips older snapshots. It misses no event, since those are taken from the step it last saw.
_BACKLOG = 64
# A table counts as left after one move's time with no player there, but within these bounds.
_LEAST_ABSENCE_SECONDS, _MOST_ABSENCE_SECONDS = 3, 15
# With no clock, only the expiry needs to know that players come.
_MARK_SECONDS = 3600


class Watcher:
    def __init__(self) -> None:
        self._snapshots: deque[Snapshot] = deque(maxlen=_BACKLOG)
        self._ending: GameError | None = None
        self._woken = asyncio.Event()

    def tell(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)
        self._woken.set()

    def forget(self) -> None:
        self._snapshots.clear()

    def end(self, why: GameError) -> None:
        self._ending = why
        self._woken.set()

    async def next(self, seconds: float | None) -> Snapshot | None:
        """None if nothing changes in that time."""
        if not (self._snapshots or self._ending):
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._woken.wait()
        if self._ending:
            raise self._ending
        return self._snapshots.popleft() if self._snapshots else None


class LiveTable:
    def __init__(self, table: Table, store: Store, seen_at: float) -> None:
        self.table = table
        self.watchers: dict[Watcher, int | None] = {}  # With their seats.
        self.announced = 0  # Since the store was last read, it has been said to have this many changes.
        self.is_in_doubt = True  # It may have changes that were not announced.
        self.is_void = False  # It has changes that the store has lost, so the table must be read afresh.
        self.seen_at = seen_at  # When a player was last there, by what the store holds.
        self.attended_at = 0.0  # When a player last called or watched through this process.
        self.used_at = time.time()  # The same, for anybody.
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
                try:
                    change = decide()
                except GameError:
                    if is_fresh:
                        raise
                else:
                    if change is None and is_fresh:
                        return self.table.now
                    if change and await self._store.add(self.table, change):
                        self._add(change)
                        return self.table.now
                await self._catch_up()
                is_fresh = True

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
            for watcher in self.watchers:
                watcher.tell(self.table.now)  # Only to wake it.
            raise WentBack
        self.seen_at = max(self.seen_at, latest.seen_at)
        for change in latest.changes:
            self._add(change)

    def _add(self, change: Change) -> None:
        self.table.add(change)
        # The mover goes last, since it is the others who are waiting.
        for watcher in sorted(self.watchers, key=lambda each: self.watchers[each] == change.seat):
            watcher.tell(self.table.now)

    @contextmanager
    def watching(self, watcher: Watcher, seat: int | None) -> Iterator[None]:
        self.watchers[watcher] = seat
        try:
            yield
        finally:
            del self.watchers[watcher]

    def note(self, seat: int | None, now: float) -> None:
        """Somebody with this seat's key is here."""
        self.used_at = now
        if seat is not None and self.table.now.seats[seat].is_player:
            self.attended_at = now

    @property
    def _absence_seconds(self) -> int:
        return min(max(self.table.setup.move_seconds, _LEAST_ABSENCE_SECONDS), _MOST_ABSENCE_SECONDS)

    @property
    def needs_resuming(self) -> bool:
        """Whether a player is back at a table that all had left, or whose store was down."""
        absent = self.attended_at - max(self.seen_at, self.table.attended_at)
        return absent > self._absence_seconds and self.table.has_clock

    async def resume(self) -> None:
        await self.catch_up()  # Somebody may be there through another server.
        await self.change(lambda: Change("resume", time.time()) if self.needs_resuming else None)

    @property
    def needs_marking(self) -> bool:
        """Whether the store should be told that a player is here."""
        often = self._absence_seconds / 3 if self.table.has_clock else _MARK_SECONDS
        return self.attended_at - self.seen_at > often and not self.needs_resuming
