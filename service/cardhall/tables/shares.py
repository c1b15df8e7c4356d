"""How much of a limit one client may have, so that there is always some left for the others."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from cardhall.engine.errors import GameError

# A class may sit behind one address, and a crowd may share the spectators' key.
ADDRESS, KEY, KEY_AT_ADDRESS = 1 / 4, 1 / 2, 1 / 10


def share_of(limit: int, share: float) -> int:
    return math.ceil(limit * share)


class Shares:
    """Counts what each holder, such as an address, has now."""

    def __init__(self, limit: int, share: float, refusal: type[GameError], message: str) -> None:
        self._most = share_of(limit, share)
        self._refusal, self._message = refusal, message
        self._held: Counter[Hashable] = Counter()

    @contextmanager
    def one_for(self, *holder: str) -> Iterator[None]:
        if self._held[holder] >= self._most:
            raise self._refusal(self._message)
        self._held[holder] += 1
        try:
            yield
        finally:
            self._held[holder] -= 1
            if not self._held[holder]:
                del self._held[holder]
