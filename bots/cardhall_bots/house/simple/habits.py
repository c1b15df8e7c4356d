"""The rules of thumb that the simple bots of Rummy and Rummy 500 share."""

from collections.abc import Callable, Sequence

from cardhall.engine.cards import (
    ACES,
    ALL_CARDS,
    ANY_BIT,
    BIT,
    JOKER,
    PACK,
    SUIT_CARDS,
    CardSet,
    card_set,
    plus,
)
from cardhall.engine.games import View
from cardhall.engine.rummy.melding import melding_moves
from cardhall.engine.rummy.melds import cards_used

# The cards of the same rank, and those next door in the suit. A joker goes with any.
_NEIGHBOURS = {
    card: (ACES << index % 13 ^ BIT[card]) | (BIT[card] << 1 | BIT[card] >> 1) & SUIT_CARDS[card[1]]
    for index, card in enumerate(PACK)
} | {JOKER: ALL_CARDS}


def can_play_upcard(view: View, ace_high: bool) -> bool:
    """Whether the top discard could be melded or laid off at once."""
    shown = view.rummy or view.rummy_500
    assert shown and view.seat is not None
    card = shown.discards[-1]
    hand = plus(card_set(view.hand), ANY_BIT[card])
    return bool(melding_moves(shown.melds, view.seat, hand, ace_high, view.options, card))


def play_or_discard(legal: Sequence[str], hand: CardSet, value: Callable[[CardSet], int]) -> str:
    """The richest meld, or else a lay-off, or else the dearest of the cards with the fewest neighbours."""
    if melds := [move for move in legal if move.startswith("meld")]:
        return max(melds, key=lambda move: value(cards_used(move[5:].split(","))))
    for move in legal:
        if move.startswith("layoff"):
            return move
    return min(
        legal, key=lambda move: ((hand & _NEIGHBOURS[move[-2:]]).bit_count(), -value(ANY_BIT[move[-2:]]))
    )
