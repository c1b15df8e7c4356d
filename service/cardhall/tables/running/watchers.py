"""The open streams of one worker, and the limits on them."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from prometheus_client import CollectorRegistry, Gauge

from cardhall.engine.errors import GameError
from cardhall.tables import shares
from cardhall.tables.errors import ShuttingDown, TooManyWatchers
from cardhall.tables.shares import Shares
from cardhall.tables.state.snapshot import Snapshot

# A slow watcher skips older snapshots. It misses no event, since those are taken from the step it last saw.
_BACKLOG = 64


class Watcher:
    def __init__(self) -> None:
        self._snapshots: deque[Snapshot] = deque(maxlen=_BACKLOG)
        self._ending: GameError | None = None
        self._woken = asyncio.Event()

    def tell(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)
        self._woken.set()

    def nudge(self, snapshot: Snapshot) -> None:
        """For news that is in no snapshot. Any message that is on its way will have it."""
        if not self._snapshots:
            self.tell(snapshot)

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


class Watchers:
    def __init__(self, most: int, registry: CollectorRegistry) -> None:
        self._most = most
        self._by_address, self._by_key, self._by_both = (
            Shares(most, share, TooManyWatchers, f"{who} has all the streams that it may; close one")
            for share, who in (
                (shares.ADDRESS, "this address"),
                (shares.KEY, "this key"),
                (shares.KEY_AT_ADDRESS, "this key, at this address,"),
            )
        )
        self._open: set[Watcher] = set()
        self._gauge = Gauge(
            "cardhall_table_watchers",
            "Watch streams that are open now, in the live workers.",
            registry=registry,
            multiprocess_mode="livesum",
        )
        self._has_ended = False

    @contextmanager
    def new(self, address: str, key: str) -> Iterator[Watcher]:
        if self._has_ended:
            raise ShuttingDown
        if len(self._open) >= self._most:
            raise TooManyWatchers("this server has all the streams that it takes; try again")
        self._open.add(watcher := Watcher())
        try:
            with (
                self._by_address.one_for(address),
                self._by_key.one_for(key),
                self._by_both.one_for(address, key),
                self._gauge.track_inprogress(),
            ):
                yield watcher
        finally:
            self._open.remove(watcher)

    def end(self) -> None:
        self._has_ended = True
        for watcher in self._open:
            watcher.end(ShuttingDown())
