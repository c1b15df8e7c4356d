import msgspec
import pytest
from google.protobuf.json_format import MessageToDict

import cardhall
from cardhall import Explanation, Observation, Outcome, State, explain, observe
from cardhall.engine.dealing import Deal, PreparedHand
from cardhall.engine.games import GAMES
from cardhall.engine.record import Fault, Record, Result
from cardhall.engine.state import SeatMove, Start
from cardhall.serialization.codec import from_message, to_bytes, to_message
from cardhall.v1.common_pb2 import Options
from tests.server.games import TABLES, play

pytestmark = pytest.mark.quick


def assert_same(kind, value):
    message = to_message(value)
    assert from_message(kind, type(message).FromString(to_bytes(value))) == value
    if kind is not State:
        spelt = MessageToDict(
            message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
        # As text, since Python holds true equal to 1.
        assert msgspec.json.encode(spelt, order="sorted") == msgspec.json.encode(value, order="sorted")


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_values_survive_protobuf_and_have_the_same_json(game, players):
    for state, log, _ in play(game, players):
        assert_same(State, state)
        assert_same(Observation, observe(state, [*range(players), None][state.step % (players + 1)], log))
        if explanation := explain(state, log):
            assert_same(Explanation, explanation)
    assert_same(Observation, observe(state, 0, log))
    assert_same(Outcome, state.outcome)


@pytest.mark.parametrize(
    "league",
    [{}, {"id": "a", "stage": 1, "deal": 2, "result": Result((0, 3), (2, 1), (Fault(0, "crash", 0, ""),))}],
)
@pytest.mark.parametrize("options", [{}, {"target": 3, "combos": False}])
def test_records(league, options):
    deals, moves = (Deal((PreparedHand(("7H",)), PreparedHand())), Deal()), (SeatMove(0, "play 7H"),)
    common = {"format_version": 1, "game": "sipa", "players": 2, "seed": "7", "bots": ()}
    common |= {
        "versions": ("a", "b"),
        "move_ms": (0.5,),
        "notes": ("why",),
        "hints": (1, 0),
        "luck": (0.25, -0.25),
    }
    assert_same(Record, Record(**common, options=options, deals=deals, moves=moves, **league))


@pytest.mark.parametrize("start", [Start(3, (9, 4), (1, 1), 0), Start(dealer=0), Start()])
def test_a_record_keeps_its_start(start):
    record = Record(
        format_version=1,
        game="sipa",
        players=2,
        seed="7",
        options={},
        deals=(),
        moves=(),
        bots=(),
        start=start,
    )
    assert from_message(Record, to_message(record)) == record
    assert msgspec.json.decode(msgspec.json.encode(record), type=Record) == record
    assert record.first_state() == cardhall.start("sipa", seed="7", start=start)


def test_the_message_has_every_games_options_and_no_others():
    wanted = {(option.name, option.is_switch) for game in GAMES.values() for option in game.options}
    fields = [field for field in Options.DESCRIPTOR.fields if field.name != "plugin"]
    assert {(field.name, field.type == field.TYPE_BOOL) for field in fields} == wanted
