"""How each seat tends to choose, as learned from its moves in a game's earlier rounds.

A habit is a weight for each feature of an option, and the odds of an option go by their weighted sum.
"""

from typing import NamedTuple

import numpy as np

from cardhall_bots.house.experts.network import Array, softmax

Habits = dict[str, Array]  # For each kind of choice, as [row, seat, feature].

_STEPS = 4  # Each round's fit starts from the last one's, so few are needed.
_SHARES = 0.4 ** np.arange(6)  # Of a step of Newton's method, which overshoots when a seat has surprised it.


class Options(NamedTuple):
    features: Array  # As [choice, option, feature].
    allowed: Array  # As [choice, option].


class Choices(NamedTuple):
    """Choices of one kind that were really made."""

    options: Options
    chosen: Array  # As [choice, option]. A choice is left out if what was chosen is not among its options.
    seats: Array


def options(features: list[Array | float], allowed: Array) -> Options:
    stacked = np.empty((len(features), *allowed.shape), np.float32)
    for place, feature in enumerate(features):
        stacked[place] = feature
    return Options(stacked.transpose(1, 2, 0), allowed)


def one_by_one(cards: Array, most: int) -> Array:
    """Adds an axis, with each card of the set by itself, from the lowest bit up, and then zeros."""
    found = np.empty((*cards.shape, most), np.int64)
    for place in range(most):
        found[..., place] = cards & -cards
        cards = cards & cards - 1
    return found


def likings(among: Options, weights: Array) -> Array:
    """The log odds of each option, with a row of weights for each choice."""
    return np.where(among.allowed, np.einsum("cof,cf->co", among.features, weights), -1e9)


def learn(made: list[Choices], usual: Array, spreads: Array, weights: Array) -> Array:
    """The likeliest weights, as [seat, feature], if players' weights lie so far from the usual ones."""
    features, allowed, chosen, seats = map(
        np.concatenate, zip(*((*each.options, each.chosen, each.seats) for each in made))
    )
    telling = (chosen & allowed).any(axis=1) & (allowed.sum(axis=1) > 1)
    among, chosen, seats = Options(features[telling], allowed[telling]), chosen[telling], seats[telling]
    own = seats == np.arange(len(weights))[:, None]
    for _ in range(_STEPS):
        odds = softmax(likings(among, weights[seats]))
        apart = (among.features - odds[:, None] @ among.features) * spreads
        slope = own @ (chosen[:, None] @ apart)[:, 0] - (weights - usual) / spreads
        bend = np.tensordot(own, (apart * odds[..., None]).swapaxes(1, 2) @ apart, 1) + np.eye(len(usual))
        step = np.linalg.solve(bend, slope[..., None])[..., 0] * spreads
        tried = weights[..., None] + step[..., None] * _SHARES
        liked = np.where(among.allowed[..., None], among.features @ tried[seats], -1e9)
        liked -= liked.max(axis=1, keepdims=True)
        surprise = np.log(np.exp(liked).sum(axis=1)) - (chosen[:, None] @ liked)[:, 0]
        loss = own @ surprise + (((tried - usual[:, None]) / spreads[:, None]) ** 2).sum(axis=1) / 2
        weights = tried[np.arange(len(tried)), :, loss.argmin(axis=1)]
    return weights
