"""How much a good player likes each card of a hand, without searching.

The weights are log odds. They are a logistic regression, rounded, of the cards that the search chose in
some 25,000 rounds with the default options.
"""

from functools import cache
from math import exp
from typing import NamedTuple

from cardhall_bots.house.experts.sipa.cards import ABOVE, SUIT, Cards, highest, listed

_KING = 6


class _Weights(NamedTuple):
    rank: float
    seven: float
    king: float  # Or ace.
    covered: float  # The hand has a higher card of the suit.
    gap: float  # For each rank up to the hand's highest card of the suit.
    long: float  # The hand has three or more of the suit.
    sure: float  # The card is sure to take the trick.


# Each of these is by the number of cards in the hand.
_LEADING = {
    5: _Weights(-1.5, -4, -2, 1.5, -2, 1, 0),
    4: _Weights(-0.7, -3, -0.5, 4, -3, 2, 0),
    3: _Weights(0, -3, -0.5, 2.5, -1.5, 0, 1.5),
    2: _Weights(0, -2.5, -0.5, 3, -2, 0, 1),
}
_FOLLOWING = {size: _Weights(-1.5, -4, 0, 0, 0, 0, 11 if size == 5 else 14) for size in (5, 4, 3, 2)}
_DISCARDING = {
    5: _Weights(-2, -3, -2, 0, -1, 0.5, 0),
    4: _Weights(-1.5, -3, -3, 1, -1, 1.5, 0),
    3: _Weights(-0.8, -2, -1.5, 1.5, -0.5, 0, 0),
    2: _Weights(-0.5, 4, -0.5, 4, 0.5, 0, 0),
}

Odds = tuple[tuple[float, int], ...]  # Each card that may be played, after its odds against the others.


def odds(hand: Cards, led: int | None, lacks: Cards) -> Odds:
    """`lacks` is the suits that the other player is known to lack."""
    size = hand.bit_count()
    if led is None:
        weights = _LEADING[size]
    elif held := hand & SUIT[led]:
        return _suit_odds(held, held & ABOVE[led], _FOLLOWING[size])
    else:
        weights, lacks = _DISCARDING[size], 0
    found: Odds = ()
    for suit in SUIT[:4]:
        if held := hand & suit:
            found += _suit_odds(held, held & lacks, weights)
    return found


@cache
def _suit_odds(held: Cards, sure: Cards, weights: _Weights) -> Odds:
    """A card's odds depend on no other suit, so there are few enough cases to keep them all."""
    found = []
    for card in listed(held):
        rank = card // 4
        gap = highest(held) // 4 - rank
        features = rank, rank == 0, rank >= _KING, gap > 0, gap, held.bit_count() > 2, sure >> card & 1
        found.append((exp(sum(weight * feature for weight, feature in zip(weights, features))), card))
    return tuple(found)
