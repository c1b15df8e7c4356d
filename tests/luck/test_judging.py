"""The luck of single games."""

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.statistics.luck import as_games, duplicate, play, scores, sulky
from cardhall.engine.games import GAMES
from cardhall_bots import house
from cardhall_bots.luck import REVISIONS
from cardhall_bots.luck.chances import chances, inputs
from cardhall_bots.luck.judging import luck_of, strokes
from tests.support import nightly

pytestmark = pytest.mark.quick
ODD = [
    ("gin-rummy", 2, {"oklahoma": True, "max_turns": 12}),
    ("rummy", 8, {"packs": 2, "jokers": 4, "max_turns": 24}),
    ("rummy-500", 3, {"packs": 2, "jokers": 2, "max_turns": 24}),
    ("sipa", 2, {"aces": True}),
    ("syncd", 3, {}),
    ("syncd", 5, {}),
]


def simple(seen, seed):
    return house.choose("simple", seen, seed)


def test_every_built_in_game_has_a_value_function():
    assert REVISIONS.keys() == {id for id, game in GAMES.items() if not game.is_plugin}


@pytest.mark.parametrize(("game", "players", "options"), ODD)
def test_luck_is_shared_out_and_a_card_is_valued_alike_whether_it_came_or_not(game, players, options):
    """The second is why luck averages zero: nothing of what really came gets into the other rows."""
    record, _ = play(game, [sulky, *[simple] * (players - 1)], "odd", max_rounds=2, **options)
    found = [*strokes(record)]
    assert [each.round for each in found if each.card is None] == [1, 2]
    assert np.abs([each.luck for each in found]).max() > 0.001
    assert np.allclose([sum(each.luck) for each in found], 0)
    assert np.allclose(luck_of(record), np.sum([each.luck for each in found], axis=0))
    for chance in [each for each in chances(record, 1) if each.card][::5]:
        seen, _ = inputs(game, [chance])
        other, _ = inputs(game, [chance._replace(cards=chance.cards[::-1])])
        assert chance.card in chance.cards[1:] and np.array_equal(seen, other[::-1])


@pytest.mark.parametrize("table", [ODD[3], *map(nightly, ODD[:3] + ODD[4:])], ids=str)
def test_luck_averages_zero_under_house_rules_and_for_a_bad_player(table):
    game, players, options = table
    bots = [sulky, *[simple] * (players - 1)]
    luck = [luck_of(play(game, bots, str(seed), max_rounds=1, **options)[0])[0] for seed in range(400)]
    assert abs(np.mean(luck)) < 3 * np.std(luck) / 20


def test_later_moves_change_no_earlier_luck():
    record, _ = play("gin-rummy", [simple, simple], "cut", max_rounds=2)
    early = [*strokes(replace(record, moves=record.moves[:9]))]
    assert len(early) > 2 and np.allclose(
        [each.luck for each in early], [each.luck for each in strokes(record)][: len(early)], atol=1e-6
    )


@pytest.mark.parametrize("game", ["sipa", *map(nightly, ["gin-rummy", "rummy", "rummy-500"])])
def test_it_narrows_the_scores_of_styles_that_it_never_met(game):
    raw, corrected = scores(as_games(*duplicate(game, 2, 40)))
    assert corrected.var() < 0.9 * raw.var()
