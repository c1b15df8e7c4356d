"""The tables that the tests of learning play at."""

from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.playing import steps

USUAL = [(game.id, players, {}) for game in GAMES.values() for players in game.hand_sizes]
UNUSUAL = [
    ("sipa", 2, {"aces": True}),
    ("gin-rummy", 2, {"oklahoma": True, "spades_double": True}),
    ("rummy", 3, {"ace_high": True, "jokers": 2, "hand_size": 13, "first_meld": 30}),
    ("rummy", 7, {"packs": 2, "must_discard": True}),
    ("rummy-500", 2, {"jokers": 2, "first_meld": 40}),
    ("rummy-500", 8, {"packs": 2, "jokers": 4}),
]
at_every_table = pytest.mark.parametrize(("game", "players", "options"), USUAL + UNUSUAL, ids=str)


def brief(options, game):
    return {"max_rounds": 2, **options} | ({"max_turns": 20} if "rummy" in game else {})


def states(game, players, options, seed="learning"):
    """Each state of a short game, the last included."""
    state = cardhall.start(game, players=players, options=brief(options, game), seed=seed)
    return [state, *(after for *_, after in steps(state, Random(seed)))]


def put_at(env, state):
    env.reset(seed=0)
    env._state = state
    return env
