"""The house rules that Rummy and Rummy 500 share, and the pack and the deal that follow from them."""

from functools import cache

from cardhall.engine.cards import JOKER, MOST_JOKERS, PACK, Card, CardSet, card_set
from cardhall.engine.errors import InvalidOptions
from cardhall.engine.options import Option, Options

MOST_PLAYERS = 8
_LEAST_STOCK = 10

OPTIONS = (
    Option("hand_size", 0, "cards dealt to each, from 3; 0 is the usual number", 0, 15, house_rule=True),
    Option("must_discard", False, "a player goes out only by a discard", house_rule=True),
    Option("first_meld", 0, "the least worth of a player's first meld in a round", 0, 50, house_rule=True),
    Option(
        "packs", 1, "packs in play; two seat up to eight", 1, 2, house_rule=True, max_players=MOST_PLAYERS
    ),
    Option("jokers", 0, "jokers added, up to two for each pack", 0, MOST_JOKERS, house_rule=True),
)


def pack(options: Options) -> tuple[Card, ...]:
    return PACK * options["packs"] + (JOKER,) * options["jokers"]


def whole_pack(options: Options) -> CardSet:
    return _as_set(pack(options))


_as_set = cache(card_set)


def has_twins(options: Options) -> bool:
    """Whether a card's name may fail to say which card it is."""
    return options["packs"] > 1 or options["jokers"] > 0


def hand_sizes(usual: dict[int, int], options: Options) -> dict[int, int]:
    """By the number of players, from those of the usual game."""
    packs, jokers, chosen = options["packs"], options["jokers"], options["hand_size"]
    if jokers > 2 * packs:
        raise InvalidOptions("the option jokers must be at most 2, unless packs is 2")
    if chosen in (1, 2):
        raise InvalidOptions("the option hand_size must be from 3 to 15, or 0 for the usual number")
    sizes = usual if packs == 1 else {2: usual[2]} | dict.fromkeys(range(3, MOST_PLAYERS + 1), 7)
    if not chosen:
        return sizes
    room = len(pack(options)) - 1 - _LEAST_STOCK  # One card starts the pile.
    return {players: chosen for players in sizes if players * chosen <= room}
