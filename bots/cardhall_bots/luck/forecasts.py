"""A forecast is the chance of each of a game's `leads` at the end of the round, as [row, seat, lead]."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from cardhall.engine.games import GAMES
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.network import Array, run, softmax
from cardhall_bots.house.experts.stakes import SCORING

FOLDER = Path(__file__).with_name("fitted")


def certain(game: str, points: Array) -> Array:
    """From each seat's points, on the last axis. A lead between two counts partly as both."""
    bins, players = SCORING[game].leads, points.shape[-1]
    leads = points - (points.sum(axis=-1, keepdims=True) - points) / (players - 1)
    places = np.interp(leads, bins, np.arange(len(bins))).astype(np.float32)
    forecast: Array = np.maximum(1 - np.abs(places[..., None] - np.arange(len(bins), dtype=np.float32)), 0)
    return forecast


def inputs(game: str, own: Array) -> Array:
    """From each seat's own features, as [row, seat, feature], those and the other seats'."""
    others = np.stack([np.roll(own, -step, axis=1) for step in range(1, own.shape[1])])
    extremes = [others.min(axis=0), others.max(axis=0)] if max(GAMES[game].hand_sizes) > 2 else []
    return np.concatenate([own, others.mean(axis=0), *extremes], axis=2)


def by_network(game: str, own: Array) -> Array:
    seen, layers = inputs(game, own), _network(game)
    outputs = run(layers, seen.reshape(-1, seen.shape[2]))
    return softmax(outputs).reshape(*own.shape[:2], outputs.shape[1])


@cache
def usual_habits(game: str) -> dict[str, Array]:
    stored = msgspec.json.decode((FOLDER / "habits.json").read_bytes())
    return {kind: np.array(weights) for kind, weights in stored[game].items()}


@cache
def _network(game: str) -> network.Network:
    layers = network.read(FOLDER / f"{game}.json")
    return [network.Layer(*(part.astype(np.float32) for part in layer)) for layer in layers]
