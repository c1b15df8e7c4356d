"""A hand of one of the rummy games, laid out as its best melds and what they leave."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from itertools import combinations
from operator import itemgetter, or_

from cardhall.engine.cards import BIT, SUITS, Card, CardSet, card_set, names, read_card
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import InvalidHand, quote
from cardhall.engine.games import find_game
from cardhall.engine.games.rummy_500 import hand_value
from cardhall.engine.options import resolve
from cardhall.engine.rummy.melds import in_order, is_meld, melds_in, points
from cardhall.engine.state import Value

ACE_HIGH = {"gin-rummy": False, "rummy": False, "rummy-500": True}
MAX_CARDS = 39  # The most that a seat can come to hold: in Rummy 500, all but the other seat's 13.
# Rank by rank, so that the hands met in a search differ only in a few ranks, and are met again and again.
_ORDER = [BIT[rank + suit] for rank in "23456789TJQKA" for suit in SUITS]


class Discard(Value, frozen=True):
    card: Card
    deadwood: int


class Arrangement(Value, frozen=True):
    melds: tuple[Cards, ...]
    loose: tuple[Card, ...]
    deadwood: int
    discards: tuple[Discard, ...]


def arrange(game: str, cards: Sequence[Card], options: Mapping[str, object] | None = None) -> Arrangement:
    """The melds that leave the least deadwood, and the least that is left after each discard."""
    rules = find_game(game)
    resolve(rules.id, rules.options, options or {})  # None changes a meld, but a wrong one is a mistake.
    if rules.id not in ACE_HIGH:
        raise InvalidHand(f"{rules.id} has no melds; only {', '.join(ACE_HIGH)} have hands to arrange")
    hand = _read_hand(cards)
    best = _search(ACE_HIGH[rules.id])
    deadwood, melds = best(hand)
    return Arrangement(
        tuple(Cards(in_order(meld)) for meld in _joined(melds, ACE_HIGH[rules.id])),
        names(hand ^ sum(melds)),
        deadwood,
        tuple(Discard(card, best(hand ^ BIT[card])[0]) for card in names(hand)),
    )


def _read_hand(words: Sequence[str]) -> CardSet:
    if isinstance(words, str) or len(words) > MAX_CARDS:
        raise InvalidHand(f"a hand is a list of at most {MAX_CARDS} cards, like ['7H', 'TD']")
    cards: list[Card] = []
    for word in words:
        card = read_card(word) if isinstance(word, str) else None
        if card is None:
            raise InvalidHand(f"{quote(word)} is no card; write them like 7H or TD")
        if card in cards:
            raise InvalidHand(f"{card} is in the hand twice")
        cards.append(card)
    return card_set(cards)


def _search(ace_high: bool) -> Callable[[CardSet], tuple[int, tuple[CardSet, ...]]]:
    """A function that gives a hand's least deadwood and its melds, and remembers the hands that it meets.

    Gin's `deadwood` is quicker, but knows no high ace, and takes minutes over half the pack.
    """
    value = hand_value if ace_high else points

    @cache
    def best(hand: CardSet) -> tuple[int, tuple[CardSet, ...]]:
        melds = melds_in(hand, ace_high)
        usable = reduce(or_, melds, 0)
        if not usable:
            return value(hand), ()
        if usable != hand:
            left, chosen = best(usable)
            return left + value(hand ^ usable), chosen
        # The first card goes into one of its melds, or stays loose. A run of over five is two shorter ones.
        first = next(bit for bit in _ORDER if bit & hand)
        choices = []
        for meld in reversed(melds):
            if meld & first and meld.bit_count() <= 5:
                left, chosen = best(hand ^ meld)
                choices.append((left, (meld, *chosen)))
                if not left:
                    return choices[-1]
        left, chosen = best(hand ^ first)
        return min([*choices, (left + value(first), chosen)], key=itemgetter(0))

    return best


def _joined(melds: tuple[CardSet, ...], ace_high: bool) -> tuple[CardSet, ...]:
    """With runs that meet made one, as a player would hold them."""
    for one, other in combinations(melds, 2):
        if is_meld(one | other, ace_high):
            return _joined(
                tuple(one | other if meld == one else meld for meld in melds if meld != other), ace_high
            )
    return melds
