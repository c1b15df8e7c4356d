"""EngineService's calls, each by gRPC, by HTTP and as JSON lines, against the engine in process."""

import re
from functools import partial

import pytest

import cardhall
from benchmarks.statistics import luck as benchmark
from cardhall.engine.games import GAMES
from cardhall.engine.record import Luck
from cardhall.serialization.codec import from_message, to_message
from cardhall.serialization.observations import observation_message
from cardhall.serialization.states import read_state
from cardhall.server import limits
from cardhall.v1 import service_pb2 as pb
from cardhall_bots import house, luck
from tests.server.calling import by_grpc, by_http, by_lines, refusal
from tests.server.games import TABLES, play

pytestmark = pytest.mark.quick

DEAL = {"hands": [{"cards": ["7H", "KS", "QS", "JS", "TS"]}, {"cards": ["9H", "9C", "8C", "7C", "TC"]}]}
SIPA = cardhall.start("sipa", seed="a-secret-seed", deals=[DEAL])
STATE = to_message(SIPA)
SEEN = [to_message(cardhall.observe(SIPA, seat)) for seat in (0, 1, None)]
FINISHED = list(play("sipa", 2))[-1][0]
LEAD = {"seat": 0, "move": "play 7H"}
by_listeners = pytest.mark.parametrize("call", ["grpc", "http"], indirect=True)


def position_of(state, log):
    return pb.Position(
        state=to_message(state),
        observations=[observation_message(state, seat, log) for seat in range(len(state.scores))],
        spectator=observation_message(state, None, log),
        acting_seats=state.acting_seats,
        outcome=state.outcome and to_message(state.outcome),
    )


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_position_of_a_game_is_the_engines(server, game, players):
    steps = list(play(game, players))
    setup = {"game": game, "players": players, "seed": "1", "options": steps[0][0].options, "deals": [{}, {}]}
    answer = by_http(server, "StartGame", **setup)
    for first in range(0, len(steps), 50):
        chunk = steps[first : first + 51]
        assert answer.position == position_of(*chunk[0][:2])
        items = [{"state": to_message(state), "moves": [move]} for state, _, move in chunk[:-1]]
        results = by_grpc(server.channel, "BatchApplyMoves", requests=items).results
        assert [each.position for each in results] == [position_of(*step[:2]) for step in chunk[1:]]
        if items:
            answer = by_http(server, "ApplyMoves", **items[-1])
    assert answer.position.outcome.places


def test_list_games(call):
    games = {game.id: game for game in call("ListGames").games}
    assert list(games) == list(GAMES)
    assert (games["syncd"].name, games["syncd"].table_sizes) == ("Sync'd", [3, 4, 5])
    options = {
        each.name: (each.kind, each.default, each.min, each.max) for each in games["gin-rummy"].options
    }
    assert (options["knock_limit"], options["oklahoma"]) == (("number", 10, 0, 10), ("switch", 0, 0, 1))


def test_with_no_seed_each_game_is_new(call):
    first, second = (call("StartGame", game="rummy").position.state for _ in range(2))
    assert first.rummy.stock != second.rummy.stock


def test_state_only_and_many_moves(call):
    *steps, (end, _, _) = play("syncd", 4)
    request = {"state": to_message(steps[0][0]), "moves": [move for _, _, move in steps]}
    bare = call("ApplyMoves", **request, state_only=True).position
    assert bare == pb.Position(state=to_message(end), outcome=to_message(end.outcome))
    events = call("ApplyMoves", **request).position.spectator.events
    assert {event.step for event in events} == set(range(1, end.step + 1))


def test_observe(call):
    assert [call("Observe", state=STATE, seat=seat).observation for seat in (0, 1, None)] == SEEN


def test_a_game_starts_at_a_later_round(call):
    start = {"round": 3, "scores": [9, 4], "rounds_won": [1, 1], "dealer": 0}
    state = call("StartGame", game="sipa", seed="s", start=start).position.state
    assert read_state(state) == cardhall.start("sipa", seed="s", start=start)
    assert (state.round, state.dealer, state.acting_seats) == (3, 0, [1])
    for wrong in {"round": 0}, {"scores": [10, 4]}:
        assert refusal(call, "StartGame", game="sipa", start=wrong).reason == "INVALID_OPTIONS"


