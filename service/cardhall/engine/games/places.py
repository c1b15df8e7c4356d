"""Finds the cards of any game's round, in the fields that its `Game` names."""

import re
from functools import cache
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import fields

from cardhall.engine.cards import Card, CardSet, names
from cardhall.engine.game import Game

_CARD = re.compile("[A2-9TJQK][CDHS]|XX(=..)?")  # A joker in a meld says what it stands for.


def cards_at(round: Struct, places: tuple[str, ...]) -> list[Card]:
    return [card for place in places for card in cards_in(getattr(round, place))]


def all_cards(game: Game[Any, Any], round: Struct) -> list[Card]:
    return cards_at(round, ("hands", *game.face_up, *game.face_down))


def cards_in(value: object, numbers_are_cards: bool = True) -> list[Card]:
    """At any depth. A number is a CardSet, except in a field of a Value that is declared otherwise."""
    if isinstance(value, str):
        return [value[:2]] if _CARD.fullmatch(value) else []
    if isinstance(value, int):
        return list(names(value)) if numbers_are_cards else []
    if isinstance(value, tuple):
        return [card for item in value for card in cards_in(item, numbers_are_cards)]
    if isinstance(value, Struct):
        return [
            card for name, sets in set_fields(type(value)) for card in cards_in(getattr(value, name), sets)
        ]
    return []


@cache
def set_fields(kind: type[Struct]) -> list[tuple[str, bool]]:
    """Each field's name, and whether its numbers are sets of cards."""
    return [(each.name, _has_sets(each.type)) for each in fields(kind)]


def _has_sets(hint: Any) -> bool:
    return hint == CardSet or any(map(_has_sets, get_args(hint)))
