"""The public functions between states or observations and their JSON and bytes."""

import json
import subprocess
import sys

import msgspec
import pytest
from google.protobuf.json_format import Parse

import cardhall
from cardhall.engine.games import GAMES
from cardhall.serialization.observations import observation_message
from cardhall.v1 import state_pb2
from tests.server.games import play

pytestmark = pytest.mark.quick

STATE = cardhall.start("sipa", seed="a-secret-seed")
SEEN = cardhall.observe(STATE, 0)


@pytest.mark.parametrize("game", GAMES)
def test_values_come_back_whole_and_are_the_services_messages(game):
    steps = list(play(game, None))
    for state, log, _ in [*steps[:3], *steps[3::17], steps[-1]]:
        text, data = cardhall.to_json(state), cardhall.to_bytes(state)
        assert cardhall.state_from_json(text) == cardhall.state_from_bytes(data) == state
        assert Parse(text, state_pb2.GameState()) == state_pb2.GameState.FromString(data)
        for seat in 0, None:
            seen = cardhall.observe(state, seat, log)
            text, data = cardhall.to_json(seen), cardhall.to_bytes(seen)
            assert cardhall.observation_from_json(text) == cardhall.observation_from_bytes(data) == seen
            as_bots_get_it = msgspec.json.encode(seen)
            assert json.loads(text) == json.loads(as_bots_get_it)
            assert cardhall.observation_from_json(as_bots_get_it) == seen
            explained = observation_message(state, seat, log).SerializeToString()
            assert cardhall.observation_from_bytes(explained) == seen


@pytest.mark.parametrize(
    ("read", "write", "value", "other"),
    [
        (cardhall.state_from_json, cardhall.to_json, STATE, SEEN),
        (cardhall.state_from_bytes, cardhall.to_bytes, STATE, SEEN),
        (cardhall.observation_from_json, cardhall.to_json, SEEN, STATE),
        (cardhall.observation_from_bytes, cardhall.to_bytes, SEEN, STATE),
    ],
)
def test_what_is_damaged_forged_or_of_the_other_kind_is_refused(read, write, value, other):
    whole, first, second = write(value), *SEEN.view.hand[:2]
    if isinstance(whole, bytes):
        first, second = first.encode(), second.encode()
    texts = ["[]", "{}", "\ud800", "[" * 100_000] if isinstance(whole, str) else []
    for bad in whole[:0], whole[:-1], whole.replace(first, second), write(other), b"\xff", *texts:
        with pytest.raises(cardhall.GameError) as refused:
            read(bad)
        assert refused.value.reason == "INVALID_STATE" and "secret" not in str(refused.value)


@pytest.mark.parametrize(("damage", "named"), [({"seed": ""}, "seed"), ({"scores": [0]}, "players")])
def test_a_damaged_set_up_is_named(damage, named):
    fields = json.loads(cardhall.to_json(cardhall.start("sipa")))
    with pytest.raises(cardhall.GameError, match=named):
        cardhall.state_from_json(json.dumps(fields | damage))


@pytest.mark.parametrize("write", [cardhall.to_json, cardhall.to_bytes])
def test_only_a_state_or_an_observation_is_written(write):
    with pytest.raises(TypeError, match="View"):
        write(SEEN.view)


def test_a_bot_that_does_not_use_them_loads_no_protobuf():
    code = "import sys, cardhall, cardhall_bots; assert 'google.protobuf' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
