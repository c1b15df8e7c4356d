"""Cards and hands in the form that the expert searches fastest.

A card is a number: four times its rank, from 0 for the seven, plus its suit.
A set of cards is a number with a bit for each.
"""

from collections.abc import Iterable
from functools import lru_cache

from cardhall.engine.cards import SUITS
from cardhall.engine.games.tricks import STRENGTH

Cards = int

SEVENS: Cards = 0b1111
SUIT = [0x11111111 << card % 4 for card in range(32)]  # For each card, all the cards of its suit.
ABOVE = [SUIT[card] & -2 << card for card in range(32)]  # For each card, those that beat it.


def number(name: str) -> int:
    return (STRENGTH[name] - STRENGTH["7C"]) * 4 + SUITS.index(name[1])


def card_set(names: Iterable[str]) -> Cards:
    return sum(1 << number(name) for name in names)


def whole_suits(suits: str) -> Cards:
    return sum(SUIT[SUITS.index(suit)] for suit in suits)


def lowest(cards: Cards) -> int:
    return (cards & -cards).bit_length() - 1


def highest(cards: Cards) -> int:
    return cards.bit_length() - 1


@lru_cache(maxsize=8192)
def listed(cards: Cards) -> tuple[int, ...]:
    """From the lowest up."""
    return (lowest(cards), *listed(cards & cards - 1)) if cards else ()


def playable(hand: Cards, led: int | None) -> Cards:
    return hand if led is None else hand & SUIT[led] or hand
