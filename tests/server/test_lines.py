"""`cardhall engine` as a process. test_calls.py holds its answers to the service's."""

import json
import os
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from cardhall.server.limits import MAX_MESSAGE_BYTES
from tests.server.calling import exchange
from tests.support import CARDHALL, cardhall_process

pytestmark = pytest.mark.quick

GOOD = b'{"id":1,"call":"ListGames"}'
# The line, and its answer's id, reason and a word of its message.
BAD_LINES = {
    "no JSON": (b"hello", None, "INVALID_REQUEST", "JSON"),
    "cut short": (GOOD[:-1], None, "INVALID_REQUEST", "JSON"),
    "two calls": (GOOD * 2, None, "INVALID_REQUEST", "JSON"),
    "a comma too many": (GOOD[:-1] + b",}", None, "INVALID_REQUEST", "byte 27"),
    "a list": (b"[%b]" % GOOD, None, "INVALID_REQUEST", "object"),
    "deep": (b'{"id":1,"request":' + b"[" * 100_000, None, "INVALID_REQUEST", "JSON"),
    "Latin-1": (b'{"id":"\xe9","call":"ListGames"}', None, "INVALID_REQUEST", "UTF-8"),
    "half a character": (b'{"id":"\\ud800","call":"ListGames"}', None, "INVALID_REQUEST", ""),
    "blank": (b"", None, "INVALID_REQUEST", "blank"),
    "blank, from Windows": (b" \r", None, "INVALID_REQUEST", "blank"),
    "no id": (b'{"call":"ListGames"}', None, "INVALID_REQUEST", "its id"),
    "a null id": (b'{"id":null,"call":"ListGames"}', None, "INVALID_REQUEST", "its id"),
    "no call": (b'{"id":2}', 2, "INVALID_REQUEST", "its call"),
    "a list as the call": (b'{"id":2,"call":[]}', 2, "INVALID_REQUEST", "its call"),
    "an unknown call": (b'{"id":2,"call":"PlayOuts"}', 2, "UNKNOWN_CALL", "'PlayOut'"),
    "a method that is no call": (b'{"id":2,"call":"_level"}', 2, "UNKNOWN_CALL", "_level"),
    "an unknown field": (b'{"id":2,"call":"ListGames","requst":{}}', 2, "INVALID_REQUEST", "'request'"),
    "a request's field": (b'{"id":2,"call":"StartGame","game":"sipa"}', 2, "INVALID_REQUEST", "in request"),
    "no game": (b'{"id":2,"call":"StartGame"}', 2, "UNKNOWN_GAME", "missing"),
    "a view as the observation": (
        b'{"id":2,"call":"PlayOut","request":{"observation":{"game":"sipa"}}}',
        2,
        "INVALID_STATE",
        "no view",
    ),
    "first moves in no state": (
        b'{"id":2,"call":"PlayOut","request":{"first_moves":[{"seat":0,"move":"draw"}]}}',
        2,
        "INVALID_REQUEST",
        "states",
    ),
    "text as the request": (b'{"id":2,"call":"ListGames","request":""}', 2, "INVALID_REQUEST", "object"),
    "a misspelt state": (
        b'{"id":2,"call":"PlayOut","request":{"states":[{"gam":1}]}}',
        2,
        "INVALID_STATE",
        "states[0]",
    ),
    "a byte too long": (GOOD.ljust(MAX_MESSAGE_BYTES + 1), None, "TOO_LARGE", "2,097,152"),
    "two bytes too long": (GOOD.ljust(MAX_MESSAGE_BYTES) + b"\r ", None, "TOO_LARGE", "2,097,152"),
    "far too long": (b" " * 3 * MAX_MESSAGE_BYTES + GOOD, None, "TOO_LARGE", "2,097,152"),
}


