"""The rules in process: Gin Rummy against OpenSpiel and RLCard, and each other game against Gin."""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import Any

import pyspiel
import rlcard

import cardhall
from benchmarks.speed.measure import HEADER, compare, rate
from cardhall.engine.cards import PACK
from cardhall.engine.games import GAMES
from cardhall_bots import card_bits, deadwood

DECISIONS = 60_000
PEER_ROUNDS = 100
HANDS = 20_000
# One stream for all repeats, so that no repeat meets a deal or a hand that a cache has seen.
rng = Random(0)


def play(game: str, with_view: bool) -> int:
    """Random rounds, deals included, until there have been enough decisions."""
    decisions = 0
    while decisions < DECISIONS:
        state = cardhall.start(game, options={"max_rounds": 1}, seed=str(rng.random()))
        while state.acting_seats:
            seat = state.acting_seats[0]
            legal = cardhall.observe(state, seat).legal if with_view else cardhall.legal(state, seat)
            state = cardhall.apply(state, seat, rng.choice(legal))
            decisions += 1
    return decisions


def ours(game: str = "gin-rummy", with_view: bool = False) -> Callable[[], float]:
    return partial(rate, partial(play, game, with_view))


def play_open_spiel(states: Iterable[Any]) -> int:
    decisions = 0
    for state in states:
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            # Its cards are all equally likely, so this is also the quickest way to deal one.
            state.apply_action(rng.choice(state.legal_actions()))
    return decisions


def play_rlcard(env: Any) -> int:
    decisions = 0
    for _ in range(PEER_ROUNDS):
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            decisions += 1
    return decisions


def deadwood_rate(function: Callable[[Any], int], make_hand: Callable[[], object]) -> float:
    hands = [make_hand() for _ in range(HANDS)]
    return rate(lambda: len(list(map(function, hands))))


def compare_play() -> None:
    game = pyspiel.load_game("gin_rummy")

    def states() -> Iterable[Any]:
        return (game.new_initial_state() for _ in range(PEER_ROUNDS))

    compare("Gin Rummy", "OpenSpiel", ours(), lambda: rate(partial(play_open_spiel, states())))
    work = "Gin, not counting OpenSpiel's set-up"
    compare(work, "OpenSpiel", ours(), lambda: rate(partial(play_open_spiel, list(states()))))
    theirs = partial(rate, partial(play_rlcard, rlcard.make("gin-rummy", {"seed": 0})))
    compare("Gin with the mover's view", "RLCard", ours(with_view=True), theirs)


def compare_deadwood() -> None:
    """Each is given the hand in its own numbers."""
    min_deadwood = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10).min_deadwood
    theirs = partial(deadwood_rate, min_deadwood, lambda: rng.sample(range(52), 10))
    own = partial(deadwood_rate, deadwood, lambda: card_bits(rng.sample(PACK, 10)))
    compare("Deadwood of ten cards", "OpenSpiel", own, theirs, repeats=15)


def compare_games() -> None:
    for game in GAMES.values():
        if game.id != "gin-rummy":
            compare(game.name, "Gin", ours(game.id), ours())


def main() -> None:
    compare_play()
    compare_deadwood()
    compare_games()


if __name__ == "__main__":
    print(HEADER)
    main()
