"""Sets and runs, for the three rummy games.

On the table a joker is written with the card that it stands for, as "XX=7H". So of any card there,
`card[:2]` is what left the hand, and `card[-2:]` is its face: what it counts as in the meld.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from operator import itemgetter

from cardhall.engine.cards import (
    ACES,
    ALL_CARDS,
    BIT,
    JOKER,
    ONE_SUIT,
    PACK,
    RANKS,
    TWO_SUITS,
    Card,
    CardSet,
    card_set,
    jokers_in,
    names,
)

KINGS = ACES << 12
VALUE = {card: min(index % 13 + 1, 10) for index, card in enumerate(PACK)}
HIGH_ACE = JOKER_VALUE = 15
AS_JOKER = {card: f"{JOKER}={card}" for card in PACK}
TABLE_CARDS = frozenset([*PACK, *AS_JOKER.values()])


def _suit_points() -> list[int]:
    totals = [0]
    for card in PACK[:13]:
        value = VALUE[card]
        totals += [lower + value for lower in totals]
    return totals


# The value of each of the 8,192 ways to hold cards of one suit.
SUIT_POINTS = _suit_points()


def points(cards: CardSet) -> int:
    """The value of the cards, with the ace as 1."""
    if cards > ALL_CARDS:
        return points(cards & ALL_CARDS) + points(cards >> 52 & ALL_CARDS) + JOKER_VALUE * jokers_in(cards)
    return (
        SUIT_POINTS[cards & ONE_SUIT]
        + SUIT_POINTS[cards >> 13 & ONE_SUIT]
        + SUIT_POINTS[cards >> 26 & ONE_SUIT]
        + SUIT_POINTS[cards >> 39]
    )


def points_ace_high(cards: CardSet) -> int:
    """The value of cards in a hand, where an ace may be high."""
    return points(cards) + (HIGH_ACE - 1) * (cards & (ACES | ACES << 52)).bit_count()


@lru_cache(maxsize=4096)
def values(meld: tuple[Card, ...], ace_high: bool) -> tuple[int, ...]:
    """What each card of a meld on the table is worth."""
    ace = HIGH_ACE if ace_high and meld[1][-2] != "2" else 1
    return tuple(
        JOKER_VALUE if card[:2] == JOKER else ace if card[0] == "A" else VALUE[card] for card in meld
    )


def faces(meld: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple([card[-2:] for card in meld])


def cards_used(meld: Iterable[Card]) -> CardSet:
    """The cards and jokers that it takes to put these on the table."""
    return card_set([card[:2] for card in meld])


@cache
def _runs(suit: int, ace_high: bool) -> tuple[int, ...]:
    """Every run within one suit's 13 bits."""
    row = suit | (suit & 1) << 13 if ace_high else suit
    runs = []
    for low in range(12):
        span = 0b111 << low
        while span & row == span:
            runs.append((span | span >> 13) & ONE_SUIT)
            span |= span << 1
    return tuple(dict.fromkeys(runs))  # A whole suit comes with its ace low, and again with it high.


def melds_in(hand: CardSet, ace_high: bool = False) -> list[CardSet]:
    """Every meld that can be made from the hand without a joker, overlapping ones too."""
    low, high = hand & TWO_SUITS, hand >> 26
    clubs, diamonds = low & ONE_SUIT, low >> 13
    hearts, spades = high & ONE_SUIT, high >> 13 & ONE_SUIT
    melds = []
    if hand & hand >> 1 & (hand >> 2 | hand << 11):  # Three in a row, or Q K A: else there is no run.
        for shift, suit in (0, clubs), (13, diamonds), (26, hearts), (39, spades):
            if suit & suit >> 1:
                for run in _runs(suit, ace_high):
                    melds.append(run << shift)
    ranks = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    while ranks:
        rank = ranks & -ranks
        ranks ^= rank
        held = hand & ACES * rank
        if held.bit_count() == 4:
            melds += [held ^ rank << shift for shift in (39, 26, 13, 0)]
        melds.append(held)
    return melds


@lru_cache(maxsize=1024)
def is_meld(cards: CardSet, ace_high: bool = False) -> bool:
    return cards in melds_in(cards, ace_high)


def in_order(meld: CardSet) -> tuple[Card, ...]:
    """A set in suit order, or a run from its low end. An ace beside a king is high."""
    cards = names(meld)
    return (*cards[1:], cards[0]) if meld & ACES and meld & KINGS else cards


@lru_cache(maxsize=4096)
def extensions(meld: tuple[Card, ...], ace_high: bool = False) -> CardSet:
    """The cards that may be laid off on a meld as it lies on the table."""
    first, last = meld[0][-2:], meld[-1][-2:]
    if first[0] == last[0]:
        return ACES << RANKS.index(first[0]) ^ card_set(faces(meld))
    below = 0 if first[0] == "A" else BIT[first] >> 1
    if last[0] == "K":
        return below | (BIT["A" + last[1]] if ace_high and first[0] != "A" else 0)
    if last[0] == "A":
        return 0 if first[0] == "2" else below
    return below | BIT[last] << 1


def extend(meld: tuple[Card, ...], card: Card, ace_high: bool = False) -> tuple[Card, ...]:
    """The meld with one of its extensions added. An ace that fits both ends goes high."""
    first, last, face = meld[0][-2:], meld[-1][-2:], card[-2:]
    if first[0] == last[0]:
        return tuple(sorted((*meld, card), key=itemgetter(-1)))  # Suit order is that of the alphabet.
    goes_high = ace_high and face[0] == "A" and last[0] == "K"
    return (card, *meld) if BIT[face] < BIT[first] and not goes_high else (*meld, card)