@pytest.mark.parametrize("kind", BAD_LINES)
def test_a_bad_line_gets_one_error_and_the_next_is_answered(engine, kind):
    line, id, reason, named = BAD_LINES[kind]
    answer = exchange(engine, line)
    assert (answer.keys(), answer["id"], answer["error"]["reason"]) == ({"id", "error"}, id, reason)
    assert named in answer["error"]["message"]
    assert exchange(engine, b'{"id":"next","call":"ListGames"}')["id"] == "next"


def test_a_line_may_end_in_crlf_and_be_as_long_as_the_limit(engine):
    for line in GOOD + b"\r", GOOD.ljust(MAX_MESSAGE_BYTES), GOOD.ljust(MAX_MESSAGE_BYTES) + b"\r":
        assert exchange(engine, line) == exchange(engine, GOOD)


def test_only_an_observation_may_have_unknown_fields(engine):
    def ask(call, **request):
        answer = exchange(engine, json.dumps({"id": 1, "call": call, "request": request}).encode())
        return answer.get("response") or answer["error"]["reason"]

    position = ask("StartGame", game="sipa")["position"]
    seen = position["observations"][0]
    newer = json.loads(json.dumps(seen), object_hook=lambda fields: fields | {"novelty": [{}]})
    assert ask("PlayOut", observation=newer)["results"] == ask("PlayOut", observation=seen)["results"]
    assert ask("PlayOut", states=[position["state"] | {"novelty": 1}]) == "INVALID_STATE"
    assert ask("PlayOut", observation=seen, novelty=1) == "INVALID_REQUEST"
    for wrong in (
        7,
        [],
        {"view": [[]]},
        {"veiw": seen["view"]},
        {"view": {"game": "no", "options": {}, "plugin": {}}},
    ):
        assert ask("PlayOut", observation=wrong) == "INVALID_STATE"


@pytest.mark.parametrize("id", [0, -1, 1.5, 2**63 + 1, "", 'é\n"'])
def test_an_id_comes_back_as_it_was(engine, id):
    answer = exchange(engine, json.dumps({"id": id, "call": "ListGames"}).encode())
    assert answer["id"] == id and answer["response"]["games"]


def test_it_answers_in_order_to_the_end_of_input_and_loads_nothing_slow():
    lines = '{"id":1,"call":"PlayOut"}\nnonsense\n{"id":3,"call":"StartGame","request":{"game":"sipa"}}'
    done = cardhall_process("engine", stdin=lines, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [1, None, 3]
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "google.protobuf" in loaded
    assert not loaded & {"asyncio", "grpc", "google.rpc", "importlib.metadata", "numpy", "structlog", "typer"}


@pytest.mark.parametrize(("ending", "code"), [("closed", 0), (signal.SIGTERM, 130)])
def test_it_ends_quietly(ending, code):
    with subprocess.Popen([CARDHALL, "engine"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as engine:
        exchange(engine, GOOD)
        if ending == "closed":
            engine.stdout.close()
            os.write(engine.stdin.fileno(), GOOD + b"\n")
        else:
            engine.send_signal(ending)
        assert (engine.wait(60), engine.stderr.read()) == (code, b"")


def test_a_bot_that_prints_and_fails_spoils_one_answer_only():
    program = (
        "from cardhall.server import calls, lines\n"
        "lines.serve(calls.HouseBots(('simple',), lambda *_: print('thinking', flush=True) or 1 / 0, None))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdin=PIPE, stdout=PIPE, stderr=PIPE) as engine:
        started = exchange(engine, b'{"id":1,"call":"StartGame","request":{"game":"sipa"}}')
        line = {"id": 2, "call": "PlayOut", "request": {"states": [started["response"]["position"]["state"]]}}
        assert exchange(engine, json.dumps(line).encode())["error"]["reason"] == "INTERNAL"
        assert exchange(engine, GOOD)["response"]["games"]
        rest, log = engine.communicate()
    assert rest == b"" and b"thinking" in log and b"ZeroDivisionError" in log
