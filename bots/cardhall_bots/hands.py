"""Melds and deadwood, from the names of cards or from their bits. They are for one pack with no jokers."""

from collections.abc import Iterable

from cardhall.engine.cards import ALL_CARDS, BIT, JOKER, Card, CardSet, card_set, names
from cardhall.engine.errors import InvalidState, quote
from cardhall.engine.rummy.deadwood import best_meldings
from cardhall.engine.rummy.deadwood import deadwood as least_deadwood
from cardhall.engine.rummy.melds import in_order, melds_in

# The exact search is made for hands, and takes minutes over a few more cards than this.
MAX_CARDS = 20


def card_bits(cards: Iterable[Card]) -> int:
    """The cards as one integer, which makes the other helpers quicker in a search: `deadwood(hand ^
    discard)`.

    Bit 0 is `AC` and bit 12 is `KC`, and then come diamonds, hearts and spades.
    """
    return _read(cards, len(BIT))


def deadwood(cards: Iterable[Card] | int) -> int:
    """The least value that the cards can leave outside melds.

    Aces are low and count 1, and court cards count 10. The search is exact, so more than 20 cards raise
    `ValueError`.
    """
    # A search calls this millions of times, so sound bits take the shortest way.
    if type(cards) is int and 0 <= cards <= ALL_CARDS and cards.bit_count() <= MAX_CARDS:
        return least_deadwood(cards)
    return least_deadwood(_read(cards, MAX_CARDS))


def best_melds(cards: Iterable[Card] | int) -> list[tuple[Card, ...]]:
    """Melds that share no card, and leave the least deadwood. It takes up to 20 cards."""
    return list(map(in_order, next(best_meldings(_read(cards, MAX_CARDS)))))


def melds(cards: Iterable[Card] | int, *, ace_high: bool = False) -> list[tuple[Card, ...]]:
    """Every set and run among the cards, overlapping ones too. `ace_high` also allows Q K A."""
    return list(map(in_order, melds_in(_read(cards, len(BIT)), ace_high)))


def _read(cards: Iterable[Card] | int, most: int) -> CardSet:
    if isinstance(cards, int):
        if not 0 <= cards <= ALL_CARDS:
            raise ValueError(f"cards have the bits 0 to 51, and {quote(cards)} has others")
        cards = names(cards)
    if isinstance(cards, str):
        raise ValueError(f"give a list of cards, like ['7H', 'TD'], not the text {quote(cards)}")
    listed = tuple(cards)
    try:
        found = card_set(listed)
    except (InvalidState, TypeError):
        found = None
    if found is None or found > ALL_CARDS:
        if JOKER in listed:
            raise ValueError(f"{JOKER} is a joker, which only cardhall.arrange takes")
        for card in listed:
            if not isinstance(card, str) or card not in BIT:
                raise ValueError(f"{quote(card)} is no card; write them like '7H' or 'TD'")
        raise ValueError(f"{max(listed, key=listed.count)} is there twice")
    if len(listed) > most:
        raise ValueError(f"at most {most} cards can be arranged, and there are {len(listed)}")
    return found
