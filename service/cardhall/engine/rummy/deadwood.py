"""Exact deadwood, and the best melds and lay-offs, with the ace low."""

from collections.abc import Iterator
from itertools import product

from cardhall.engine.cards import ACES, BIT, ONE_SUIT, TWO_SUITS, Card, CardSet, names
from cardhall.engine.rummy.melds import SUIT_POINTS, extend, extensions, in_order, melds_in, points

_RUN_STARTS = ACES * (ONE_SUIT >> 2)  # Ace to jack.


def _in_runs(hand: CardSet) -> CardSet:
    starts = hand & hand >> 1 & hand >> 2 & _RUN_STARTS
    return starts | starts << 1 | starts << 2


# For each way to hold one suit: the value of what its runs leave.
_AFTER_RUNS = [SUIT_POINTS[suit & ~_in_runs(suit)] for suit in range(ONE_SUIT + 1)]


def deadwood(hand: CardSet) -> int:
    """The least value that the hand can leave outside melds."""
    low, high = hand & TWO_SUITS, hand >> 26
    clubs, diamonds = low & ONE_SUIT, low >> 13
    hearts, spades = high & ONE_SUIT, high >> 13
    least = _AFTER_RUNS[clubs] + _AFTER_RUNS[diamonds] + _AFTER_RUNS[hearts] + _AFTER_RUNS[spades]
    ranks = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    if not ranks:  # With no sets, runs are all there is.
        return least
    chosen = ranks
    while chosen:  # Try each choice among the sets, and see what the runs then leave.
        kept = ONE_SUIT ^ chosen
        left = (
            _AFTER_RUNS[clubs & kept]
            + _AFTER_RUNS[diamonds & kept]
            + _AFTER_RUNS[hearts & kept]
            + _AFTER_RUNS[spades & kept]
        )
        if left < least:
            least = left
        chosen = chosen - 1 & ranks
    fours = clubs & diamonds & hearts & spades
    in_runs = fours and _in_runs(hand)
    while fours:  # A set of four can spare any one card for a run.
        rank = fours & -fours
        fours ^= rank
        for shift in 0, 13, 26, 39:
            if rank << shift & in_runs:
                least = min(least, deadwood(hand ^ ACES * rank | rank << shift))
    return least


def best_meldings(hand: CardSet) -> Iterator[tuple[CardSet, ...]]:
    """Every choice of melds that leaves the least deadwood, those with long melds first."""

    def search(
        rest: CardSet, melds: list[CardSet], chosen: tuple[CardSet, ...]
    ) -> Iterator[tuple[CardSet, ...]]:
        if points(rest) == least:
            yield chosen
            return
        for index, meld in enumerate(melds):
            if meld & rest == meld and deadwood(rest ^ meld) == least:
                yield from search(rest ^ meld, melds[index + 1 :], (*chosen, meld))

    least = deadwood(hand)
    return search(hand, sorted(melds_in(hand), key=lambda meld: (-meld.bit_count(), meld)), ())


def best_layoffs(hand: CardSet, melds: tuple[CardSet, ...]) -> tuple[int, dict[Card, int]]:
    """The least deadwood that the hand keeps against these melds, and the meld that each card goes on."""
    ends = [
        (index, _chain(hand, meld, card))
        for index, meld in enumerate(map(in_order, melds))
        for card in names(extensions(meld) & hand)
    ]
    least, best = deadwood(hand), {}
    # At each open end, lay off none of its chain, or its first card, or its first two, and so on.
    for lengths in product(*(range(len(chain) + 1) for _, chain in ends)):
        laid = {card: index for (index, chain), length in zip(ends, lengths) for card in chain[:length]}
        left = deadwood(hand ^ sum(BIT[card] for card in laid))
        if left < least:
            least, best = left, laid
    return least, best


def _chain(hand: CardSet, meld: tuple[Card, ...], card: Card) -> list[Card]:
    """`card`, and the cards of the hand that could follow it on that end of the meld."""
    longer = extend(meld, card)
    following = names(extensions(longer) & ~extensions(meld) & hand)
    return [card, *(_chain(hand, longer, following[0]) if following else ())]
