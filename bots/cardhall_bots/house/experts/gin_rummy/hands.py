"""Questions about many hands at once. Each array holds sets of cards, as the engine's 52-bit integers."""

from typing import TypeVar

import numpy as np

from cardhall.engine.cards import ACES, ALL_CARDS, ONE_SUIT, PACK
from cardhall.engine.rummy.melds import KINGS, SUIT_POINTS, VALUE
from cardhall_bots.house.experts.network import Array

Cards = TypeVar("Cards", int, Array)

VALUES = np.array([VALUE[card] for card in PACK], np.float32)
_ACE_TO_JACK = ACES * (ONE_SUIT >> 2)  # Where three in a row can start.
_SUIT_POINTS = np.array(SUIT_POINTS)
_SUIT_SIZE = np.array([suit.bit_count() for suit in range(ONE_SUIT + 1)])
_TOP_RANK = np.array([ACES * (1 << ranks.bit_length() >> 1) for ranks in range(ONE_SUIT + 1)])


def _suits(cards: Cards) -> tuple[Cards, Cards, Cards, Cards]:
    return cards & ONE_SUIT, cards >> 13 & ONE_SUIT, cards >> 26 & ONE_SUIT, cards >> 39


def flags(cards: Array) -> Array:
    """Adds an axis, with a 1 or a 0 for each card of the pack."""
    return np.unpackbits(cards.astype("<i8")[..., None].view(np.uint8), axis=-1, count=52, bitorder="little")


def each_card(cards: Array) -> tuple[Array, Array]:
    """For every card in these sets: which set it is in, and its place in the pack."""
    return np.divmod(np.flatnonzero(flags(cards).view(bool)), 52)


def above(cards: Array) -> Array:
    return cards << 1 & ALL_CARDS & ~ACES


def below(cards: Array) -> Array:
    return cards >> 1 & ~KINGS


def same_rank(cards: Array) -> tuple[Array, Array, Array]:
    """The cards of whose rank these have at least one other, at least two others, and all three."""
    a, b, c = ((cards << 13 * turn | cards >> 52 - 13 * turn) & ALL_CARDS for turn in (1, 2, 3))
    return a | b | c, a & b | c & (a | b), a & b & c


def near(cards: Array) -> Array:
    return above(cards) | below(cards) | same_rank(cards)[0]


def in_runs(cards: Array) -> Array:
    starts = cards & cards >> 1 & cards >> 2 & _ACE_TO_JACK
    runs: Array = starts | starts << 1 | starts << 2
    return runs


def in_sets(cards: Array) -> Array:
    a, b, c, d = _suits(cards)
    sets: Array = cards & ACES * (a & b & (c | d) | c & d & (a | b))
    return sets


def outs(hands: Cards) -> Cards:
    """The cards that would make a meld with two cards of the hand."""
    touching, gapped = hands & hands >> 1, hands & hands >> 2
    runs = (touching & _ACE_TO_JACK) << 2 | touching >> 1 & _ACE_TO_JACK | (gapped & _ACE_TO_JACK) << 1
    a, b, c, d = _suits(hands)
    found: Cards = (runs | ACES * ((a | b) & (c | d) | a & b | c & d)) & ~hands
    return found


def points(cards: Array) -> Array:
    a, b, c, d = _suits(cards)
    total: Array = _SUIT_POINTS[a] + _SUIT_POINTS[b] + _SUIT_POINTS[c] + _SUIT_POINTS[d]
    return total


def how_many(cards: Array) -> Array:
    """Not numpy's `bitwise_count`, since a sandboxed bot may have its system's numpy 1."""
    a, b, c, d = _suits(cards)
    total: Array = _SUIT_SIZE[a] + _SUIT_SIZE[b] + _SUIT_SIZE[c] + _SUIT_SIZE[d]
    return total


def without_highest(cards: Array) -> Array:
    a, b, c, d = _suits(cards)
    highest = cards & _TOP_RANK[a | b | c | d]
    rest: Array = cards ^ highest & -highest
    return rest


def loose_cards(hands: Array) -> Array:
    """The cards that the best melds leave over."""
    return hands ^ _melded(hands, hands)


def _melded(for_runs: Array, for_sets: Array) -> Array:
    runs, sets = in_runs(for_runs), in_sets(for_sets)
    melded: Array = runs | sets
    shared: Array = runs & sets
    if len(torn := np.flatnonzero(shared)):
        # A card cannot serve in both a run and a set, so try it in each.
        runs, sets, card = runs[torn], sets[torn], shared[torn] & -shared[torn]
        both = _melded(np.concatenate([runs, runs ^ card]), np.concatenate([sets ^ card, sets]))
        ways, worths = both.reshape(2, -1), points(both).reshape(2, -1)
        melded[torn] = np.where(worths[0] >= worths[1], ways[0], ways[1])
    return melded
