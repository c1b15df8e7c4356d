"""The melds that a hand can make with the help of its jokers.

There may be thousands, so only the short ones are listed. Each of the others is a short meld and some
lay-offs.
"""

from functools import lru_cache
from itertools import combinations

from cardhall.engine.cards import ALL_CARDS, BIT, JOKER, Card, CardSet, jokers_in, names
from cardhall.engine.rummy.melds import AS_JOKER, in_order, melds_in, values

Laid = tuple[Card, ...]  # A meld as it lies on the table.


def short_melds(hand: CardSet, ace_high: bool, least: int = 0, using: Card | None = None) -> list[Laid]:
    """The melds, with jokers or without, that meet these demands and would not with a card less.

    A meld must be worth `least`, and play a card of the name `using`, if that is given.
    """
    jokers, lacked = jokers_in(hand), ALL_CARDS & ~hand
    found: list[Laid] = []
    for meld in _candidates(ace_high, least, using):
        missing = meld & lacked
        if missing.bit_count() <= jokers and missing != meld:
            found += _ways(meld, missing, jokers, ace_high, least, using)
    return found


@lru_cache(maxsize=512)
def _candidates(ace_high: bool, least: int, using: Card | None) -> list[CardSet]:
    """The faces that a short meld can have. No joker lowers a meld's worth, so most are too long."""

    def may_be_short(meld: Laid) -> bool:
        return len(meld) == 3 or any(sum(values(less, ace_high)) < least for less in _shortened(meld))

    wanted = BIT.get(using or JOKER, ALL_CARDS)
    return [meld for meld in melds_in(ALL_CARDS, ace_high) if meld & wanted and may_be_short(in_order(meld))]


@lru_cache(maxsize=8192)
def _ways(
    meld: CardSet, missing: CardSet, jokers: int, ace_high: bool, least: int, using: Card | None
) -> tuple[Laid, ...]:
    """The short melds with these faces. Jokers stand for the missing cards, and may stand for held ones."""

    def is_allowed(laid: Laid) -> bool:
        used = {card[:2] for card in laid}
        return used != {JOKER} and using in (None, *used) and sum(values(laid, ace_high)) >= least

    held = names(meld ^ missing)
    ways = [
        tuple(AS_JOKER[card] if card in kept or card not in held else card for card in in_order(meld))
        for spare in range(jokers - missing.bit_count() + 1)
        for kept in combinations(held, spare)
    ]
    return tuple(laid for laid in ways if is_allowed(laid) and not any(map(is_allowed, _shortened(laid))))


def _shortened(meld: Laid) -> list[Laid]:
    """The melds that have one card less."""
    if len(meld) == 3:
        return []
    is_set = meld[0][-2] == meld[1][-2]
    return list(combinations(meld, 3)) if is_set else [meld[1:], meld[:-1]]
