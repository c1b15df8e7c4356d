"""Which cards of a round nobody has been shown, worked out from where they have lain.

The game's own idea of what a seat knows is never asked. With two packs a name does not say which card is
meant, so each hidden card is kept with its place.
"""

from collections import Counter, defaultdict
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.cards import Card, card_set, names
from cardhall.engine.games import GAMES
from cardhall.engine.games.places import cards_at, cards_in, set_fields
from cardhall.engine.state import State

Place = int | str  # A seat's hand, or a face-down field of the round.
# For each place, what takes the place of each copy of a card.
Swaps = dict[Place, dict[Card, list[Card]]]


class Hidden(NamedTuple):
    place: Place
    card: Card
    shuffle: int  # The step at which it went face down. Only cards of one shuffle could have changed places.


def hidden_cards(state: State, earlier: list[Hidden] | None = None) -> list[Hidden]:
    """`earlier` is this function's answer one move ago in the same round."""
    game, table = GAMES[state.game], state.table
    unexplained: dict[Place, Counter[Card]] = {
        at: Counter(names(hand)) for at, hand in enumerate(table.hands)
    }
    unexplained |= {field: Counter(cards_at(table, (field,))) for field in game.face_down}
    hidden, moved = [], []
    for each in earlier or ():
        if unexplained[each.place][each.card]:
            unexplained[each.place][each.card] -= 1
            hidden.append(each)
        else:
            moved.append(each)
    for each in moved:
        # If its twin is in another hand for all to know, then it is not plain which of them this is.
        places = [place for place, cards in unexplained.items() if cards[each.card]]
        if len(places) == 1 and each.card not in cards_at(table, game.face_up):
            unexplained[places[0]][each.card] -= 1
            hidden.append(each._replace(place=places[0]))
    for place, cards in unexplained.items():
        if earlier is None or isinstance(place, str):
            hidden += [Hidden(place, card, state.step) for card in cards.elements()]
    shown = cards_at(table, game.turned_up)
    return [
        each
        for each in hidden
        if each.card not in shown and not (isinstance(each.place, int) and _hands_are_shown(state))
    ]


def _hands_are_shown(state: State) -> bool:
    """A round's score may depend on the hands, unless nobody scores and no card is shown."""
    result = state.last_round
    return bool(state.outcome and result and any(seat.points or seat.cards for seat in result.seats))


def swaps(hidden: list[Hidden], viewer: int | None, rng: Random) -> Swaps:
    """Another way in which these cards might lie, for all that the viewer knows."""
    found: Swaps = defaultdict(lambda: defaultdict(list))
    for shuffle in sorted({each.shuffle for each in hidden}):
        group = [each for each in hidden if each.shuffle == shuffle and each.place != viewer]
        for each, other in zip(group, rng.sample(group, len(group))):
            found[each.place][each.card].append(other.card)
    return found


def disguise(state: State, swaps: Swaps, rng: Random) -> State:
    """The state with another seed, other deals to come, and the hidden cards changing places."""

    def at(place: Place, value: object) -> Any:
        return swapped(value, {card: [*others] for card, others in swaps[place].items()})

    hands = tuple(at(seat, hand) for seat, hand in enumerate(state.table.hands))
    piles = {field: at(field, getattr(state.table, field)) for field in GAMES[state.game].face_down}
    table = replace(state.table, hands=hands, **piles)
    return replace(state, seed=f"other {rng.random()}", deals=(), table=table)


def swapped(value: Any, swaps: dict[Card, list[Card]], numbers_are_cards: bool = True) -> Any:
    """It uses up `swaps`."""
    if isinstance(value, str):
        return swaps[value].pop() if swaps.get(value) else value
    if isinstance(value, int) and numbers_are_cards:
        return card_set([swapped(card, swaps) for card in cards_in(value)])
    if isinstance(value, tuple):
        return tuple(swapped(item, swaps, numbers_are_cards) for item in value)
    if isinstance(value, Struct):
        fields = set_fields(type(value))
        return replace(value, **{name: swapped(getattr(value, name), swaps, sets) for name, sets in fields})
    return value
