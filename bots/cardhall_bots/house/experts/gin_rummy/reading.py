"""Reads the opponent's hand from what they took, declined and threw.

One small network, the reader, looks at each card of the pack in turn, with the cards around it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardhall.engine.cards import ALL_CARDS, BIT, card_set
from cardhall.engine.games import View
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import VALUE
from cardhall.engine.state import RoundResult
from cardhall_bots.house.experts.gin_rummy.hands import (
    VALUES,
    above,
    below,
    flags,
    in_runs,
    in_sets,
    outs,
    same_rank,
)
from cardhall_bots.house.experts.network import Array, Network, run, sigmoid

READER = "gin-rummy-reader"


class Guesses(NamedTuple):
    """The reader's outputs. Each has a row for each view, and a column for each card."""

    held: Array  # The chance that the opponent has the card,
    spare: Array  # and that it is loose in their hand.
    wanted: Array  # The chance that it would join a meld if they got it,
    fits: Array  # that the meld is one that they have already,
    gin: Array  # and that it would give them gin.
    gain: Array  # The deadwood that it would save them, as a share of 30.


@lru_cache(maxsize=1024)
def _last_round(result: RoundResult | None, opponent: int) -> tuple[float, ...]:
    """What the last round showed of the opponent's habits: do they knock when they can, or wait for gin?"""
    if not result or result.ended_by is None:
        return 0, 0, 0, 0, 0
    left = deadwood(card_set(result.seats[opponent].cards))
    if result.ended_by == opponent:
        return left > 0, left, left == 0, 0, 0
    return 0, 0, 0, left <= 10, min(left, 30)


def _noted(view: View) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """Sets of cards, and numbers. A seat that may take the upcard notes the same as once it has taken it."""
    shown, seat = view.gin_rummy, view.seat
    assert shown is not None and seat is not None
    other = 1 - seat
    pile = (*shown.discards, shown.taken) if shown.taken else shown.discards
    upcard = BIT[pile[-1]] if shown.taken or shown.phase != "discard" else 0
    threw = card_set(shown.discarded[other].cards)
    latest = [card for card in pile if BIT[card] & threw][-3:]
    values = [VALUE[card] for card in latest] or [10]
    cards = (
        card_set(view.hand) | upcard,
        card_set(pile),
        card_set(shown.known[other].cards),
        card_set(shown.known[seat].cards) & ~upcard,
        threw,
        card_set(latest),
        card_set(latest[-1:]),
        card_set(shown.declined[other].cards),
        card_set(shown.discarded[seat].cards),
    )
    won = view.rounds_won
    numbers = (
        values[-1],
        max(values),
        min([VALUE[card] for card in shown.discarded[other].cards], default=10),
        sum(values) / len(values),
        shown.stock_size,
        1 / (1 + shown.turns_played / 4),
        len(shown.known[other].cards),
        shown.knock_limit,
        min((view.scores[other] + 20) / (won[other] + 1), 60),
        (won[other] + 2) / (won[other] + won[seat] + 4),
        *_last_round(view.last_round, other),
    )
    return cards, numbers


class Reading:
    """What the seats of some views can tell of the cards. Each array has a row for each view."""

    def __init__(self, views: Sequence[View]) -> None:
        cards, numbers = zip(*map(_noted, views))
        (
            self.mine,  # With the upcard, while that may be taken.
            pile,
            self.known,
            self.exposed,  # My cards that the opponent saw me take.
            self.threw,
            self.latest,
            self.last,
            self.declined,
            self.gave,  # All that I threw.
        ) = np.array(cards, np.int64).T
        self.unseen = ALL_CARDS & ~(self.mine | self.known | pile)
        self.numbers = np.array(numbers, np.float32)

    def clues(self) -> Array:
        """The reader's inputs: a row for each card of each view."""
        known, unseen = self.known, self.unseen
        possible = known | unseen
        for_run, for_set = known & ~in_sets(possible), known & ~in_runs(possible)
        kinds = np.stack([unseen, known, self.threw, self.declined, self.latest, self.last, for_run, for_set])
        up, down, (one, two, three) = above(kinds), below(kinds), same_rank(kinds)
        over, under = above(possible), below(possible)
        runs = over & under, over & above(over), under & below(under)
        marks = [
            *(self.mine, unseen, known, outs(known), same_rank(possible)[1], *runs),
            *(runs[0] & (up[1] | down[1]), runs[1] & up[1] | runs[2] & down[1]),
            *up[:4],
            *down[:4],
            *(up | down)[4:],
            *(above(up) | below(down)),
            *one,
            *two[:3],
            three[0],
            *(above(one) | below(one))[1:3],
        ]
        numbers, rank = self.numbers.T[:, :, None], np.arange(52) % 13
        heights = [VALUES, rank == 0, rank == 12, (rank == 1) | (rank == 11), VALUES == 10]
        heights += [np.maximum(VALUES - thrown, 0) for thrown in numbers[:3]]
        clues = np.empty((len(marks) + len(heights) + len(numbers), len(known), 52), np.float32)
        clues[: len(marks)] = flags(np.stack(marks))
        for row, height in enumerate(heights, len(marks)):
            clues[row] = height
        clues[-len(numbers) :] = numbers
        return clues.reshape(len(clues), -1).T

    def guesses(self, reader: Network) -> Guesses:
        chances = sigmoid(run(reader, self.clues()))
        return Guesses(*np.ascontiguousarray(chances.T).reshape(len(Guesses._fields), -1, 52))
