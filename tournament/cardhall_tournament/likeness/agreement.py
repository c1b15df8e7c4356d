"""How often each two bots chose alike, from rounds that they all played on the same cards.

Two bots' rounds are the same up to their first different decision, so n gauntlets tell of all n² pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A decision is obvious, and does not count, if at least this share of the other bots that met it chose alike.
_OBVIOUS_SHARE = 0.8
_FEWEST_OTHERS = 2  # With fewer, nobody can say that it was obvious.
_FLAGGED_AGREEMENT = 0.85
_FEWEST_DECISIONS = 40

Choices = Sequence[str]  # One bot's moves in one round, where it had more than one.


class Fork(NamedTuple):
    """A decision that some bots all met."""

    depth: int  # So many came before it in its round.
    bots: list[int]
    moves: list[str]

    def move_of(self, bot: int) -> str:
        return self.moves[self.bots.index(bot)]

    def counts(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each two of its bots: whether it counts, and whether they agreed.

        Their own moves have no say in the first, or every disagreement would count and few agreements.
        """
        _, chosen, tally = np.unique(self.moves, return_inverse=True, return_counts=True)
        one, others = np.eye(len(tally), dtype=int), len(self.bots) - 2
        most_alike = (tally - one[:, None] - one[None, :]).max(axis=2)
        counts = (most_alike < _OBVIOUS_SHARE * others) | (others < _FEWEST_OTHERS)
        return counts[np.ix_(chosen, chosen)], chosen[:, None] == chosen


def forks(round: Sequence[Choices]) -> Iterator[Fork]:
    """Of one round, from each bot's choices in it."""
    groups = [(0, [*range(len(round))])]
    while groups:
        depth, bots = groups.pop()
        if len(bots := [bot for bot in bots if depth < len(round[bot])]) > 1:
            yield (fork := Fork(depth, bots, [round[bot][depth] for bot in bots]))
            branches = defaultdict(list)
            for bot, move in zip(bots, fork.moves):
                branches[move].append(bot)
            groups += [(depth + 1, branch) for branch in branches.values()]


def tally(rounds: Sequence[Sequence[Choices]], bots: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each two bots, the decisions that count, and those of them in which they agreed."""
    decisions, agreed = np.zeros((2, bots, bots), np.int32)
    alone: Counter[tuple[tuple[int, ...], bool]] = Counter()  # numpy is slow for the many forks of two.
    for round in rounds:
        for fork in forks(round):
            if len(fork.bots) == 2:
                alone[tuple(fork.bots), fork.moves[0] == fork.moves[1]] += 1
            else:
                (counts, is_same), cells = fork.counts(), np.ix_(fork.bots, fork.bots)
                decisions[cells] += counts
                agreed[cells] += counts & is_same
    for ((a, b), is_same_move), count in alone.items():
        decisions[[a, b], [b, a]] += count
        agreed[[a, b], [b, a]] += count * is_same_move
    return decisions, agreed


def is_flagged(agreement: float, decisions: int) -> bool:
    return agreement >= _FLAGGED_AGREEMENT and decisions >= _FEWEST_DECISIONS
