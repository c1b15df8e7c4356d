"""What the experts of Sync'd, Rummy and Rummy 500 share: plans, and the network that judges them.

A bot describes where each plan leads in a few dozen whole numbers, its features. A network with one
hidden layer, fitted by bots/training/self_play.py, turns those into points.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import fsum
from operator import sub
from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 1
UNIT = 1 << 16  # The hidden layer's weights are stored as whole multiples of 1 / UNIT.

Judge = Callable[[Sequence[int]], float]


class Plan(NamedTuple):
    worth: float  # The lead over the other seats' average that the round should end with.
    moves: tuple[str, ...]
    features: Sequence[int] = ()  # None are needed if the plan ends the round.
    banked: float = 0  # The part of `worth` that is counted, not judged.


def best(plans: Sequence[Plan]) -> Plan:
    return max(plans, key=lambda plan: plan.worth)


def network(
    weights: Sequence[Sequence[int]], biases: Sequence[int], outputs: Sequence[float], offset: float
) -> Judge:
    """The network with a row of `weights` for each feature, and a bias and an output for each hidden unit."""
    matrix = [list(map(float, row)) for row in weights]

    @lru_cache(maxsize=8192)
    def scaled_row(index: int, factor: int) -> list[float]:
        return [factor * weight for weight in matrix[index]]

    # A plan differs from the one before it in a few features, so the hidden layer's sums are updated and not
    # made afresh. They are whole numbers, which floats add exactly, so the order of the plans cannot matter.
    last: tuple[Sequence[int], list[float]] = [0] * len(weights), list(map(float, biases))

    def judge(features: Sequence[int]) -> float:
        nonlocal last
        before, hidden = last
        changes = enumerate(map(sub, features, before))
        if rows := [scaled_row(index, change) for index, change in changes if change]:
            hidden = list(map(sum, zip(*rows), hidden))
            last = features, hidden
        return offset + fsum([total * output for total, output in zip(hidden, outputs) if total > 0.0]) / UNIT

    return judge


def network_file(game: str) -> Path:
    return Path(__file__).parent / game.replace("-", "_") / "network.json"


@cache
def stored_network(game: str) -> Judge:
    stored = json.loads(network_file(game).read_text(encoding="utf-8"))
    assert stored["version"] == FORMAT_VERSION
    return network(stored["weights"], stored["biases"], stored["outputs"], stored["offset"])
