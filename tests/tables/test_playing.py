"""Tables on one server: joining, moving, watching, resigning and the record."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

import cardhall
from cardhall.engine.record import Record
from cardhall.serialization.codec import from_message
from cardhall.serialization.observations import observation_message
from cardhall.v1 import service_pb2
from tests.server.calling import as_json, refusal
from tests.support import ROOT, nightly
from tests.support import cardhall as command
from tests.tables.clients import Connect, Grpc, GrpcWeb, GrpcWebText, events, until

SHORT = {"max_rounds": 1}


def play_on(client, key, messages):
    """Answers the stream until it ends, and gives its messages."""
    taken, answered = [], 0
    for message in messages:
        taken.append(message)
        # In Sync'd several messages in a row may offer the same moves.
        if (seen := message.observation).legal and seen.view.step >= answered:
            answered = client("Move", key=key, step=seen.view.step, move=seen.legal[-1]).observation.view.step
    return taken


def assert_is_what_the_engine_shows(messages, record, seat):
    """Each message has exactly the seat's observation at its step, with the events since the one before."""
    log, since = cardhall.Log(), 0
    state = record.first_state(log)
    for message in messages:
        for move in record.moves[state.step : message.observation.view.step]:
            state = cardhall.apply(state, move.seat, move.move, log)
        assert message.observation == observation_message(state, seat, log, since)
        since = len(log)
    assert state.outcome


@pytest.mark.parametrize(
    ("protocol", "game", "bots", "options"),
    [
        (Grpc, "gin-rummy", ["simple", ""], {"max_rounds": 2, "max_turns": 3}),
        nightly(Grpc, "rummy", ["", "random", "house:simple"], {"max_rounds": 1, "max_turns": 20}),
        (Connect, "syncd", ["house:simple", "", "random"], {"max_rounds": 1}),
        nightly(GrpcWeb, "rummy-500", ["", "simple"], {"max_rounds": 1, "max_turns": 3}),
        (GrpcWebText, "sipa", ["", "random"], {"max_rounds": 1}),
    ],
)
def test_a_whole_game_shows_each_key_what_the_engine_shows_its_seat(server, protocol, game, bots, options):
    client, seat = protocol(server), bots.index("")
    made, keys = client.sit(game, *bots, options=options)
    assert client.reason("GetRecord", key=keys[seat]) == "GAME_NOT_OVER"
    with client.watch(made.spectator_key) as watched, client.watch(keys[seat]) as own:
        spectated = [next(watched)]
        with ThreadPoolExecutor(1) as spectator:
            spectator.submit(spectated.extend, watched)
            played = play_on(client, keys[seat], own)
    record = from_message(Record, client("GetRecord", key=made.spectator_key).record)
    assert sha256(record.seed.encode()).hexdigest() == made.seed_sha256 == played[0].seed_sha256
    assert record.seed not in str([made, played, spectated])
    assert_is_what_the_engine_shows(played, record, seat)
    assert_is_what_the_engine_shows(spectated, record, None)
    assert list(record.result.places) == played[-1].observation.view.outcome.places


@pytest.mark.quick
def test_watch_goes_on_from_any_step(client):
    _, (key, _) = client.sit("sipa", "", "simple", options={"max_rounds": 2, "target": 99})
    with client.watch(key) as messages:
        played = play_on(client, key, messages)
    whole, last = events(played), played[-1].observation.view.step
    for step in None, *range(-1, last + 1):
        with client.watch(key, after_step=step) as messages:
            assert events(messages) == [event for event in whole if step is None or event.step > step]
    reloaded = client("GetTable", key=key).observation
    assert list(reloaded.events) == whole
    assert [each.round for each in reloaded.explanation.rounds] == [1, 2]
    assert client.reason("GetTable", key=key, after_step=-2) == "INVALID_STEP"


