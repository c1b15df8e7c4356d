"""The starters that a contest hands out, which have the logic of its game alone."""

import json
from random import Random

import pytest

from cardhall_bots.starters import MAIN_FILES, write_starter
from cardhall_bots.starters.python import bot as python_starter
from tests.bots.playing import lines_of, moves_of
from tests.bots.test_starters import TOOLS, in_its_tier
from tests.support import cardhall, need


@pytest.mark.parametrize("game", ["sipa", "syncd", "rummy", "hearts"])
@pytest.mark.parametrize("language", [*map(in_its_tier, MAIN_FILES)])
def test_it_builds_without_a_warning_and_plays_its_game_as_the_python_one_does(tmp_path, language, game):
    need(TOOLS[language])
    write_starter(language, tmp_path, game)
    source = (tmp_path / MAIN_FILES[language]).read_text()
    assert [word in source for word in ("last trick", "each trump", "layoff", " FOR ")] == [
        *(game == each for each in ("sipa", "syncd", "rummy")),
        False,
    ]
    played = "sipa" if game == "hearts" else game  # A plug-in's starter knows no game, and so plays any.
    assert "warning" not in cardhall("check-bot", tmp_path, "--game", played).stdout
    lines = lines_of(played)
    turns = [turn for turn in map(json.loads, lines) if turn["type"] == "act"]
    for turn, move in zip(turns, moves_of(tmp_path, lines), strict=True):
        is_by_chance = game == "hearts" or (game == "syncd" and move.startswith("play"))
        assert move in turn["legal"] if is_by_chance else move == python_starter.choose(turn, Random(0))
