"""What a game in a package of its own is written with. The names in `__all__` are public."""

# It may import `engine`.

from cardhall.engine.cards import PACK, Card, CardSet, card_set, names, put
from cardhall.engine.errors import require
from cardhall.engine.game import Game
from cardhall.engine.games.tricks import deal_unseen
from cardhall.engine.moves import Move, Takes, reader
from cardhall.engine.options import Option, Options, usual_options
from cardhall.engine.state import Pile, Value, seat_result

__all__ = [
    "PACK",
    "Card",
    "CardSet",
    "Game",
    "Move",
    "Option",
    "Options",
    "Pile",
    "Takes",
    "Value",
    "card_set",
    "deal_unseen",
    "names",
    "put",
    "reader",
    "require",
    "seat_result",
    "usual_options",
]