@pytest.mark.quick
def test_an_invitation_works_once_and_is_no_key(client):
    made = client("CreateTable", game="sipa", seats=[{"name": "Host"}, {}])
    mine, theirs = made.invitations
    assert client.reason("GetTable", key=theirs) == "BAD_KEY"
    assert client.reason("JoinTable", invitation=made.spectator_key) == "BAD_INVITATION"
    with client.watch(client("JoinTable", invitation=mine).key) as messages:
        assert [seat.joined for seat in next(messages).seats] == [True, False]
        name = "<b>Zoë</b>'; --"
        joined = client("JoinTable", invitation=theirs, name=f" {name} ", retry_secret="s" * 16)
        assert [(seat.name, seat.joined) for seat in next(messages).seats] == [("Host", True), (name, True)]
    assert (joined.seat, joined.table) == (1, made.table)
    assert client("JoinTable", invitation=theirs, retry_secret="s" * 16) == joined
    for secret in "", "t" * 16:
        assert client.reason("JoinTable", invitation=theirs, retry_secret=secret) == "INVITATION_USED"


@pytest.mark.quick
def test_a_move_sent_again_is_made_once(client):
    _, keys = client.sit("gin-rummy", "", "", options={"upcard_offer": False})
    draw = {"key": keys[0], "step": 0, "move": "draw"}
    with ThreadPoolExecutor(4) as taps:
        answers = list(taps.map(lambda _: client("Move", **draw), range(4)))
    assert all(answer == answers[0] for answer in answers)
    assert client.reason("Move", **draw | {"move": "take"}) == "STALE_STEP"
    for key in keys[0], keys[1], keys[1]:
        client.move(key)
    # It is seat 0's turn to draw again, and a late copy of its first move must not do that.
    late = client("Move", **draw | {"move": "DRAW"}).observation
    assert (late.view.step, "draw" in late.legal) == (4, True)
    assert client.reason("Move", **draw | {"step": 3}) == "STALE_STEP"


@pytest.mark.quick
def test_moves_made_at_once_answer_one_step(client):
    _, keys = client.sit("syncd", *[""] * 5)
    client("Move", key=keys[0], step=0, move="bid 0")
    assert client.reason("Move", key=keys[0], step=0, move="bid 1") == "STALE_STEP"
    assert client.reason("Move", key=keys[0], step=1, move="bid 1") == "NOT_YOUR_TURN"
    assert not client.view(keys[1]).HasField("held_move")
    with ThreadPoolExecutor(5) as players:
        bids = players.map(lambda n: client("Move", key=keys[n % 5], step=0, move=f"bid {n % 5}"), range(10))
        assert len(list(bids)) == 10
    seen = client("GetTable", key=keys[0]).observation
    assert (seen.view.step, seen.view.syncd.bids) == (5, [0, 1, 2, 3, 4])
    assert client.reason("Move", key=keys[0], step=4, move=seen.legal[0]) == "STALE_STEP"


@pytest.mark.quick
def test_a_key_gets_its_hint_and_arranges_its_hand(server, client):
    _, keys = client.sit("gin-rummy", "", "", hints=True)
    seen = client("GetTable", key=keys[0]).observation
    hint = server.stub.SuggestMove(service_pb2.SuggestMoveRequest(observation=seen, bot="random"))
    assert client("GetHint", key=keys[0], bot="random").hint == hint
    hand = service_pb2.ArrangeHandRequest(game="gin-rummy", cards=seen.view.hand)
    assert client("GetArrangement", key=keys[0]).arrangement == server.stub.ArrangeHand(hand)


@pytest.mark.quick
def test_luck_is_told_only_when_the_game_is_over(server, client):
    _, keys = client.sit("sipa", "", "", options={"max_rounds": 1})
    for _ in range(10):
        assert client.reason("GetLuck", key=keys[0]) == "GAME_NOT_OVER"
        seen = [client("GetTable", key=key).observation for key in keys]
        key, own = next((key, own) for key, own in zip(keys, seen) if own.legal)
        client("Move", key=key, step=own.view.step, move=own.legal[0])
    asked = service_pb2.JudgeLuckRequest(record=client("GetRecord", key=keys[0]).record)
    luck = client("GetLuck", key=keys[1]).luck
    assert luck == server.stub.JudgeLuck(asked).luck and [each.round for each in luck.rounds] == [1]