def test_an_observation_explains_only_when_there_is_something_to_explain(call):
    led = call("ApplyMoves", state=STATE, moves=[LEAD]).position
    assert not led.spectator.HasField("explanation")
    taken = call("ApplyMoves", state=led.state, moves=[{"seat": 1, "move": "play 9H"}]).position
    (trick,) = taken.observations[0].explanation.tricks
    assert (trick.winner, trick.card, trick.code) == (1, "9H", "highest-of-suit")
    assert call("Observe", state=taken.state).observation.explanation == taken.spectator.explanation
    assert call("SuggestMove", observation=taken.observations[1]).why.code
    over = call("Observe", state=to_message(FINISHED)).observation.explanation
    assert from_message(cardhall.Explanation, over) == cardhall.explain(FINISHED)


def test_arrange_hand(call):
    cards = ["AH", "KH", "QH", "2C"]
    answer = call("ArrangeHand", game="rummy-500", cards=cards)
    assert (answer.melds[0].cards, answer.loose, answer.deadwood) == (["QH", "KH", "AH"], ["2C"], 2)
    assert from_message(cardhall.Arrangement, answer) == cardhall.arrange("rummy-500", cards)
    assert refusal(call, "ArrangeHand", game="sipa", cards=cards).reason == "INVALID_HAND"
    assert refusal(call, "ArrangeHand", game="rummy", options={"aces": True}).reason == "INVALID_OPTIONS"


def test_judge_luck(call):
    record, _ = benchmark.play("sipa", [benchmark.sulky] * 2, "luck", max_rounds=2)
    message = to_message(record)
    assert from_message(Luck, call("JudgeLuck", record=message).luck) == luck.in_detail(record)
    message.moves[0].seat ^= 1
    assert refusal(call, "JudgeLuck", record=message).reason == "NOT_YOUR_TURN"
    long, _ = benchmark.play("sipa", [benchmark.sulky] * 2, "luck", max_rounds=101, target=9999)
    assert refusal(call, "JudgeLuck", record=to_message(long)).reason == "TOO_LARGE"
    assert refusal(call, "JudgeLuck").reason == "UNKNOWN_GAME"


def test_check_move_agrees_with_apply_moves(call):
    state = call("ApplyMoves", state=STATE, moves=[LEAD]).position.state
    assert call("CheckMove", state=state, seat=1, move="PLAY 9h") == pb.CheckMoveResponse(legal=True)
    for move in ({"seat": 1, "move": "play 9C"}, {"seat": 1, "move": "fold"}, LEAD, {**LEAD, "seat": 2}):
        no = refusal(call, "ApplyMoves", state=STATE, moves=[LEAD, move])
        assert no.metadata["move_index"] == "1"
        verdict = pb.CheckMoveResponse(reason=no.reason, rule=no.metadata.get("rule"), message=no.message)
        assert call("CheckMove", state=state, **move) == verdict
    assert call("CheckMove", state=state, seat=1, move="play 9C").rule == "must-follow-suit"


def test_a_bad_item_of_a_batch_fails_alone(call):
    good = {"state": STATE, "moves": [LEAD]}
    items = [{"state": STATE, "moves": [LEAD, {"seat": 1, "move": "play 9C"}]}, good, {}]
    items.append({"state": changed(STATE, lambda state: setattr(state, "step", -1))})
    illegal, moved, empty, impossible = call("BatchApplyMoves", requests=items).results
    assert moved.position == call("ApplyMoves", **good).position
    error = illegal.error
    assert (error.code, error.rule, error.move_index) == ("FAILED_PRECONDITION", "must-follow-suit", 1)
    assert (empty.error.reason, empty.error.HasField("move_index")) == ("INVALID_STATE", False)
    assert impossible.error.reason == "INVALID_STATE"


@pytest.mark.parametrize("game", GAMES)
def test_suggestions_and_samples_are_the_engines(call, game):
    state, log, move = list(play(game, None))[7]
    seen = cardhall.observe(state, move["seat"], log)
    for level in ("", *house.LEVELS):
        answer = call("SuggestMove", observation=to_message(seen), bot=level, bot_seed=5)
        assert answer.move == house.choose(level or "simple", seen, 5)
        assert from_message(cardhall.Reason, answer.why) == cardhall.explain_move(seen, answer.move)
    states = call("SampleStates", observation=to_message(seen), count=3, seed="s").states
    assert [from_message(cardhall.State, each) for each in states] == cardhall.sample(seen, 3, "s")
    (one,) = call("SampleStates", observation=to_message(seen)).states
    assert cardhall.view(read_state(one), move["seat"]) == seen.view


def changed(message, change):
    copy = type(message).FromString(message.SerializeToString())
    change(copy)
    return copy


FORGERIES = {
    "a card twice": lambda state: state.sipa.hands[0].cards.append(state.sipa.rest[0]),
    "a card twice in a hand": lambda state: state.sipa.hands[0].cards.append("KS"),
    "no such card": lambda state: state.sipa.rest.append("ZZ"),
    "a card lost": lambda state: state.sipa.rest.pop(),
    "a seat out of range": lambda state: setattr(state.sipa, "turn", 2),
    "an acting seat out of range": lambda state: state.acting_seats.append(9),
    "a held move with no seat": lambda state: state.held_moves.add(move="play 7H"),
    "a newer format": lambda state: setattr(state, "format_version", 2),
    "an unknown game": lambda state: setattr(state, "game", "snap"),
    "another game's table": lambda state: state.rummy.SetInParent(),
    "no table": lambda state: state.ClearField("sipa"),
    "an option missing": lambda state: state.options.ClearField("aces"),
    "another game's option": lambda state: setattr(state.options, "oklahoma", True),
    "too many deals": lambda state: state.MergeFrom(type(state)(deals=[{}] * 1500)),
    "no seed": lambda state: state.ClearField("seed"),
    "nothing": lambda state: state.Clear(),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_state_is_refused_and_names_no_card(call, forgery):
    state = changed(STATE, FORGERIES[forgery])
    for name, more in (("ApplyMoves", {"moves": [LEAD]}), ("CheckMove", LEAD), ("Observe", {})):
        no = refusal(call, name, state=state, **more)
        assert (no.code, no.reason) == ("INVALID_ARGUMENT", "INVALID_STATE")
        assert not re.search(r"\b[2-9TJQKA][CDHS]\b|secret", no.message)


def test_a_state_cut_short_anywhere_is_refused(server):
    whole = STATE.SerializeToString()
    for size in range(0, len(whole), 3):
        # Field 1, with a length of two bytes.
        body = bytes([0x0A, size & 127 | 128, size >> 7]) + whole[:size]
        assert refusal(by_grpc, server.channel, "Observe", body).reason == "INVALID_STATE"


def test_an_option_from_a_newer_version_is_not_dropped(server):
    state = changed(STATE, lambda state: state.options.MergeFromString(b"\xf8\x07\x01"))
    assert refusal(by_grpc, server.channel, "Observe", state=state).reason == "INVALID_STATE"
    no = refusal(by_grpc, server.channel, "StartGame", game="sipa", options=state.options)
    assert no.reason == "INVALID_OPTIONS"


LIE = changed(SEEN[0], lambda seen: seen.view.hand.append("8D"))
MANY_DEALS = {"state": {"deals": [{}] * 1000}}
# Each has its reason, and the field, value or limit that its message must name.
REFUSALS = {
    "INVALID_ARGUMENT": [
        ("UNKNOWN_GAME", "'sipa'", "StartGame", {"game": "sippa"}),
        ("INVALID_OPTIONS", "sipa", "StartGame", {"game": "sipa", "players": 3}),
        ("INVALID_OPTIONS", "oklahoma", "StartGame", {"game": "sipa", "options": {"oklahoma": True}}),
        ("INVALID_OPTIONS", "target", "StartGame", {"game": "sipa", "options": {"target": 0}}),
        ("INVALID_OPTIONS", "1,024", "StartGame", {"game": "sipa", "seed": "s" * 1025}),
        ("INVALID_DEAL", "deal 1", "StartGame", {"game": "sipa", "deals": [{"rest": ["7H", "7H"]}]}),
        ("INVALID_DEAL", "1,000", "StartGame", {"game": "sipa", "deals": [{}] * 1001}),
        ("INVALID_SEAT", "seat", "ApplyMoves", {"state": STATE, "moves": [{"move": "play 7H"}]}),
        ("INVALID_SEAT", "seat", "CheckMove", {"state": STATE, "move": "play 7H"}),
        ("INVALID_SEAT", "-1", "Observe", {"state": STATE, "seat": -1}),
        ("INVALID_SEAT", "seat", "SuggestMove", {"observation": SEEN[2]}),
        (
            "UNREADABLE_MOVE",
            "1000",
            "ApplyMoves",
            {"state": STATE, "moves": [{"seat": 0, "move": "é" * 9999}]},
        ),
        ("UNKNOWN_BOT", "'expert'", "SuggestMove", {"observation": SEEN[0], "bot": "exprt"}),
        ("INVALID_STATE", "", "SuggestMove", {"observation": LIE}),
        ("INVALID_STATE", "", "SampleStates", {"observation": LIE}),
        ("INVALID_STATE", "view", "SampleStates", {}),
        ("INVALID_REQUEST", "count", "SampleStates", {"observation": SEEN[0], "count": 0}),
    ],
    "FAILED_PRECONDITION": [
        ("ILLEGAL_MOVE", "9H", "ApplyMoves", {"state": STATE, "moves": [{"seat": 0, "move": "play 9H"}]}),
        ("NOT_YOUR_TURN", "seat 1", "ApplyMoves", {"state": STATE, "moves": [LEAD, LEAD]}),
        ("NOT_YOUR_TURN", "seat 1", "SuggestMove", {"observation": SEEN[1]}),
        ("GAME_OVER", "", "ApplyMoves", {"state": to_message(FINISHED), "moves": [LEAD]}),
        ("GAME_OVER", "", "SuggestMove", {"observation": to_message(cardhall.observe(FINISHED, 0))}),
    ],
    "RESOURCE_EXHAUSTED": [
        ("TOO_LARGE", "10,000", "ApplyMoves", {"moves": [{}] * (limits.MAX_MOVES + 1)}),
        ("TOO_LARGE", "10,000", "BatchApplyMoves", {"requests": [{"moves": [{}] * 5001}] * 2}),
        ("TOO_LARGE", "1,024", "BatchApplyMoves", {"requests": [{}] * (limits.MAX_BATCH + 1)}),
        ("TOO_LARGE", "10,000", "BatchApplyMoves", {"requests": [MANY_DEALS] * 11}),
        ("TOO_LARGE", "1,000", "SampleStates", {"count": limits.MAX_SAMPLES + 1}),
        ("", "2097152", "StartGame", {"game": "g" * limits.MAX_MESSAGE_BYTES}),
    ],
}


@pytest.mark.parametrize("code", REFUSALS)
def test_refusals(call, code):
    for reason, named, name, fields in REFUSALS[code]:
        no = refusal(call, name, **fields)
        if not reason and call.func is by_lines:  # Its reader is ours, and gives a reason.
            reason, named = "TOO_LARGE", "2,097,152"
        assert (no.code, no.reason) == (code, reason), no
        assert named in no.message


def test_requests_at_the_limits_are_answered(server):
    items = [{"state": STATE, "moves": [LEAD]}] * limits.MAX_BATCH
    results = by_grpc(server.channel, "BatchApplyMoves", requests=items).results
    assert [result.position.state.step for result in results] == [1] * limits.MAX_BATCH
    states = by_grpc(server.channel, "SampleStates", observation=SEEN[0], count=limits.MAX_SAMPLES).states
    assert len({state.seed for state in states}) == limits.MAX_SAMPLES


@by_listeners
def test_metrics_count_calls_by_method_and_code(call, server):
    def counts():
        count = partial(server.metric, "cardhall_rpc_requests_total", method="Observe")
        timed = server.metric("cardhall_rpc_duration_seconds_count", method="Observe")
        return count(code="OK"), count(code="INVALID_ARGUMENT"), timed

    before = counts()
    call("Observe", state=STATE)
    call("Observe", state=STATE)
    refusal(call, "Observe")
    assert [now - then for now, then in zip(counts(), before)] == [2, 1, 3]


@by_listeners
def test_the_log_has_no_card_and_no_seed(call, server):
    call("StartGame", game="sipa", seed="a-secret-seed", deals=[DEAL])
    assert "9H" in refusal(call, "ApplyMoves", state=STATE, moves=[{"seat": 0, "move": "play 9H"}]).message
    assert server.logged("call")[-1]["method"] == "StartGame"
    assert server.logged("refused")[-1]["reason"] == "ILLEGAL_MOVE"
    assert not re.search(r"\b[2-9TJQKA][CDHS]\b|secret", server.log)
