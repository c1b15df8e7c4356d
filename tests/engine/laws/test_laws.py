import re
from collections import Counter
from itertools import cycle
from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from cardhall.serialization.codec import to_message
from tests.engine.laws import laws, soak
from tests.engine.playing import HOUSE_TABLES, TABLES, any_options, choose, play_out, steps
from tests.engine.references import second_reading

pytestmark = pytest.mark.quick


def games(game, players, purpose, count):
    """Each with its players' luck and keenness. It prints them, so a failure shows which game it came in."""
    for number, keenness in zip(range(count), cycle([0.9, 1, 0.5, 0])):
        seed = f"{purpose}/{game}/{players}/{number}"
        rng = Random(seed)
        options = any_options(game, players, rng)
        print(seed, options)
        yield cardhall.start(game, players=players, options=options, seed=seed), rng, keenness


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_laws_hold(game, players):
    for state, rng, keenness in games(game, players, "laws", 6):
        laws.check_game(state, rng, keenness, share=0.05 if "rummy" in game else 0.12)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_second_reading_of_the_rules_agrees_move_by_move(game, players):
    for state, rng, keenness in games(game, players, "reading", 16):
        check_against_the_second_reading(state, rng, keenness)


@pytest.mark.parametrize(("game", "players", "options"), HOUSE_TABLES)
def test_the_laws_and_the_second_reading_hold_under_house_rules(game, players, options):
    state = cardhall.start(
        game, players=players, options=options | {"max_rounds": 2, "max_turns": 50}, seed="house"
    )
    laws.check_game(state, Random(0), 0.9, share=0.02, stored_share=0.5)
    check_against_the_second_reading(state, Random(1), 0.5)


def check_against_the_second_reading(state, rng, keenness):
    def same_scores(scores):
        assert list(state.scores) == scores

    script = second_reading.whole_game(state.game, len(state.scores), state.options, state.seed, same_scores)
    moves = None
    with pytest.raises(StopIteration) as end:
        while legal := script.send(moves):
            assert {seat: set(cardhall.legal(state, seat)) for seat in state.acting_seats} == legal
            moves = {seat: choose(state, seat, rng, keenness) for seat in legal}
            for seat, move in moves.items():
                state = cardhall.apply(state, seat, move)
    assert end.value.value == (list(state.outcome.scores), list(state.outcome.places))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_game_with_the_usual_options_ends(game, players):
    assert play_out(cardhall.start(game, players=players, seed="end"), Random(0)).outcome.reason == "target"


@pytest.mark.parametrize("game", ["gin-rummy", "rummy", "rummy-500"])
def test_a_game_ends_though_nobody_ever_draws(game):
    state = cardhall.start(game, options={"max_rounds": 2}, seed="idle")
    while state.acting_seats:
        seat = state.acting_seats[0]
        move = next(move for move in cardhall.legal(state, seat) if move.startswith(("take", "discard")))
        state = cardhall.apply(state, seat, move)
    assert (state.step, state.outcome.reason) == (2 * 200 * 2, "max-rounds")


@pytest.mark.parametrize("game", GAMES)
def test_a_state_does_not_grow_with_the_game(game):
    state = cardhall.start(game, options={"target": 1_000_000, "max_rounds": 100}, seed="long")
    largest = Counter()
    for before, _, _, after in steps(state, Random(0)):
        if after.round > before.round:
            half = before.round > 50
            largest[half] = max(largest[half], to_message(before).ByteSize())
    assert 0 < largest[True] < 1.15 * largest[False]


def test_the_soak_runs(capsys):
    soak.main(["--moves", "200", "--seed", "short"])
    moves = dict(re.findall(r"^(\S+): ([\d,]+)", capsys.readouterr().out, re.MULTILINE))
    assert moves.keys() == GAMES.keys()
    assert all(int(count.replace(",", "")) >= 200 for count in moves.values())
