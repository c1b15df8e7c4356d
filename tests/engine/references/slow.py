"""Cards, melds and deadwood, written slowly and plainly from the rules. It shares no code with the engine."""

import hashlib
from collections import Counter
from functools import lru_cache
from itertools import combinations

RANKS = "A23456789TJQK"
PACK = [rank + suit for suit in "CDHS" for rank in RANKS]


def shuffled(cards, seed, round_number, purpose):
    """Pack order has the first of each pair of twins, then the second, and then the jokers."""
    held = Counter(cards)
    cards = [card for twin in (1, 2) for card in PACK if held[card] >= twin] + ["XX"] * held["XX"]
    stream = hashlib.shake_256(f"{seed}/{round_number}/{purpose}".encode()).digest(8 * len(cards))
    numbers = [int.from_bytes(stream[8 * at : 8 * at + 8], "big") for at in range(len(cards))]
    return [card for _, card in sorted(zip(numbers, cards))]


def value(cards):
    return sum(min(RANKS.index(card[0]) + 1, 10) for card in cards)


def _runs(ranks):
    spans = [ranks[low:high] for low in range(14) for high in range(low + 3, len(ranks) + 1)]
    return [tuple(rank + suit for rank in span) for span in spans if len(span) <= 13 for suit in "CDHS"]


SETS = [
    tuple(rank + suit for suit in suits)
    for rank in RANKS
    for size in (3, 4)
    for suits in combinations("CDHS", size)
]
# Every meld, from its cards to their order. A whole suit comes twice with high aces, and the later one wins.
MELDS = {frozenset(meld): meld for meld in SETS + _runs(RANKS)}
MELDS_ACE_HIGH = {frozenset(meld): meld for meld in SETS + _runs(RANKS + "A")}


def meldings(hand, melds=None):
    """Every way to choose melds that share no card, the choice of none included."""
    if melds is None:
        melds = [meld for meld in MELDS if meld <= hand]
    yield ()
    for at, meld in enumerate(melds):
        for more in meldings(hand, [other for other in melds[at + 1 :] if not other & meld]):
            yield (meld, *more)


def left_by(hand, melds):
    return value(hand.difference(*melds))


@lru_cache(maxsize=10_000)
def deadwood(hand):
    return min(left_by(hand, melds) for melds in meldings(hand))


@lru_cache(maxsize=10_000)
def defence(hand, melds):
    """The least deadwood after any lay-offs, made one card at a time."""
    least = deadwood(hand)
    for at, meld in enumerate(melds):
        for card in hand:
            if meld | {card} in MELDS:
                least = min(least, defence(hand - {card}, (*melds[:at], meld | {card}, *melds[at + 1 :])))
    return least


def knock(hand, other):
    """The deadwood of a knocker who names no melds, and that of the defender."""
    own = deadwood(hand)
    if own == 0:
        return 0, deadwood(other)
    return own, max(defence(other, melds) for melds in meldings(hand) if left_by(hand, melds) == own)
