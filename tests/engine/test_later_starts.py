"""Games that begin at a given round, scores and dealer."""

from random import Random

import pytest
from msgspec.structs import replace

import cardhall
from cardhall import Start
from cardhall.engine.inputs.validation import check_state
from cardhall.engine.play import MAX_START_SCORE
from cardhall_bots import house_bot
from tests.engine.laws import laws
from tests.engine.playing import TABLES, steps

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_each_round_of_a_whole_game_can_be_started_and_goes_the_same_way(game, players):
    setup = {"players": players, "seed": "later", "options": {"max_rounds": 6}}
    twin = cardhall.start(game, start={}, **setup)
    assert twin == cardhall.start(game, **setup)
    for before, seat, move, state in steps(twin, Random(0)):
        twin = cardhall.apply(twin, seat, move)
        if state.last_round != before.last_round:
            assert replace(twin, step=state.step) == state
        if state.round > before.round:
            start = Start(state.round, state.scores, state.rounds_won, state.dealer)
            twin = cardhall.start(game, start=start, **setup)
            assert twin == replace(state, step=0, last_round=None)
    assert twin.round > 1 and twin.outcome


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_laws_hold_from_a_tie_above_the_target(game, players):
    start = {"round": 199, "scores": [600, 600, -40, 0, 7, 7][:players], "dealer": 0}
    state = cardhall.start(game, players=players, seed="tie", start=start)
    laws.check_game(state, Random(0), 0.9, share=0.02, stored_share=0.3)


@pytest.mark.parametrize("level", ["simple", "expert"])
@pytest.mark.parametrize("game", dict(TABLES))
@pytest.mark.parametrize("second", [MAX_START_SCORE, -MAX_START_SCORE])
def test_the_house_bots_play_from_the_furthest_scores(game, level, second):
    scores = [max(second, 0), second, 0][: 3 if game == "syncd" else 2]
    state = cardhall.start(game, seed="far", start={"round": 200, "scores": scores})
    bot, rng = house_bot(level), Random(0)
    while state.acting_seats:
        seat = state.acting_seats[0]
        state = cardhall.apply(state, seat, bot(cardhall.observe(state, seat), rng))
    check_state(state)
    assert state.last_round.round == 200


def test_the_first_prepared_deal_is_for_the_first_round_played():
    state = cardhall.start("gin-rummy", start=Start(round=4), deals=[{"rest": ["7H"]}])
    assert (state.round, cardhall.view(state, 0).gin_rummy.discards) == (4, ("7H",))


@pytest.mark.parametrize(
    ("start", "named"),
    [
        ({"round": 0}, "round"),
        ({"round": 201}, "max_rounds"),
        ({"round": True}, "round"),
        (Start(round="2"), "round"),
        ({"dealer": 2}, "dealer"),
        ({"dealer": -1}, "dealer"),
        ({"scores": [1]}, "scores"),
        ({"scores": [1, 2, 3], "rounds_won": [0, 0, 0]}, "scores"),
        ({"scores": [0, -MAX_START_SCORE - 1]}, "scores"),
        ({"scores": [100, 99]}, "over"),
        ({"round": 3, "rounds_won": [1]}, "rounds_won"),
        ({"round": 3, "rounds_won": [2, 1]}, "rounds_won"),
        ({"round": 3, "rounds_won": [-1, 1]}, "rounds_won"),
        ({"score": [1, 2]}, "score"),
        (3, "start"),
    ],
)
def test_an_impossible_start_is_refused(start, named):
    with pytest.raises(cardhall.GameError, match=named) as refusal:
        cardhall.start("gin-rummy", start=start)
    assert refusal.value.reason == "INVALID_OPTIONS"
