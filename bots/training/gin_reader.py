"""Teaches Gin's reader from the opponents' true hands, while the expert plays."""

from collections.abc import Sequence

import numpy as np
from learner import BATCH, Learner

from cardhall import Observation, State
from cardhall_bots.house.experts.gin_rummy.hands import loose_cards, points, without_highest
from cardhall_bots.house.experts.gin_rummy.plans import plans
from cardhall_bots.house.experts.gin_rummy.reading import Guesses, Reading
from cardhall_bots.house.experts.network import Array, sigmoid
from cardhall_bots.house.experts.plans import Plan

HIDDEN = 48, 24
VIEWS = 48  # That each lesson draws its cards from.


def truths(hands: Array, cards: Array) -> Array:
    """The right guesses for one card of each hand's opponent's view."""
    loose, after = loose_cards(hands), loose_cards(hands | cards)
    held = hands & cards != 0
    wanted = ~held & (after & cards == 0)
    left = points(without_highest(after))
    gain = ~held * (points(loose) - left).clip(0, 30) / 30
    guesses = Guesses(held, loose & cards != 0, wanted, wanted & (after == loose), wanted & (left == 0), gain)
    return np.array(guesses, np.float32).T


class GinPlanner:
    """Lists the plans of many seats, and gives the reader a lesson each time."""

    def __init__(self) -> None:
        self.rng = np.random.default_rng(0)
        self.reader: Learner | None = None

    def __call__(self, states: Sequence[State], observations: Sequence[Observation]) -> list[list[Plan]]:
        chosen = self.rng.permutation(len(states))[:VIEWS]
        clues = Reading([observations[each].view for each in chosen]).clues()
        hands = np.array([states[each].table.hands[1 - states[each].acting_seats[0]] for each in chosen])
        rows = self.rng.permutation(len(clues))[: 2 * BATCH]
        self.reader = self.reader or Learner(clues, (*HIDDEN, len(Guesses._fields)), decay=0.01)
        guessed = sigmoid(self.reader.forward(clues[rows]))
        self.reader.backward(guessed - truths(hands[rows // 52], 1 << rows % 52), rate=0.002)
        return plans(observations, self.reader.network())
