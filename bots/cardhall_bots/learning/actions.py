"""The fixed list of a game's actions: every move that the engine can ever list as legal.

A trained policy knows an action by its number, so these lists must never change.
"""

from collections import Counter

from cardhall.engine.cards import JOKER, PACK, Card, card_set
from cardhall.engine.games import AnyGame
from cardhall.engine.moves import spell_twin
from cardhall.engine.options import Options
from cardhall.engine.rummy.melding import melding_moves


def list_actions(game: AnyGame, players: int, options: Options) -> tuple[str, ...]:
    """`env.actions` is the tuple of all moves, and an action is a place in it: `env.actions.index("draw")`.

    Every move that the engine can list as legal is there, in this order. Cards come in pack order.

    - `gin-rummy`: `discard` of each card, `draw`, `take`, `pass`, `big-gin`, and `knock` with each card.
    - `rummy`: `discard` of each card, `draw`, `take`, every `meld` sorted as text, and `layoff` of each card
      on meld 0, then on meld 1, and so on.
    - `rummy-500`: As in Rummy, with `pass` and the `dig` of each card after `take`.
    - `sipa`: `play` of each card.
    - `syncd`: `play` of each card, and then `bid` from 0 to the size of a hand.

    A second pack adds lay-offs on more melds, and digs for twins. Jokers add melds, digs and lay-offs of
    their own, so that Rummy 500 with two packs and four jokers has 4,877 actions. With jokers, `first_meld`
    adds many more.

    The engine accepts two kinds of move that it does not list, and the mask leaves them out too. A knock
    leaves the choice of melds to the engine, and a long meld with a joker is played as a short one and some
    lay-offs.
    """
    pack = game.pack(options)

    def with_each_card(verb: str) -> list[str]:
        return [f"{verb} {card}" for card in dict.fromkeys(pack)]

    match game.id:
        case "sipa":
            return tuple(with_each_card("play"))
        case "syncd":
            return (*with_each_card("play"), *(f"bid {bid}" for bid in range(game.hand_sizes[players] + 1)))
        case "gin-rummy":
            return (*with_each_card("discard"), "draw", "take", "pass", "big-gin", *with_each_card("knock"))
        case "rummy":
            melds = _melds(pack, options, ace_high=bool(options["ace_high"]), dug=())
            return (*with_each_card("discard"), "draw", "take", *melds, *_layoffs(pack))
        case _:
            melds = _melds(pack, options, ace_high=True, dug=tuple(dict.fromkeys(pack)))
            return (*with_each_card("discard"), "draw", "take", "pass", *_digs(pack), *melds, *_layoffs(pack))


def most_melds(pack: tuple[Card, ...]) -> int:
    return len(pack) // 3


def _digs(pack: tuple[Card, ...]) -> list[str]:
    return [f"dig {spell_twin(card, n + 1)}" for card, copies in Counter(pack).items() for n in range(copies)]


def _melds(pack: tuple[Card, ...], options: Options, ace_high: bool, dug: tuple[Card, ...]) -> list[str]:
    """Those that the engine would list for a hand of the whole pack.

    It lists only the shortest melds with a joker, and which those are depends on whether the meld is the
    seat's first, and on the card that it must play after a dig.
    """
    hand = card_set(pack)
    melds = set(melding_moves((), 0, hand, ace_high, {}))
    if JOKER in pack and options["first_meld"]:
        for card in None, *dug:
            melds.update(melding_moves((), 0, hand, ace_high, {"first_meld": options["first_meld"]}, card))
    return sorted(melds)


def _layoffs(pack: tuple[Card, ...]) -> list[str]:
    prefixes = ("", f"{JOKER}=") if JOKER in pack else ("",)
    numbers = range(most_melds(pack))
    return [f"layoff {prefix}{card} {number}" for prefix in prefixes for number in numbers for card in PACK]
