"""The one bound on clients that keep the server waiting: in time, and in number."""

import asyncio
from collections.abc import Callable

End = Callable[[], object]


class WaitingRoom:
    """Holds connections or calls, each known by the function that ends it.

    One is ended after `seconds`. When the room is full, the newest is not turned away: the address that has
    the most loses its oldest. So idle clients can neither lock out a prompt one nor end another's upload.
    """

    def __init__(self, size: int, seconds: float) -> None:
        self._size = size
        self._seconds = seconds
        self._addresses: dict[End, str] = {}
        self._timers: dict[str, dict[End, asyncio.TimerHandle]] = {}

    def enter(self, end: End, address: str, extra_seconds: float = 0) -> None:
        """For one that is here already, the time starts again."""
        self.leave(end)
        if len(self._addresses) >= self._size:
            most = max(self._timers.values(), key=len)
            self._expel(next(iter(most)))
        timer = asyncio.get_running_loop().call_later(self._seconds + extra_seconds, self._expel, end)
        self._addresses[end] = address
        self._timers.setdefault(address, {})[end] = timer

    def leave(self, end: End) -> None:
        if end in self._addresses:
            address = self._addresses.pop(end)
            self._timers[address].pop(end).cancel()
            if not self._timers[address]:
                del self._timers[address]

    def _expel(self, end: End) -> None:
        self.leave(end)
        asyncio.get_running_loop().call_soon(end)  # So that its failure is not the newcomer's.
