"""What an expert thinks of a move that somebody else made."""

from typing import NamedTuple


class Opinion(NamedTuple):
    kind: str  # Of decision, such as "draw" or "bid".
    better: tuple[str, ...]  # The expert's own move, and the rest of its turn if it has planned that.
    # How much of its lead over the other seats' average the move gives up, in points of the round. It is
    # below zero where the expert rates a move above its own, which it had ruled out without rating it.
    cost: float