@pytest.mark.quick
def test_a_key_learns_what_its_own_cards_can_do_and_nothing_of_others(server, client):
    _, keys = client.sit("sipa", "", "")
    seen, other = (client("GetTable", key=key).observation for key in keys)
    cards = seen.view.hand[:1]
    attempts = client("GetAttempts", key=keys[0], cards=cards).attempts
    assert [each.moves for each in attempts] == [[f"play {cards[0]}"]]
    asked = service_pb2.CheckSelectionRequest(observation=seen, cards=cards)
    assert server.stub.CheckSelection(asked).attempts == attempts
    for card in other.view.hand[0], "2C":  # SIPA's pack has no twos.
        assert client.reason("GetAttempts", key=keys[0], cards=[card]) == "INVALID_HAND"
    assert client.reason("GetAttempts", key=keys[1], cards=other.view.hand[:1]) == "NOT_YOUR_TURN"


def test_resigning_ends_a_game_of_two(client):
    _, keys = client.sit("gin-rummy", "", "")
    client("Move", key=keys[0], step=0, move="pass")
    with client.watch(keys[0], after_step=1) as messages:
        next(messages)
        seen = client("Resign", key=keys[1]).observation
        (last,) = messages
    assert (seen.view.outcome.places, seen.view.outcome.reason) == ([1, 2], "resigned")
    assert not seen.legal and not seen.view.acting_seats
    assert [(event.kind, event.step, event.outcome) for event in events([last])] == [
        ("game-end", 2, seen.view.outcome)
    ]
    assert not client("GetTable", key=keys[0], after_step=2).observation.events
    assert client("Resign", key=keys[1]).observation == seen
    assert client.reason("Resign", key=keys[0]) == "GAME_OVER"
    assert client.reason("Move", key=keys[1], step=1, move="pass") == "GAME_OVER"
    record = client("GetRecord", key=keys[0]).record
    assert [(fault.seat, fault.kind, fault.move_index) for fault in record.result.faults] == [
        (1, "resigned", 1)
    ]
    replayed = json.loads(command("replay", "-", "--json", stdin=json.dumps(as_json(record))).stdout)
    assert [turn["seat"] for turn in replayed["turns"]] == [1]
    *_, winner, loser = command("replay", "-", stdin=json.dumps(as_json(record))).stdout.splitlines()
    assert re.search(r"seat 0 .*won", winner) and re.search(r"seat 1 resigned .*2$", loser)


def test_a_house_bot_plays_on_for_a_seat_that_resigns_and_it_is_placed_last(client):
    _, keys = client.sit("syncd", "", "", "", "random", options=SHORT)
    for key in keys[1], keys[0]:
        client("Resign", key=key)
    assert client.reason("Move", key=keys[0], step=0, move="bid 13") == "RESIGNED"
    with client.watch(keys[2]) as messages:
        last = play_on(client, keys[2], messages)[-1]
    outcome = last.observation.view.outcome
    assert (outcome.places[:2], outcome.reason) == ([3, 4], "max-rounds")
    assert last.observation.events[-1].outcome == outcome
    assert [seat.resigned for seat in last.seats] == [True, True, False, False]


def test_bots_alone_play_only_while_somebody_watches(client):
    made, _ = client.sit("sipa", "simple", "random", options=SHORT)
    time.sleep(0.5)
    with client.watch(made.spectator_key) as messages:
        first, *_, last = messages
    assert first.observation.view.step < 3 and last.observation.view.HasField("outcome")


@pytest.mark.parametrize("protocol", [nightly(Grpc), Connect])
def test_a_quiet_stream_stays_open_and_may_have_heartbeats(server, protocol):
    """The server's --client-timeout is one second, and an idle gRPC connection is closed after four."""
    client = protocol(server)
    _, keys = client.sit("sipa", "", "")
    with client.watch(keys[1]) as quiet, client.watch(keys[1], heartbeat_seconds=1) as beating:
        first = next(quiet)
        assert next(beating) == first
        for _ in range(5 if protocol is Grpc else 2):
            beat = next(beating).observation
            assert (beat.view, beat.events) == (first.observation.view, [])
        client.move(keys[0])
        assert len(until(quiet, lambda message: message.observation.view.step)) == 1


