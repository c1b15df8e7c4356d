"""How the experts store and run a network: dense layers, with a ReLU between each two.

bots/training/train.py writes the files.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 2
FOLDER = Path(__file__).with_name("networks")

Array = NDArray[Any]


class Layer(NamedTuple):
    weights: Array  # A row for each input.
    biases: Array


Network = list[Layer]


def run(network: Network, inputs: Array) -> Array:
    """A row of outputs for each row of inputs."""
    for weights, biases in network[:-1]:
        inputs = inputs @ weights
        inputs += biases
        np.maximum(inputs, 0, out=inputs)
    outputs: Array = inputs @ network[-1].weights + network[-1].biases
    return outputs


def softmax(outputs: Array) -> Array:
    """Chances that add up to 1 in each row."""
    odds = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    chances: Array = odds / odds.sum(axis=1, keepdims=True)
    return chances


def sigmoid(outputs: Array) -> Array:
    """A chance for each output."""
    chances: Array = 0.5 + 0.5 * np.tanh(outputs / 2)
    return chances


def write(network: Network, path: Path) -> None:
    layers = [{name: part.tolist() for name, part in layer._asdict().items()} for layer in network]
    path.write_bytes(msgspec.json.encode({"version": FORMAT_VERSION, "layers": layers}) + b"\n")


def read(path: Path) -> Network:
    """In double precision, so that processors which add in different orders still agree on a move."""
    stored = msgspec.json.decode(path.read_bytes())
    assert stored["version"] == FORMAT_VERSION
    return [Layer(np.array(layer["weights"]), np.array(layer["biases"])) for layer in stored["layers"]]


@cache
def stored(name: str) -> Network:
    return read(FOLDER / f"{name}.json")
