"""Many tables of a rummy game at once.

These are sketches: twins are one card, jokers and most house rules are unknown, and only the top of the
pile is in order. That makes a value less exact, and never biased.
"""

from typing import NamedTuple

import numpy as np

from cardhall.engine.cards import ACES, ALL_CARDS, ANY_BIT, ONE_JOKER, card_set
from cardhall.engine.games.rummy_500 import melded_points
from cardhall.engine.rummy.melding import openings
from cardhall.engine.rummy.melds import KINGS, cards_used
from cardhall.engine.state import State
from cardhall_bots.house.experts.gin_rummy.hands import (
    above,
    below,
    in_runs,
    in_sets,
    loose_cards,
    outs,
    points,
    same_rank,
)
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck.tricks import size

BIT = {card: bit % ONE_JOKER for card, bit in ANY_BIT.items()}
TOPS = 8
_QUEEN_TO_ACE = 1 | 3 << 11


class Tables(NamedTuple):
    origin: Array  # The row that this table grew from.
    chance: Array  # That it does.
    stock: Array
    pile: Array
    down: Array  # The cards in the melds on the table.
    opens: Array  # The cards that could be laid off on them.
    turn: Array
    turns: Array
    limit: Array  # Of a knock.
    tops: Array  # The pile's cards, from the top down.
    hands: Array  # These two begin with the seat whose turn it is.
    melded: Array

    @classmethod
    def of(cls, rows: Array) -> "Tables":
        hands, melded = np.hsplit(rows[:, 7 + TOPS :], 2)
        numbers = np.arange(len(rows)), np.ones(len(rows)), *rows.T[:7]
        return cls._make([*numbers, rows[:, 7 : 7 + TOPS], hands, melded])

    @classmethod
    def joined(cls, parts: list["Tables"]) -> "Tables":
        return cls._make(map(np.concatenate, zip(*parts)))

    def pick(self, which: Array) -> "Tables":
        return Tables._make([each[which] for each in self])

    def holding(self, hand: Array) -> "Tables":
        return self._replace(hands=np.column_stack([hand, self.hands[:, 1:]]))

    def passed_on(self) -> "Tables":
        players = self.hands.shape[1]
        order = [*range(1, players), 0]
        turn = (self.turn + 1) % players
        return self._replace(turn=turn, hands=self.hands[:, order], melded=self.melded[:, order])

    def seats(self) -> Array:
        """The seat that holds each of `hands`."""
        found: Array = (self.turn[:, None] + np.arange(self.hands.shape[1])) % self.hands.shape[1]
        return found


def row(state: State) -> list[int]:
    table, players = state.table, len(state.scores)
    melds, turn = getattr(table, "melds", ()), table.turn
    melded = melded_points(melds, players) if melds else (0,) * players
    down = cards_used([card for meld in melds for card in meld.cards])
    opens = openings(melds, state.game == "rummy-500")[0]
    tops = [BIT[card] for card in table.discards[: -TOPS - 1 : -1]]
    return [
        *(cards & ALL_CARDS for cards in (card_set(table.stock), card_set(table.discards), down, opens)),
        turn,
        table.turns_played,
        getattr(table, "knock_limit", 0),
        *(tops + [0] * TOPS)[:TOPS],
        *(hand & ALL_CARDS for hand in table.hands[turn:] + table.hands[:turn]),
        *melded[turn:],
        *melded[:turn],
    ]


def worth(game: str, cards: Array) -> Array:
    return points(cards) + 14 * size(cards & ACES) if game == "rummy-500" else points(cards)


def loose(game: str, hands: Array) -> Array:
    """The cards that are in no meld."""
    left = loose_cards(hands.ravel()).reshape(hands.shape)
    if game == "rummy-500":
        left ^= (left & left >> 11 & left >> 12 & ACES) * _QUEEN_TO_ACE
    return left


def wanted(game: str, hands: Array) -> Array:
    """The cards that would make a meld with two of the hand."""
    if game != "rummy-500":
        return outs(hands)
    ace, queen, king = hands & ACES, hands >> 11 & ACES, hands >> 12 & ACES
    found: Array = outs(hands) | (ace & queen | ace & king | queen & king) * _QUEEN_TO_ACE & ~hands
    return found


def ends(game: str, melded: Array) -> Array:
    """The cards that could be laid off on these melds."""
    runs = in_runs(melded)
    found: Array = above(runs) | below(runs) | same_rank(in_sets(melded))[2]
    if game == "rummy-500":
        found |= (runs & KINGS) >> 12
    left: Array = found & ~melded
    return left


def laid_off(cards: Array, opens: Array) -> Array:
    laid = cards & opens
    both: Array = laid | cards & (above(laid) | below(laid)) & ~same_rank(opens)[0]
    return both