@pytest.mark.parametrize("protocol", [Grpc, Connect, GrpcWeb])
@pytest.mark.quick
def test_refusals(server, protocol):
    client = protocol(server)
    made, keys = client.sit("gin-rummy", "", "")
    table = {"game": "sipa", "seats": [{}, {}]}
    move = {"key": keys[0], "step": 0, "move": "pass"}
    invalid, precondition = "INVALID_ARGUMENT", "FAILED_PRECONDITION"
    bad_keys = "", "\0", made.table, f"{made.table}.{'0' * 32}", f"{'0' * 16}.{'0' * 32}"
    for call, fields, *expected in [
        ("CreateTable", table | {"game": "snap"}, invalid, "UNKNOWN_GAME"),
        ("CreateTable", table | {"seats": []}, invalid, "INVALID_OPTIONS"),
        ("CreateTable", table | {"seats": [{}, {"bot": "genius"}]}, invalid, "UNKNOWN_BOT"),
        ("CreateTable", table | {"seats": [{}, {"name": "x" * 41}]}, invalid, "INVALID_NAME"),
        ("CreateTable", table | {"options": {"max_rounds": 201}}, invalid, "INVALID_OPTIONS"),
        ("CreateTable", table | {"move_seconds": -1}, invalid, "INVALID_REQUEST"),
        ("CreateTable", table | {"bank_seconds": 10**6}, invalid, "INVALID_REQUEST"),
        ("CreateTable", table | {"timeouts_allowed": -1}, invalid, "INVALID_REQUEST"),
        ("CreateTable", table | {"seats": [{}, {"player": "x" * 201}]}, invalid, "INVALID_REQUEST"),
        ("FindTable", {"game": "sipa", "players": 3}, invalid, "INVALID_OPTIONS"),
        ("DeleteTable", {"table": "\0", "host_key": "x"}, invalid, "INVALID_REQUEST"),
        ("JoinTable", {"invitation": "x"}, "UNAUTHENTICATED", "BAD_INVITATION"),
        ("JoinTable", {"name": "a\nb"}, invalid, "INVALID_NAME"),
        ("JoinTable", {"name": "a\0"}, invalid, "INVALID_NAME"),
        ("JoinTable", {"retry_secret": "short"}, invalid, "INVALID_REQUEST"),
        *(("GetTable", {"key": key}, "UNAUTHENTICATED", "BAD_KEY") for key in bad_keys),
        ("Move", move | {"key": made.spectator_key}, "PERMISSION_DENIED", "SPECTATOR"),
        ("GetHint", {"key": made.spectator_key}, "PERMISSION_DENIED", "SPECTATOR"),
        ("Resign", {"key": made.spectator_key}, "PERMISSION_DENIED", "SPECTATOR"),
        ("Move", move | {"key": keys[1]}, precondition, "NOT_YOUR_TURN"),
        ("Move", move | {"step": None}, invalid, "INVALID_STEP"),
        ("Move", move | {"step": 1}, invalid, "INVALID_STEP"),
        ("Move", move | {"step": -1}, invalid, "INVALID_STEP"),
        ("Move", move | {"move": "fly"}, invalid, "UNREADABLE_MOVE"),
        ("Move", move | {"move": "draw"}, precondition, "ILLEGAL_MOVE"),
    ]:
        refused = refusal(client, call, **fields)
        assert [refused.code, refused.reason] == expected, (call, fields)
    assert refused.metadata["rule"]
    with client.watch("wrong") as messages:
        assert refusal(next, messages).reason == "BAD_KEY"
    assert client.view(keys[0]).step == 0


@pytest.mark.quick
def test_the_guides_program_plays_a_game(server, capsys):
    guide = (ROOT / "docs/guides/build-an-app.md").read_text()
    program = re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1]
    exec(program.replace("127.0.0.1:50051", server.address), {})
    assert sum(json.loads(capsys.readouterr().out)) > 0
