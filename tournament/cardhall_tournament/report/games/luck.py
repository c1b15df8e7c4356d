"""A game's luck, as the viewer shows it. The store has only the totals, so this works it out again."""

from collections import defaultdict
from heapq import nlargest

import numpy as np
from msgspec import Struct

from cardhall.engine.record import Record
from cardhall_tournament.ratings.results import Floats

_STROKES_SHOWN = 5


class ListedStroke(Struct):
    round: int
    move: int
    card: str | None  # None for a deal.
    luck: list[float]


class ListedLuck(Struct):
    rounds: list[tuple[int, list[float]]]  # Each one's number, and the seats' luck in it.
    strokes: list[ListedStroke]  # Those that mattered most.


def listed_luck(record: Record) -> ListedLuck | None:
    """Only for a game whose luck has been asked for."""
    if not record.luck:
        return None
    from cardhall_bots.luck.judging import can_judge, strokes

    found = [*strokes(record)] if can_judge(record) else []
    rounds: dict[int, Floats] = defaultdict(lambda: np.zeros(record.players))
    for each in found:
        rounds[each.round] += each.luck
    most = nlargest(_STROKES_SHOWN, found, lambda each: max(map(abs, each.luck)))
    listed = ListedLuck(
        [(number, luck.round(3).tolist()) for number, luck in rounds.items()],
        [ListedStroke(*each[:3], np.round(each.luck, 3).tolist()) for each in most],
    )
    return listed if found else None
