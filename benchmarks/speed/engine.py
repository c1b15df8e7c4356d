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


def play(game: str, players: int, with_view: bool, house_rules: dict[str, int]) -> int:
    """Random rounds, deals included, until there have been enough decisions."""
    decisions, options = 0, {"max_rounds": 1, **house_rules}
    while decisions < DECISIONS:
        state = cardhall.start(game, players=players, options=options, seed=str(rng.random()))
        while state.acting_seats:
            seat = state.acting_seats[0]
            legal = cardhall.observe(state, seat).legal if with_view else cardhall.legal(state, seat)
            state = cardhall.apply(state, seat, rng.choice(legal))
            decisions += 1
    return decisions


def ours(
    game: str = "gin-rummy", players: int = 2, with_view: bool = False, **house_rules: int
) -> Callable[[], float]:
    return partial(rate, partial(play, game, players, with_view, house_rules))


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

    work = "random Gin rounds, legal moves and apply, decisions a second"
    compare(work, "OpenSpiel from Python", ours(), lambda: rate(partial(play_open_spiel, states())))
    against = "OpenSpiel, not counting its set-up of each new state"
    compare("the same", against, ours(), lambda: rate(partial(play_open_spiel, list(states()))))
    theirs = partial(rate, partial(play_rlcard, rlcard.make("gin-rummy", {"seed": 0})))
    compare("the same, with the mover's view", "RLCard", ours(with_view=True), theirs)


def compare_deadwood() -> None:
    """Each is given the hand in its own numbers."""
    min_deadwood = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10).min_deadwood
    theirs = partial(deadwood_rate, min_deadwood, lambda: rng.sample(range(52), 10))
    own = partial(deadwood_rate, deadwood, lambda: card_bits(rng.sample(PACK, 10)))
    work = "exact deadwood of ten new cards, hands a second"
    compare(work, "OpenSpiel's `min_deadwood`", own, theirs, repeats=15)
    named = partial(deadwood_rate, deadwood, lambda: rng.sample(PACK, 10))
    compare("the same, but from the cards' names", "the same, from numbers", named, theirs, repeats=15)


def compare_games() -> None:
    for game in GAMES.values():
        if game.id != "gin-rummy":
            for players in sorted({min(game.hand_sizes), max(game.hand_sizes)}):
                work = f"random {game.name} rounds for {players}, decisions a second"
                compare(work, "Gin's", ours(game.id, players), ours())


def compare_house_rules() -> None:
    for game in "rummy", "rummy-500":
        for players in 2, 4:
            work = f"random {GAMES[game].name} for {players}, two packs and four jokers, decisions a second"
            wild = ours(game, players, False, packs=2, jokers=4)
            compare(work, "the usual game's", wild, ours(game, players))


def main() -> None:
    compare_play()
    compare_deadwood()
    compare_games()
    compare_house_rules()


if __name__ == "__main__":
    print(HEADER)
    main()
