"""What only the HTTP listener has: JSON's mistakes, Connect's headers, CORS, health and the page."""

import gzip
import json

import pytest

from cardhall.v1.service_pb2 import StartGameRequest, StartGameResponse
from cardhall.web.practice import page
from tests.server.calling import by_http, refusal
from tests.server.server import Server

pytestmark = pytest.mark.quick

PATH = "/cardhall.v1.EngineService/StartGame"


@pytest.mark.parametrize(
    ("call", "body", "reason", "named"),
    [
        ("StartGame", '{"gmae": "sipa"}', "INVALID_REQUEST", "'game'"),
        ("ListGames", '{"all": true}', "INVALID_REQUEST", "'all'"),
        ("StartGame", '{"options": {"targt": 1}}', "INVALID_OPTIONS", "'target'"),
        ("StartGame", '{"options": {"aces": 1}}', "INVALID_OPTIONS", "options.aces"),
        ("StartGame", '{"options": {"target": true}}', "INVALID_OPTIONS", "options.target"),
        ("StartGame", '{"players": 2.5}', "INVALID_OPTIONS", "players"),
        ("StartGame", '{"players": 2147483648}', "INVALID_OPTIONS", "players"),
        ("StartGame", '{"seed": 7}', "INVALID_OPTIONS", "seed"),
        ("StartGame", '{"deals": [{"hands": [["KS"]]}]}', "INVALID_DEAL", "deals[0].hands[0]"),
        ("Observe", '{"state": {"sipa": {"rest": "KS"}}}', "INVALID_STATE", "state.sipa.rest"),
        ("Observe", '{"state": {"dealer": "KS"}}', "INVALID_STATE", "state.dealer"),
        ("Observe", '{"state": {"scores": [null]}}', "INVALID_STATE", "state.scores[0]"),
        ("ApplyMoves", '{"moves": [{"seat": "me"}]}', "INVALID_SEAT", "moves[0].seat"),
        ("Observe", '{"state": {"sipa": {"rest": ["KS"', "INVALID_STATE", "JSON"),
        ("Observe", '{"state": {"sipa": {}', "INVALID_STATE", "JSON"),
        ("StartGame", '{"game": "si', "INVALID_REQUEST", "JSON"),
        ("Observe", "{state: 1}", "INVALID_REQUEST", "JSON"),
        ("Observe", '{"state": {"new": 1, "format_version": 2}}', "INVALID_STATE", "2"),
        ("Observe", '{"state": {"state": {}}}', "INVALID_STATE", "position"),
        ("Observe", '{"state": {"syncd": {}, "sipa": {}}}', "INVALID_STATE", "syncd"),
        ("StartGame", "[]", "INVALID_REQUEST", "JSON"),
        ("StartGame", '{"game": "\\ud800"}', "INVALID_REQUEST", "JSON"),
        pytest.param("StartGame", '{"game":' + "[" * 100_000, "INVALID_REQUEST", "JSON", id="deep"),
    ],
)
def test_a_mistake_in_json_is_placed_and_not_quoted(server, call, body, reason, named):
    no = refusal(by_http, server, call, body.encode())
    assert (no.code, no.reason) == ("INVALID_ARGUMENT", reason)
    assert named in no.message
    assert "KS" not in no.message


def test_what_generated_connect_clients_send(server):
    loose = {"game": "sipa", "seed": "1", "players": "2", "options": {"maxRounds": 3.0}, "deals": None}
    position = by_http(server, "StartGame", json.dumps(loose).encode()).position
    request = StartGameRequest(game="sipa", seed="1", options={"max_rounds": 3}).SerializeToString()
    headers = {"content-type": "application/proto", "content-encoding": "gzip", "accept-encoding": "gzip"}
    answer = server.fetch(PATH, gzip.compress(request), headers)[2]
    assert StartGameResponse.FromString(gzip.decompress(answer)).position == position


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "words"),
    [
        (PATH, b"{}", {"content-type": "text/plain"}, 415, b"application/json"),
        (PATH, b"{}", {"content-type": "application/grpc"}, 415, b"application/json"),
        (PATH + "s", b"{}", {}, 404, b"'StartGame'"),
        (PATH, None, {}, 405, b""),
        (PATH, b"no gzip", {"content-encoding": "gzip"}, 400, b""),
        (PATH, gzip.compress(b" " * 3_000_000), {"content-encoding": "gzip"}, 429, b"2097152"),
        (PATH, b"{}", {"connect-timeout-ms": "soon"}, 400, b""),
        (PATH, b'{"game": "sipa"}', {"cookie": "\xff"}, 200, b"position"),
    ],
    ids=range(8),
)
def test_mistakes_in_http(server, path, body, headers, status, words):
    answer = server.fetch(path, body, {"content-type": "application/json", **headers})
    assert answer[0] == status
    assert words in answer[2]


def test_health_and_the_page(server):
    assert json.loads(server.fetch("/healthz")[2]) == {"status": "SERVING"}
    status, headers, body = server.fetch("/")
    assert (status, headers["content-type"], body.decode()) == (200, "text/html; charset=utf-8", page())


def test_cors_is_off_but_for_the_origins_named(server):
    def allowed(server, origin):
        asks = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
        headers = server.fetch(PATH, None, {"origin": origin, **asks}, method="OPTIONS")[1]
        return headers.get("access-control-allow-origin")

    assert allowed(server, "https://a.example") is None
    with Server(
        "--http", ":0", env={"CARDHALL_CORS_ORIGIN": "https://a.example,https://b.example"}
    ) as shared:
        assert allowed(shared, "https://b.example") == "https://b.example"
        assert allowed(shared, "https://c.example") is None
        headers = shared.post("StartGame", {}, {"origin": "https://a.example"})[1]
        assert "cardhall-reason" in headers["access-control-expose-headers"]
