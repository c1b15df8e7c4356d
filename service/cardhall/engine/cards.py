"""Cards. One card is its name, such as "7H"; a set of cards is an integer with a bit for each.

A set may hold two packs and four jokers. The first 52 bits say which cards it has, the next 52 which of
those it has twice, and a row of bits above them counts its jokers. So equal sets are equal integers, and
`&` gives what two sets share. To add or remove cards where there may be twins, use `plus` and `minus`.
"""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Annotated, TypeVar

from cardhall.engine.errors import InvalidState

T = TypeVar("T")

Card = str
"""A card is its name, such as `"7H"` or `"TD"`."""
# The mark tells the protobuf codec to send this integer as a list of names.
CardSet = Annotated[int, "cards"]
"""A set of cards is an integer with a bit for each, in pack order. In JSON it is a list of names."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
"""The 52 cards in pack order: clubs, diamonds, hearts and spades, each from ace to king."""

# Bits are in pack order, 13 to a suit, so a run is a row of bits.
BIT = {card: 1 << index for index, card in enumerate(PACK)}
ALL_CARDS = (1 << 52) - 1
ONE_SUIT = (1 << 13) - 1
TWO_SUITS = (1 << 26) - 1
SUIT_CARDS = {suit: ONE_SUIT << 13 * index for index, suit in enumerate(SUITS)}
ACES = sum(BIT["A" + suit] for suit in SUITS)

JOKER = "XX"
ONE_JOKER = 1 << 104  # A set has a joker if it is at least this.
MOST_JOKERS = 4
ANY_BIT = {**BIT, JOKER: ONE_JOKER}
DISTINCT = ALL_CARDS | ONE_JOKER  # Leaves one of each name.
_bit_of = ANY_BIT.__getitem__


def jokers_in(cards: CardSet) -> int:
    return (cards >> 104).bit_count()


def plus(cards: CardSet, more: CardSet) -> CardSet:
    """Both sets together. A third twin or a fifth joker is lost."""
    if not cards & more:
        return cards | more
    jokers = min(jokers_in(cards) + jokers_in(more), MOST_JOKERS)
    return cards | more | (cards & more & ALL_CARDS) << 52 | (1 << jokers) - 1 << 104


def minus(cards: CardSet, gone: CardSet) -> CardSet:
    """The set without those of `gone` that it has."""
    if cards <= ALL_CARDS:
        return cards & ~gone
    twins = cards >> 52 & ALL_CARDS
    once = cards & ALL_CARDS & ~gone | twins & ~(gone >> 52)
    return once | (twins & ~gone) << 52 | cards >> 104 + jokers_in(gone) << 104


def card_set(cards: Sequence[Card]) -> CardSet:
    """The cards as a `CardSet`."""
    try:
        found = sum(map(_bit_of, cards))
    except KeyError:
        raise InvalidState("a list of cards holds something that is no card") from None
    if found.bit_count() != len(cards):  # Adding a bit twice carries, and so loses one.
        found = reduce(plus, map(_bit_of, cards))
        if found.bit_count() != len(cards):
            raise InvalidState("a list of cards holds a card too often")
    return found


def _suit_lists(prefix: str, suit: str) -> list[tuple[str, ...]]:
    """The list for each of the 8,192 ways to hold cards of the suit."""
    lists: list[tuple[str, ...]] = [()]
    for rank in RANKS:
        word = (prefix + rank + suit,)
        lists += [lower + word for lower in lists]
    return lists


@cache
def lister(prefix: str) -> Callable[[CardSet], tuple[str, ...]]:
    """A function that lists a set of cards in pack order, each after `prefix`, in four look-ups."""
    by_suit: list[list[tuple[str, ...]]] = []

    def listed(cards: CardSet) -> tuple[str, ...]:
        if not by_suit:  # Made at first use, so that a process pays only for the games that it plays.
            by_suit[:] = [_suit_lists(prefix, suit) for suit in SUITS]
        if cards > ALL_CARDS:
            jokers = (prefix + JOKER,) * jokers_in(cards)
            return listed(cards & ALL_CARDS) + listed(cards >> 52 & ALL_CARDS) + jokers
        clubs, diamonds, hearts, spades = by_suit
        low, high = cards & TWO_SUITS, cards >> 26  # Python is quicker with integers of under 30 bits.
        return clubs[low & ONE_SUIT] + diamonds[low >> 13] + hearts[high & ONE_SUIT] + spades[high >> 13]

    return listed


names = lister("")
"""`names(cards)` gives the cards of a `CardSet` as a tuple of names, in pack order."""


def read_card(word: str) -> Card | None:
    """A card as people type it: in any case, with 10 for T."""
    card = word.strip().upper().replace("10", "T")
    return card if card in BIT and word.strip().isascii() else None


def read_card_or_joker(word: str) -> Card | None:
    return JOKER if word.strip().upper() == JOKER else read_card(word)


def put(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """A copy of `values` with one of them replaced."""
    changed = list(values)
    changed[index] = value
    return tuple(changed)


def require_whole_pack(pack: CardSet, *places: CardSet) -> None:
    if reduce(plus, places) != pack or sum(map(int.bit_count, places)) != pack.bit_count():
        raise InvalidState("every card of the pack must be in exactly one place")
