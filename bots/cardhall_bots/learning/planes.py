"""Sets of cards and other numbers as the bytes of float32, which are joined to make an array.

A plane has a number for each card of the pack, in pack order. Most sets stay the same from one move to the
next, so joining planes that are cached is several times as fast as filling an array card by card.
"""

from array import array
from functools import cache, lru_cache

from cardhall.engine.cards import ALL_CARDS, ANY_BIT, ONE_SUIT, TWO_SUITS, Card, CardSet, card_set, jokers_in


@lru_cache(maxsize=4096)
def numbers(*values: float) -> bytes:
    return array("f", values).tobytes()


@cache
def one_of(size: int, chosen: int | None) -> bytes:
    return numbers(*[place == chosen for place in range(size)])


@cache
def _suit_planes(ranks: int) -> list[bytes]:
    """For each of the 8,192 ways to hold cards of a suit, a number for each of the ranks in the pack."""
    planes = [b""]
    for rank in range(13):
        ends = (numbers(0), numbers(1)) if ranks >> rank & 1 else (b"", b"")
        planes = [lower + end for end in ends for lower in planes]
    return planes


class Planes:
    def __init__(self, pack: tuple[Card, ...]) -> None:
        self._pack, self._size = card_set(pack), len(pack)
        self.places = {card: [at for at, each in enumerate(pack) if each == card] for card in pack}
        self._suit = _suit_planes(self._pack & ONE_SUIT)
        self.uncached = self._with_twins if self._pack > ALL_CARDS else self.of_one_pack
        self.of = lru_cache(maxsize=64)(self.uncached)
        self.of_pile = lru_cache(maxsize=128)(self._of_pile)
        self.of_card: dict[Card | None, bytes] = {card: self.of(ANY_BIT[card]) for card in pack}
        self.of_card[None] = self.of(0)

    def of_one_pack(self, cards: CardSet) -> bytes:
        """With no place for twins or jokers."""
        suit, low, high = self._suit, cards & TWO_SUITS, cards >> 26 & TWO_SUITS
        return b"".join((suit[low & ONE_SUIT], suit[low >> 13], suit[high & ONE_SUIT], suit[high >> 13]))

    def _with_twins(self, cards: CardSet) -> bytes:
        twins = self.of_one_pack(cards >> 52) if self._pack >> 52 & 1 else b""
        jokers = numbers(*[joker < jokers_in(cards) for joker in range(jokers_in(self._pack))])
        return self.of_one_pack(cards) + twins + jokers

    def _of_pile(self, pile: tuple[Card, ...]) -> "array[float]":
        """Two planes: its cards, and the height of each. It is mostly a pile in the cache with one more."""
        if not pile:
            return array("f", self.of(0) * 2)
        planes = self.of_pile(pile[:-1])[:]
        for place in self.places[pile[-1]]:
            if not planes[place]:
                planes[place], planes[self._size + place] = 1.0, len(pile) / self._size
                break
        return planes
