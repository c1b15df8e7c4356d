"""What the experts of Sync'd, Rummy and Rummy 500 share: plans, and the network that judges them.

A bot describes where each plan leads in a few dozen whole numbers, its features. A network with one
hidden layer, fitted by bots/training/self_play.py, turns those into points.
"""

import json
import struct
from collections.abc import Callable, Sequence
from functools import cache
from math import fsum
from operator import mul
from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 1
UNIT = 1 << 16  # The hidden layer's weights are stored as whole multiples of 1 / UNIT.
_ZERO = 1 << 31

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

    def side_by_side(numbers: Sequence[int]) -> int:
        return sum(number << 32 * unit for unit, number in enumerate(numbers))

    # With 32 bits of one long integer for each unit, one multiplication serves all the units.
    # Counting from _ZERO keeps a negative sum from borrowing from its neighbour.
    rows = [side_by_side(row) for row in weights]
    start = side_by_side([_ZERO + bias for bias in biases])
    layout = struct.Struct(f"<{len(biases)}I")

    def judge(features: Sequence[int]) -> float:
        sums = layout.unpack(sum(map(mul, features, rows), start).to_bytes(layout.size, "little"))
        active = [(total - _ZERO) * output for total, output in zip(sums, outputs) if total > _ZERO]
        return offset + fsum(active) / UNIT

    return judge


def network_file(game: str) -> Path:
    return Path(__file__).parent / game.replace("-", "_") / "network.json"


@cache
def stored_network(game: str) -> Judge:
    stored = json.loads(network_file(game).read_text(encoding="utf-8"))
    assert stored["version"] == FORMAT_VERSION
    return network(stored["weights"], stored["biases"], stored["outputs"], stored["offset"])
