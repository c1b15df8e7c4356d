"""The value function of the three rummy games.

Most of what a card is worth depends on what is thrown next, and on who takes that. So it follows the likely
moves up to the next draw from the stock, and asks its network only there.
"""

import numpy as np

from cardhall.engine.cards import Card
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array, softmax
from cardhall_bots.luck.forecasts import by_network, certain
from cardhall_bots.luck.habits import Choices, Habits
from cardhall_bots.luck.rummies.features import features
from cardhall_bots.luck.rummies.tables import BIT as BIT
from cardhall_bots.luck.rummies.tables import Tables, loose
from cardhall_bots.luck.rummies.tables import row as row
from cardhall_bots.luck.rummies.turns import MOST_DISCARDS, Turns, discards, pickups, showings

_DISCARD = np.array([2, 0.3, 8, 8, 5, 5, 0.7, 2, 0.5, 6])
_PICKUP, _SHOW = np.array([3, 4, 0.5, 4, 3, 1, 2]), np.array([3, 4, 2, 2])
# How far players' habits lie from the usual ones, for each feature.
SPREADS = {
    "gin-rummy": {"pickup": _PICKUP, "show": np.array([5, 3, 0.7, 0.4, 1]), "discard": _DISCARD},
    "rummy": {"pickup": _PICKUP, "show": _SHOW, "discard": _DISCARD},
    "rummy-500": {"pickup": np.array([3, 4, 0.3, 3, 2, 4, 1]), "show": _SHOW, "discard": _DISCARD},
}
_LEAST_CHANCE = 0.1  # Of a line of play that is followed, unless it is the likeliest that is left.


def chance(before: State, move: str, after: State) -> tuple[list[int], tuple[Card, ...]] | None:
    """If the move turns a card up: the table without it, and all that it might have been, itself first."""
    return (row(before), before.table.stock) if move == "draw" else None


def choices(game: str, rows: Array, seats: Array, moves: list[str]) -> dict[str, Choices]:
    at, verbs = Tables.of(rows), np.array([move.split()[0] for move in moves])
    cards = np.array([[BIT.get(move.partition(" ")[2][:2], 0)] for move in moves])
    left, picks_up = loose(game, at.hands[:, 0]), np.isin(verbs, ["draw", "pass", "take", "dig"])
    must_draw = (verbs == "draw") & (np.roll(verbs, 1) == "pass")
    must_play = np.roll(verbs, 1) == "dig"

    pickup, show = pickups(game, at), showings(game, at, left)
    discard, thrown = discards(game, at, left, MOST_DISCARDS)
    depth = np.select([verbs == "take", verbs == "dig"], [1, 1 + (at.tops != cards).cumprod(1).sum(1)])
    made = {
        "pickup": (pickup, depth[:, None] == np.arange(pickup.allowed.shape[1]), picks_up & ~must_draw),
        "show": (show, (verbs != "discard")[:, None] == [False, True], ~picks_up & ~must_play),
        "discard": (discard, thrown == cards, verbs == "discard"),
    }
    return {
        kind: Choices(among, chosen & real[:, None], seats) for kind, (among, chosen, real) in made.items()
    }


def forecast(game: str, rows: Array, cards: Array, habits: Habits) -> Array:
    drawing, ended = Turns(game, habits, _likely).after(Tables.of(rows), cards)
    leads = np.concatenate([by_network(game, features(game, drawing, habits)), certain(game, ended.melded)])
    at, (_, players, bins) = Tables.joined([drawing, ended]), leads.shape
    places = (at.origin[:, None] * players + at.seats())[..., None] * bins + np.arange(bins)
    return np.bincount(places.ravel(), (leads * at.chance[:, None, None]).ravel()).reshape(-1, players, bins)


def _likely(likings: Array, so_far: Array) -> Array:
    odds = softmax(likings)
    odds *= (odds * so_far[:, None] >= _LEAST_CHANCE) | (np.arange(odds.shape[1]) == odds.argmax(1)[:, None])
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares
