import json

import pytest

from cardhall.engine.games import GAMES
from tests.bots.playing import lines_of, moves_of, standings
from tests.support import ROOT, cardhall, need


@pytest.fixture(params=["python", "javascript"])
def example(request):
    need("node" if request.param == "javascript" else "python3")
    return ROOT / "bots/examples" / request.param


def test_an_example_plays_every_game_legally_and_the_same_each_time(example):
    lines = [line for game in GAMES for line in lines_of(game, rounds=4)]
    turns = [turn for turn in map(json.loads, lines) if turn["type"] == "act"]
    moves = moves_of(example, lines)
    assert len(moves) == len(turns)
    assert all(move in turn["legal"] for move, turn in zip(moves, turns))
    assert moves == moves_of(example, lines)


@pytest.mark.nightly
@pytest.mark.parametrize(("game", "others"), [("gin-rummy", 1), ("syncd", 2)])
def test_an_example_beats_random_play(example, game, others, tmp_path):
    flags = ["--deals", 6, "--option", "max_rounds=4", "--seed", "examples", "--jobs", 1, "--out", tmp_path]
    cardhall("match", game, example, *["house:random"] * others, *flags)
    result = standings(tmp_path)[str(example)]
    assert result["score"] > 0.85
    assert result["faults"] == {}
