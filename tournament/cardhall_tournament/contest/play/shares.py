"""Fair shares of the machine's time: between the checks and the ladder, and among the entrants."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable

_LADDER_PER_CHECK = 1 / 3
_LEAST_TURN_SECONDS = 1.0  # So that a quick check is never kept waiting.
_ALLOWANCE_SECONDS = 10.0
_HOUSE_ALLOWANCE_SECONDS = 2.0
_MEMORY_SECONDS = 60.0  # For each entrant.


class LadderShare:
    """Checks come first, but the ladder is owed some of the time for which they took its last slot."""

    def __init__(self) -> None:
        self.is_ladders_turn = False
        self._owed, self._last_time = 0.0, time.monotonic()

    def count(self, wants_to_play: bool, has_slot: bool) -> None:
        seconds, self._last_time = time.monotonic() - self._last_time, time.monotonic()
        change = -seconds if has_slot else seconds * _LADDER_PER_CHECK
        self._owed = max(self._owed + change, 0) if wants_to_play else 0
        self.is_ladders_turn = self._owed > (0 if self.is_ladders_turn else _LEAST_TURN_SECONDS)


class EntrantShares:
    """An entrant rests while their bots have lately taken twice as much time as the others' have."""

    def __init__(self) -> None:
        self._used: dict[int, float] = defaultdict(float)

    def charge(self, entrant_id: int, seconds: float) -> None:
        fading = 0.5 ** (seconds / (_MEMORY_SECONDS * max(len(self._used), 1)))
        for each in self._used:
            self._used[each] *= fading
        self._used[entrant_id] += seconds

    def resting(self, entrant_ids: Collection[int], in_play: Iterable[tuple[int, float]]) -> set[int]:
        """`in_play` has the seconds so far of each entrant's blocks that have not ended."""
        used = {id: self._used[id] for id in entrant_ids}
        for id, seconds in in_play:
            if id in used:
                used[id] += seconds
        total, others = sum(used.values()), len(used) - 1
        return {
            id for id, own in used.items() if others and own > 2 * (total - own) / others + _ALLOWANCE_SECONDS
        }

    def has_had_enough(self, house_id: int, entrant_ids: Collection[int]) -> bool:
        """A house bot gets half an entrant's time, or an expert would take most of a quick ladder's."""
        usual = sum(self._used[id] for id in entrant_ids) / max(len(entrant_ids), 1)
        return self._used[house_id] > usual / 2 + _HOUSE_ALLOWANCE_SECONDS
