"""Plays SIPA with the network that train.py has saved beside this file."""

from pathlib import Path
from typing import Any

import numpy as np

from cardhall_bots import policy_bot, run

with np.load(Path(__file__).with_name("network.npz")) as saved:
    arrays = list(saved.values())
*HIDDEN, LAST = zip(arrays[::2], arrays[1::2])  # The weights and the biases of each layer.


def policy(array: Any, mask: Any) -> int:
    """The legal action that the network rates highest."""
    for weights, biases in HIDDEN:
        array = np.maximum(weights @ array + biases, 0)
    weights, biases = LAST
    return int(np.where(mask, weights @ array + biases, -np.inf).argmax())


if __name__ == "__main__":
    run(policy_bot(policy, "sipa"))
