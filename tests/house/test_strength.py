"""Each level of house bot plays better than the one below."""

import pytest

from tests.house.games import least_lead, play


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("game", "players", "level", "others", "deals"),
    [
        ("syncd", 4, "simple", "random", 20),
        ("syncd", 4, "expert", "simple", 40),
        ("sipa", 2, "simple", "random", 300),
        ("sipa", 2, "expert", "simple", 60),
        ("rummy", 2, "simple", "random", 15),
        ("rummy", 2, "expert", "simple", 120),
        ("rummy-500", 2, "simple", "random", 15),
        ("rummy-500", 2, "expert", "simple", 30),
    ],
)
def test_each_level_beats_the_one_below(game, players, level, others, deals):
    assert least_lead(game, players, level, others, deals) > 0


@pytest.mark.parametrize(
    ("better", "worse", "deals", "least"), [("simple", "random", 2, 4), ("expert", "simple", 12, 15)]
)
def test_each_level_wins_most_games_of_gin_against_the_one_below(better, worse, deals, least):
    wins = 0
    for deal in range(deals):
        for seat, levels in enumerate([(better, worse), (worse, better)]):
            _, state = play("gin-rummy", levels, f"ladder-{deal}", bot_seed=0)
            wins += state.outcome.places[seat] == 1
    assert wins >= least
