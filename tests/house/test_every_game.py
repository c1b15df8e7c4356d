"""What holds for every house bot."""

import json
import subprocess
import sys
from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from cardhall_bots.house import LEVELS, REVISIONS, assess, choose, revision
from tests.engine.playing import HOUSE_TABLES
from tests.house.games import TABLES, play
from tests.support import ENV, ROOT

pytestmark = pytest.mark.quick


def odd_options(game, rng):
    options = {
        option.name: rng.random() < 0.5 for option in GAMES[game].options if isinstance(option.default, bool)
    }
    extremes = {
        "max_turns": [1, 2, 7, 90],
        "reshuffles": [0, 1, 10],
        "knock_limit": [0, 4],
        "target": [1, 900],
    }
    for option in GAMES[game].options:
        if option.name in extremes:
            options[option.name] = rng.choice(extremes[option.name])
    return options | {"max_rounds": 2}


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_level_has_a_legal_move_wherever_careless_play_leads(game, players):
    rng = Random(f"{game}/{players}")
    for number in range(5):
        state = cardhall.start(game, players=players, options=odd_options(game, rng), seed=f"odd-{number}")
        while not state.outcome and state.step < 120:
            seat = rng.choice(state.acting_seats)
            observation = cardhall.observe(state, seat)
            moves = [choose(level, observation, number) for level in LEVELS]
            for move in moves:
                assert cardhall.check_move(state, seat, move) == move
            state = cardhall.apply(state, seat, rng.choice([moves[0], *moves]))


@pytest.mark.parametrize(("game", "players", "options"), HOUSE_TABLES)
def test_every_level_has_a_listed_move_and_the_expert_an_opinion_under_house_rules(game, players, options):
    rng = Random(0)
    state = cardhall.start(game, players=players, options=options, seed="house")
    while not state.outcome and state.step < 150:
        seat = state.acting_seats[0]
        observation = cardhall.observe(state, seat)
        moves = [choose(level, observation, 0) for level in LEVELS]
        assert set(moves) <= set(observation.legal)
        if len(observation.legal) > 1:
            assert assess(observation, moves[0]).better[0] == moves[-1]
        state = cardhall.apply(state, seat, rng.choice(moves))


@pytest.mark.parametrize("level", ["simple", "expert"])
@pytest.mark.parametrize(("game", "players"), [table for table in TABLES if "rummy" in table[0]])
def test_a_table_of_one_level_does_not_go_round_in_circles(game, players, level):
    for number in range(3):
        state = play(game, [level] * players, f"brisk-{number}", max_rounds=1, max_turns=1000)[1]
        assert state.table.turns_played < 120


def test_a_new_revision_is_one_bots_alone(monkeypatch):
    before = {(game, level): revision(game, level) for game in GAMES for level in LEVELS}
    monkeypatch.setitem(REVISIONS, ("sipa", "expert"), 99)
    assert {bot: revision(*bot) for bot in before} == before | {("sipa", "expert"): 99}


def moves_of_every_bot():
    return [
        play(game, [level] * players, "again", bot_seed=2**31 - 9, max_rounds=1)[0]
        for game, players in TABLES
        for level in LEVELS
    ]


def test_another_process_with_other_hashes_makes_the_same_moves():
    code = f"import json, {__name__} as here; print(json.dumps(here.moves_of_every_bot()))"
    hash_seed = "2" if ENV.get("PYTHONHASHSEED") == "1" else "1"
    there = subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, env=ENV | {"PYTHONHASHSEED": hash_seed}
    )
    assert json.loads(there) == moves_of_every_bot()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game", GAMES)
def test_a_bot_remembers_nothing(game, level):
    state, asked = cardhall.start(game, options={"max_rounds": 1}, seed="forget"), []
    while not state.outcome:
        observation = cardhall.observe(state, state.acting_seats[0])
        asked.append((observation, choose(level, observation, 5)))
        state = cardhall.apply(state, state.acting_seats[0], asked[-1][1])
    for observation, move in reversed(asked):
        assert choose(level, observation, 5) == move


@pytest.mark.parametrize("game", GAMES)
def test_another_bot_seed_gives_other_random_moves(game):
    levels = ["random"] * min(GAMES[game].hand_sizes)
    assert play(game, levels, "same", 1, max_rounds=2)[0] != play(game, levels, "same", 9, max_rounds=2)[0]
