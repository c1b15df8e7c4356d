"""PlayOut, against the same play in process."""

import time

import pytest

import cardhall
from cardhall.engine.errors import GameError
from cardhall.engine.games import GAMES
from cardhall.serialization.codec import to_message
from cardhall.server import limits
from cardhall.server.calls import Calls, HouseBots
from cardhall.v1 import service_pb2 as pb
from cardhall_bots import house
from tests.server.calling import refusal
from tests.server.games import play

pytestmark = pytest.mark.quick

SIPA = cardhall.start("sipa", seed="1")
STATE = to_message(SIPA)
SEEN = cardhall.observe(SIPA, 0)
OBSERVATION = to_message(SEEN)
LEADS = [{"seat": 0, "move": move} for move in SEEN.legal]


class Watched:
    """The real house bots, with a note of what they were given."""

    def __init__(self):
        self.asked = []
        self.calls = Calls(HouseBots(house.LEVELS, self.choose, None))

    def choose(self, level, observation, bot_seed):
        self.asked.append((observation, bot_seed))
        return house.choose(level, observation, bot_seed)


@pytest.mark.parametrize("round_only", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_the_result_is_that_of_the_house_bot_seeing_only_each_seats_view(game, round_only):
    watched, begun = Watched(), list(play(game, None))[4][0]
    request = pb.PlayOutRequest(states=[to_message(begun)], round_only=round_only)
    [result] = watched.calls.PlayOut(request).results
    state, asked, bot_seed = begun, [], watched.asked[0][1]
    while not state.outcome and not (round_only and state.round > begun.round):
        seen = cardhall.observe(state, state.acting_seats[0])
        asked += [(seen, bot_seed)] * (len(seen.legal) > 1)
        state = cardhall.apply(state, seen.view.seat, house.choose("simple", seen, bot_seed))
    assert watched.asked == asked
    outcome = state.outcome and to_message(state.outcome)
    assert result == pb.PlayOutResult(scores=state.scores, outcome=outcome, moves=state.step - begun.step)
    assert result.HasField("outcome") != round_only


def test_the_same_request_gives_the_same_results_in_any_process(call):
    request = {"states": [STATE] * 8, "bot": "house:random"}
    results = call("PlayOut", **request).results
    assert results == Watched().calls.PlayOut(pb.PlayOutRequest(**request)).results
    assert len({tuple(each.scores) for each in results}) > 1
    assert call("PlayOut", **request, seed="other").results != results


def test_one_call_samples_makes_each_first_move_and_plays_on(call):
    how = {"bot": "random", "seed": "s", "round_only": True}
    results = call("PlayOut", observation=OBSERVATION, count=6, first_moves=LEADS, **how).results
    assert [each.moves for each in results] == [9] * 30
    for index, move in enumerate(SEEN.legal):
        states = [to_message(cardhall.apply(state, 0, move)) for state in cardhall.sample(SEEN, 6, "s")]
        assert results[index::5] == call("PlayOut", states=states, **how).results[:]


def test_nothing_is_played_after_a_first_move_that_ends_the_round_or_in_a_finished_game(call):
    steps = list(play("sipa", 2))
    (last, _, move), after, finished = steps[9], steps[10][0], steps[-1][0]
    [result] = call("PlayOut", states=[to_message(last)], first_moves=[move], round_only=True).results
    assert result == pb.PlayOutResult(scores=after.scores)
    [result] = call("PlayOut", states=[to_message(finished)], bot="expert").results
    assert result == pb.PlayOutResult(scores=finished.scores, outcome=to_message(finished.outcome))
    assert not call("PlayOut").results


def test_a_game_without_end_is_cut_short(call):
    endless = to_message(cardhall.start("sipa", options={"target": 1_000_000, "max_rounds": 10_000}))
    for how, moves, cut_short in (
        ({}, 4000, True),
        ({"max_moves": 9, "round_only": True}, 9, True),
        ({"max_moves": 10, "round_only": True}, 10, False),
    ):
        [result] = call("PlayOut", states=[endless], bot="random", **how).results
        assert (result.moves, result.cut_short, result.HasField("outcome")) == (moves, cut_short, False)


SAMPLED = {"observation": OBSERVATION}
REFUSALS = [
    ("UNKNOWN_BOT", "'expert'", {"states": [STATE], "bot": "exprt"}),
    ("INVALID_STATE", "states[1]", {"states": [STATE, {}]}),
    ("INVALID_STATE", "view", {"observation": {}}),
    ("INVALID_OPTIONS", "seed", {"states": [STATE], "seed": ""}),
    ("INVALID_REQUEST", "both", {"states": [STATE], **SAMPLED}),
    ("INVALID_REQUEST", "count", {"states": [STATE], "count": 2}),
    ("INVALID_REQUEST", "count", {**SAMPLED, "count": 0}),
    ("INVALID_REQUEST", "max_moves", {**SAMPLED, "max_moves": 0}),
    ("INVALID_SEAT", "seat", {**SAMPLED, "first_moves": [{"move": SEEN.legal[0]}]}),
    ("NOT_YOUR_TURN", "seat 1", {**SAMPLED, "first_moves": [{"seat": 1, "move": SEEN.legal[0]}]}),
    ("TOO_LARGE", "1,024", {"states": [{}] * 1025, "max_moves": 1}),
    ("TOO_LARGE", "1,000", {**SAMPLED, "count": 1001, "max_moves": 1}),
    ("TOO_LARGE", "10,000", {**SAMPLED, "count": 1000, "first_moves": LEADS * 3, "max_moves": 1}),
    ("TOO_LARGE", "10,000", {"states": [{"deals": [{}] * 1000}] * 11}),
    ("TOO_LARGE", "2,000,000", {**SAMPLED, "count": 501}),
    ("TOO_LARGE", "2,000,000", {**SAMPLED, "max_moves": 2**31 - 1}),
    ("TOO_LARGE", "20,000", {**SAMPLED, "count": 51, "round_only": True, "bot": "expert"}),
]


def test_refusals(call):
    for reason, named, fields in REFUSALS:
        no = refusal(call, "PlayOut", **fields)
        assert no.reason == reason and named in no.message, no
    no = refusal(call, "PlayOut", **SAMPLED, first_moves=[LEADS[0], {"seat": 0, "move": "play 2C"}])
    assert (no.reason, no.metadata) == ("ILLEGAL_MOVE", {"rule": "card-not-held", "move_index": "1"})


def test_a_refused_call_has_played_nothing():
    watched = Watched()
    later = to_message(cardhall.apply(SIPA, 0, SEEN.legal[0]))
    for fields in {"states": [STATE, {}]}, {"states": [STATE, later], "first_moves": LEADS}:
        with pytest.raises(Exception, match=r"states\[1\]|seat 1's turn"):
            watched.calls.PlayOut(pb.PlayOutRequest(**fields))
    assert not watched.asked


def test_a_bot_that_is_too_slow_is_stopped(monkeypatch):
    def ponder(level, observation, bot_seed):
        until = time.thread_time() + 0.002
        while time.thread_time() < until:
            pass
        return observation.legal[0]

    monkeypatch.setattr(limits, "MAX_PLAY_OUT_SECONDS", 0.02)
    with pytest.raises(GameError) as refused:
        Calls(HouseBots(("simple",), ponder, None)).PlayOut(pb.PlayOutRequest(states=[STATE]))
    assert refused.value.reason == "TOO_LARGE"
