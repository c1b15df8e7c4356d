"""Melds and deadwood, from the names of cards."""

from collections.abc import Collection, Iterable

from cardhall.engine.cards import BIT, Card, CardSet, card_set
from cardhall.engine.deadwood import best_meldings
from cardhall.engine.deadwood import deadwood as least_deadwood
from cardhall.engine.errors import InvalidState, quote
from cardhall.engine.melds import in_order, melds_in

# The exact search is made for hands, and takes minutes over a few more cards than this.
MAX_CARDS = 20
_bit_of = BIT.__getitem__


def deadwood(cards: Collection[Card]) -> int:
    """The least value that the cards can leave outside melds. Aces are low and count 1."""
    # A search calls this millions of times, so a sound list of cards takes the shortest way.
    try:
        count = len(cards)
        hand = sum(map(_bit_of, cards))
        if hand.bit_count() == count <= MAX_CARDS:
            return least_deadwood(hand)
    except (KeyError, TypeError):
        pass
    return least_deadwood(_read(cards, MAX_CARDS))


def best_melds(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """Melds that share no card, and leave the least deadwood."""
    return list(map(in_order, next(best_meldings(_read(cards, MAX_CARDS)))))


def melds(cards: Iterable[Card], *, ace_high: bool = False) -> list[tuple[Card, ...]]:
    """Every set and run among the cards, overlapping ones too. `ace_high` also allows Q K A."""
    return list(map(in_order, melds_in(_read(cards, len(BIT)), ace_high)))


def _read(cards: Iterable[Card], most: int) -> CardSet:
    if isinstance(cards, str):
        raise ValueError(f"give a list of cards, like ['7H', 'TD'], not the text {quote(cards)}")
    listed = tuple(cards)
    try:
        found = card_set(listed)
    except (InvalidState, TypeError):
        for card in listed:
            if not isinstance(card, str) or card not in BIT:
                raise ValueError(f"{quote(card)} is no card; write them like '7H' or 'TD'") from None
        raise ValueError(f"{max(listed, key=listed.count)} is there twice") from None
    if len(listed) > most:
        raise ValueError(f"at most {most} cards can be arranged, and there are {len(listed)}")
    return found
