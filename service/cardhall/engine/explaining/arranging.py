"""A hand of one of the rummy games, laid out as its best melds and what they leave."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import combinations
from operator import itemgetter, or_

from cardhall.engine.cards import (
    ALL_CARDS,
    ANY_BIT,
    BIT,
    DISTINCT,
    ONE_JOKER,
    SUITS,
    Card,
    CardSet,
    card_set,
    jokers_in,
    minus,
    names,
    put,
    read_card_or_joker,
)
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import InvalidHand, quote
from cardhall.engine.games import GAMES, find_game
from cardhall.engine.options import resolve
from cardhall.engine.rummy.melds import AS_JOKER, in_order, is_meld, melds_in, points, points_ace_high
from cardhall.engine.state import Value

MAX_CARDS = 39  # The most that a seat can hold in a usual game: in Rummy 500, all but the other seat's 13.
MAX_WILD_CARDS = 30  # Of a hand with a joker or twins, which can be melded in far more ways.
# Rank by rank, so that the hands met in a search differ only in a few ranks, and are met again and again.
_ORDER = [BIT[rank + suit] for rank in "23456789TJQKA" for suit in SUITS]

_Meld = tuple[CardSet, CardSet]  # Its faces, and those of them for which jokers stand.


class Discard(Value, frozen=True):
    card: Card
    deadwood: int


class Arrangement(Value, frozen=True):
    melds: tuple[Cards, ...]
    loose: tuple[Card, ...]
    deadwood: int
    discards: tuple[Discard, ...]


def arrange(game: str, cards: Sequence[Card], options: Mapping[str, object] | None = None) -> Arrangement:
    """The melds that leave the least deadwood, and the least that is left after each discard.

    It is for the rummy games, and takes up to 39 cards, or 30 with jokers or twins. Pass the game's options
    for such a hand. Any other game or hand is refused as `INVALID_HAND`.
    """
    rules = find_game(game)
    resolved = resolve(rules.id, rules.options, options or {})
    if not rules.is_ace_high:
        rummies = ", ".join(each.id for each in GAMES.values() if each.is_ace_high)
        raise InvalidHand(f"{rules.id} has no melds; only {rummies} have hands to arrange")
    rules.seating(resolved)  # It refuses options that do not go together.
    hand, ace_high = _read_hand(cards, rules.pack(resolved)), rules.is_ace_high(resolved)
    best = _search(ace_high)
    deadwood, melds = best(hand)
    return Arrangement(
        tuple(
            Cards(tuple(AS_JOKER[card] if BIT[card] & wild else card for card in in_order(meld)))
            for meld, wild in _joined(melds, ace_high)
        ),
        names(reduce(minus, map(_used, melds), hand)),
        deadwood,
        tuple(Discard(card, best(minus(hand, ANY_BIT[card]))[0]) for card in names(hand & DISTINCT)),
    )


def can_arrange(hand: CardSet) -> bool:
    return hand.bit_count() <= (MAX_CARDS if hand <= ALL_CARDS else MAX_WILD_CARDS)


def _read_hand(words: Sequence[str], pack: Sequence[Card]) -> CardSet:
    if isinstance(words, str) or len(words) > MAX_CARDS:
        raise InvalidHand(f"a hand is a list of at most {MAX_CARDS} cards, like ['7H', 'TD']")
    cards: list[Card] = []
    for word in words:
        card = read_card_or_joker(word) if isinstance(word, str) else None
        if card is None:
            raise InvalidHand(f"{quote(word)} is no card; write them like 7H or TD")
        cards.append(card)
        if cards.count(card) > pack.count(card):
            raise InvalidHand(f"{card} is in the hand more often than in the pack of these options")
    if not can_arrange(hand := card_set(cards)):
        raise InvalidHand(f"a hand with a joker or twins may have at most {MAX_WILD_CARDS} cards")
    return hand


def _used(meld: _Meld) -> CardSet:
    faces, wild = meld
    return faces ^ wild | ((1 << wild.bit_count()) - 1) * ONE_JOKER


@cache
def _melds_with(card: CardSet, ace_high: bool) -> list[CardSet]:
    """Those of up to five cards, as a longer run is two shorter ones."""
    return [meld for meld in melds_in(ALL_CARDS, ace_high)[::-1] if meld & card and meld.bit_count() <= 5]


def _ways_to_meld(card: CardSet, hand: CardSet, ace_high: bool) -> Iterator[_Meld]:
    jokers = jokers_in(hand)
    for meld in _melds_with(card, ace_high):
        missing = meld & ~hand
        if missing.bit_count() <= jokers:
            yield meld, missing
            # A full set cannot grow as a run can, so a joker may have to oust a cheaper card from it.
            if jokers and meld.bit_count() == 4 and not meld & meld >> 1:
                others = [BIT[each] for each in names(meld ^ missing ^ card)]
                for count in range(1, jokers - missing.bit_count() + 1):
                    yield from ((meld, missing + sum(ousted)) for ousted in combinations(others, count))


def _search(ace_high: bool) -> Callable[[CardSet], tuple[int, tuple[_Meld, ...]]]:
    """A function that gives a hand's least deadwood and its melds, and remembers the hands that it meets.

    Gin's `deadwood` is quicker, but knows no high ace or joker, and takes minutes over half the pack.
    """
    value = points_ace_high if ace_high else points

    @cache
    def best(hand: CardSet) -> tuple[int, tuple[_Meld, ...]]:
        usable = hand & ALL_CARDS if hand >= ONE_JOKER else reduce(or_, melds_in(hand, ace_high), 0)
        if not usable:
            return value(hand), ()
        if useless := hand & ALL_CARDS & ~usable:
            left, chosen = best(minus(hand, useless))
            return left + value(useless), chosen
        # The first card goes into one of its melds, or stays loose.
        first = next(bit for bit in _ORDER if bit & hand)
        choices = []
        for meld in _ways_to_meld(first, hand, ace_high):
            left, chosen = best(minus(hand, _used(meld)))
            choices.append((left, (meld, *chosen)))
            if not left:
                return choices[-1]
        left, chosen = best(minus(hand, first))
        return min([*choices, (left + value(first), chosen)], key=itemgetter(0))

    return best


def _joined(melds: tuple[_Meld, ...], ace_high: bool) -> tuple[_Meld, ...]:
    """With runs that meet made one, as a player would hold them."""
    for (at, one), (later, other) in combinations(enumerate(melds), 2):
        if not one[0] & other[0] and is_meld(one[0] | other[0], ace_high):
            joined = put(melds, at, (one[0] | other[0], one[1] | other[1]))
            return _joined(joined[:later] + joined[later + 1 :], ace_high)
    return melds
