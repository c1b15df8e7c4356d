"""Sets of cards for trick games, many at once. Bits go by rank, so a higher bit is a higher card."""

import numpy as np

from cardhall.engine.cards import PACK, SUITS, CardSet, names
from cardhall.engine.games.tricks import STRENGTH
from cardhall_bots.house.experts.network import Array

BIT = {card: 1 << 4 * STRENGTH[card] + SUITS.index(card[1]) for card in PACK}
CLUBS = sum(BIT[card] for card in PACK if card[1] == "C")


def by_rank(cards: CardSet) -> int:
    return sum([BIT[card] for card in names(cards)])


def place(cards: Array) -> Array:
    """That of the highest bit, or -1 where there is no card."""
    found: Array = np.frexp(cards)[1].astype(np.int64) - 1
    return found


def highest(cards: Array) -> Array:
    found: Array = cards & 1 << np.maximum(place(cards), 0)
    return found


def lowest(cards: Array) -> Array:
    found: Array = cards & -cards
    return found


def suit_of(card: Array) -> Array:
    """All the cards of its suit."""
    found: Array = CLUBS << (place(card) & 3)
    return found


def higher(cards: Array, card: Array) -> Array:
    found: Array = cards & -(card << 1)
    return found


def first_of(*choices: Array) -> Array:
    """In each place, the first that has a card."""
    found = choices[-1]
    for choice in choices[-2::-1]:
        found = np.where(choice, choice, found)
    return found


def size(cards: Array) -> Array:
    found: Array = np.bitwise_count(cards).astype(np.int64)
    return found


def fixed_noise(*shape: int) -> Array:
    """Added to log odds, it makes the largest a fair draw. It is the same each time, with any numpy."""
    return np.random.RandomState(0).gumbel(size=shape)
