"""Fits a network by gradient descent."""

from itertools import pairwise

import numpy as np

from cardhall_bots.house.experts.network import Array, Layer, Network, softmax

BATCH = 512
# A choice between plans, and luck, turn mostly on a forecast's mean, so the loss adds that.
CARE_FOR_MEAN = 4


class Learner:
    """A network while it is fitted, by AdamW. It scales its inputs to a mean of 0 and a spread of 1."""

    def __init__(self, inputs: Array, sizes: tuple[int, ...], decay: float) -> None:
        rng = np.random.default_rng(0)
        self.mean, self.scale = inputs.mean(axis=0), inputs.std(axis=0)
        # An input that is rare in these first examples may be common later.
        self.scale = np.maximum(self.scale, np.abs(inputs - self.mean).max(axis=0) / 8)
        self.scale[self.scale == 0] = 1
        self.decay, self.steps = decay, 0
        self.parts: list[Array] = []  # The weights and the biases of each layer in turn.
        for before, after in pairwise((inputs.shape[1], *sizes)):
            weights = rng.normal(0, 0.5 / before**0.5, (before, after))
            self.parts += [weights.astype(np.float32), np.zeros(after, np.float32)]
        self.slopes = [np.zeros_like(part) for part in self.parts]
        self.squares = [np.zeros_like(part) for part in self.parts]
        # A running mean of the parts plays better than their latest values do.
        self.steady = [part.copy() for part in self.parts]

    def forward(self, inputs: Array) -> Array:
        """The outputs. It keeps what `backward` needs."""
        self.signals = [(inputs - self.mean) / self.scale]
        for weights, biases in zip(self.parts[:-2:2], self.parts[1::2]):
            self.signals.append(np.maximum(self.signals[-1] @ weights + biases, 0))
        outputs: Array = self.signals[-1] @ self.parts[-2] + self.parts[-1]
        return outputs

    def backward(self, errors: Array, rate: float) -> None:
        """One step, given the slope of the loss at each of the last `forward`'s outputs."""
        slopes: list[Array] = []
        errors = errors.astype(np.float32) / len(errors)
        for signals, weights in zip(self.signals[::-1], self.parts[-2::-2]):
            slopes = [signals.T @ errors, errors.sum(axis=0), *slopes]
            if signals is not self.signals[0]:
                errors = errors @ weights.T * (signals > 0)
        self.steps += 1
        for part, slope, mean, square, steady in zip(
            self.parts, slopes, self.slopes, self.squares, self.steady
        ):
            slope += 1e-12  # Keeps an idle unit's means out of the tiny numbers that processors are slow at.
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / self.steps) * (slope * slope - square)
            part -= rate * (mean / (np.sqrt(square) + 1e-8) + self.decay * part)
            steady += max(0.0007, 25 / (self.steps + 24)) * (part - steady)

    def fit_forecasts(self, inputs: Array, wanted: Array, leads: Array, rate: float) -> None:
        """One step towards the wanted chances of these leads, which are in units of their spread."""
        chances = softmax(self.forward(inputs))
        errors = chances - wanted
        of_mean = (errors @ leads)[:, None] * chances * (leads - (chances @ leads)[:, None])
        self.backward(errors + CARE_FOR_MEAN * of_mean, rate)

    def network(self) -> Network:
        """The steady parts, with the scaling of the inputs folded into the first layer."""
        first = self.steady[0] / self.scale[:, None]
        parts = [first, self.steady[1] - self.mean @ first, *self.steady[2:]]
        return [Layer(weights.copy(), biases.copy()) for weights, biases in zip(parts[::2], parts[1::2])]


def rounded(network: Network) -> Network:
    """With four significant digits, and no tiny numbers, for a short file."""
    shorten = np.vectorize(lambda number: round(float(f"{number:.4g}"), 7))
    return [Layer(shorten(weights), shorten(biases)) for weights, biases in network]
