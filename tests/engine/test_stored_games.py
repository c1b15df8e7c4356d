"""States and records that earlier versions wrote. Every later version must open them and play on.

Never change these files. When the format gets a new version, add a folder for it.
"""

import pytest
from google.protobuf import json_format
from msgspec import json

import cardhall
from cardhall.engine.games import GAMES
from cardhall.engine.inputs.validation import check_state
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import FORMAT_VERSION
from cardhall.serialization.codec import from_message
from cardhall.v1.record_pb2 import GameRecord
from cardhall.v1.state_pb2 import GameState
from tests.support import ROOT

pytestmark = pytest.mark.quick

STORED = ROOT / "tests/fixtures/games"
RECORDS = sorted(STORED.glob("*/*.record.json"))
each_record = pytest.mark.parametrize(
    "path", RECORDS, ids=[str(path.relative_to(STORED)) for path in RECORDS]
)


def beside(path, ending):
    return path.with_name(path.name.replace("record.json", ending)).read_bytes()


def read_record(path):
    return from_message(Record, json_format.Parse(path.read_text(), GameRecord()))


def play(state, moves, log=None):
    for each in moves:
        state = cardhall.apply(state, each.seat, each.move, log)
    return state


def test_each_game_is_stored_in_the_newest_format():
    newest = STORED / f"v{max(FORMAT_VERSION, RECORD_VERSION)}"
    assert {read_record(path).game for path in RECORDS if path.parent == newest} == set(GAMES)


@each_record
def test_a_record_replays_to_its_result(path):
    record = read_record(path)
    outcome = play(record.first_state(), record.moves).outcome
    assert (outcome.scores, outcome.places) == (record.result.scores, record.result.places)


@each_record
def test_a_state_from_mid_game_opens_and_plays_on_to_the_same_result(path):
    record = read_record(path)
    binary, text = GameState.FromString(beside(path, "state.binpb")), beside(path, "state.json")
    for message in binary, json_format.Parse(text, GameState()):
        state = from_message(cardhall.State, message)
        check_state(state)
        assert state == play(record.first_state(), record.moves[: state.step])
        assert play(state, record.moves[state.step :]).scores == record.result.scores


def holds_all_of(new, old):
    """Fields may be added, but none may go or change."""
    if isinstance(old, dict):
        return all(name in new and holds_all_of(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


@each_record
def test_a_seat_still_sees_what_it_saw(path):
    record, old, log = read_record(path), json.decode(beside(path, "observation.json")), cardhall.Log()
    state = play(record.first_state(log), record.moves[: old["view"]["step"]], log)
    new = json.decode(json.encode(cardhall.observe(state, old["view"]["seat"], log)))
    new["events"] = new["events"][-len(old["events"]) :]
    assert holds_all_of(new, old)
