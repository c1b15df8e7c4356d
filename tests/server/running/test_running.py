"""Servers as processes: starting, stopping, dying, and what guards them."""

import asyncio
import json
import os
import signal
import socket
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from threading import Event

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from prometheus_client import CollectorRegistry

import cardhall
from cardhall.serialization.codec import to_bytes, to_message
from cardhall.serialization.wire import PROTOBUF
from cardhall.server.calls import HouseBots
from cardhall.server.client import open_channel
from cardhall.server.dispatch import Dispatcher
from cardhall.v1 import service_pb2 as pb
from tests import support
from tests.server import bad_bots
from tests.server.calling import answers, by_grpc, by_http, refusal
from tests.server.games import play
from tests.server.server import Server, make_certificate
from tests.support import wait_for

pytestmark = pytest.mark.usefixtures("web_extra")


def is_healthy(channel):
    request = HealthCheckRequest(service="cardhall.v1.EngineService")
    return HealthStub(channel).Check(request, timeout=60).status == HealthCheckResponse.SERVING


@pytest.mark.nightly
def test_a_game_over_two_servers_and_a_restart_has_the_same_bytes_as_on_one(server):
    *steps, (end, _, _) = play("syncd", 3)
    setup = pb.StartGameRequest(game="syncd", options=end.options, seed="1", deals=[{}, {}])

    def positions(stub_for):
        played = [stub_for(0).StartGame(setup).position]
        for number, (_, _, move) in enumerate(steps, 1):
            request = pb.ApplyMovesRequest(state=played[-1].state, moves=[move])
            played.append(stub_for(number).ApplyMoves(request, wait_for_ready=True, timeout=60).position)
        return [position.SerializeToString() for position in played]

    with ExitStack() as running:
        other = running.enter_context(Server())

        def in_turn(number):
            if number == 41:  # In the middle of a trick, with moves held back.
                other.process.kill()
                other.process.wait()
                running.enter_context(Server("--listen", other.address))
            return (server, other)[number % 2].stub

        shared = positions(in_turn)
    assert shared == positions(lambda _: server.stub)
    assert pb.Position.FromString(shared[-1]).state.SerializeToString() == to_bytes(end)


def calls_in_flight(server):
    """A call on each listener whose request is held up. Gives the function that lets them finish."""
    release = Event()

    def slowly():
        release.wait(60)
        yield b""

    held = server.channel.stream_unary("/cardhall.v1.EngineService/ListGames").future(slowly())
    web = HTTPConnection(server.addresses["http"], timeout=60)
    headers = {"content-type": "application/json", "content-length": "2"}
    web.request("POST", "/cardhall.v1.EngineService/ListGames", b"{", headers)
    # Health checks take no place, and are answered after these. Any other call could take theirs first.
    assert is_healthy(server.channel) and server.fetch("/healthz")[0] == 200

    def finish():
        release.set()
        web.send(b"}")
        return pb.ListGamesResponse.FromString(held.result(60)).games, json.load(web.getresponse())["games"]

    return finish


@pytest.mark.parametrize("workers", [1, 2])
def test_on_sigterm_it_turns_unhealthy_and_finishes_its_calls(workers):
    with Server("--http", ":0", "--drain", 3, "--workers", workers) as server:
        watch = HealthStub(server.channel).Watch(HealthCheckRequest(), timeout=60)
        assert next(watch).status == HealthCheckResponse.SERVING
        finish = calls_in_flight(server)
        server.process.terminate()
        assert next(watch).status == HealthCheckResponse.NOT_SERVING
        watch.cancel()
        wait_for(lambda: server.fetch("/healthz")[0] == 503)
        wait_for(lambda: not answers(by_grpc, server.channel))
        assert all(finish())
        assert server.process.wait(60) == 0
        assert server.logged("stopped")


def test_calls_past_the_limit_are_refused_at_once():
    with Server("--http", ":0", "--max-calls", 2) as server:
        finishes = [calls_in_flight(server) for _ in range(2)]
        for call, to in ((by_grpc, server.channel), (by_http, server)):
            assert refusal(call, to, "ListGames").code == "RESOURCE_EXHAUSTED"
        assert all(all(finish()) for finish in finishes)
        assert wait_for(lambda: answers(by_grpc, server.channel) and answers(by_http, server))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_tls_and_the_token_guard_both_listeners(tmp_path):
    (_, cert, _, key), trust = make_certificate(tmp_path)
    token = tmp_path / "token"
    token.write_text("sesame\n")
    settings = {"HTTP": ":0", "TLS_CERT": cert, "TLS_KEY": key, "TOKEN_FILE": token}
    with Server(env={f"CARDHALL_{name}": str(value) for name, value in settings.items()}) as server:
        for given in (None, "sesam", "sesame!", "sesame"):
            headers = {"authorization": f"Bearer {given}"} if given else {}
            assert server.post("ListGames", {}, headers, trust)[0] == (200 if given == "sesame" else 401)
            with open_channel(server.address, ca=cert.read_bytes(), token=given) as channel:
                assert is_healthy(channel)
                if given == "sesame":
                    assert answers(by_grpc, channel)
                else:
                    no = refusal(by_grpc, channel, "Observe", b"not even read")
                    assert (no.code, no.reason) == ("UNAUTHENTICATED", "BAD_TOKEN")
        assert [server.fetch(path, tls=trust)[0] for path in ("/", "/healthz")] == [200, 200]
        for tls in (False, True):  # Neither plain text nor the public authorities will do.
            with open_channel(server.address, tls=tls, token="sesame") as channel:
                assert refusal(by_grpc, channel, "ListGames").code == "UNAVAILABLE"
        with pytest.raises(OSError):
            server.fetch("/healthz")
        assert "sesame" not in server.log


@pytest.mark.parametrize(
    ("host", "token", "warnings"),
    [("0.0.0.0", {}, 1), ("0.0.0.0", {"CARDHALL_TOKEN": "sesame"}, 0), ("", {}, 0)],
)
def test_beyond_loopback_with_no_token_is_warned_of(host, token, warnings):
    with Server("--listen", f"{host}:0", "--metrics", "0.0.0.0:0", env=token) as wide:
        assert [json.loads(line)["level"] for line in wide.log.splitlines()].count("warning") == warnings
        with open_channel(wide.address.replace("0.0.0.0", "127.0.0.1"), token="sesame") as channel:
            assert answers(by_grpc, channel)


def test_old_connections_are_closed():
    with Server("--max-connection-age", 1) as server:
        states = []
        assert answers(by_grpc, server.channel)
        server.channel.subscribe(states.append)
        wait_for(lambda: grpc.ChannelConnectivity.IDLE in states)
        server.channel.unsubscribe(states.append)
        assert answers(by_grpc, server.channel)


@pytest.mark.parametrize(
    ("flags", "env", "named"),
    [
        ("--listen TAKEN", {}, "--listen TAKEN"),
        ("--http TAKEN", {}, "--http TAKEN"),
        ("--metrics TAKEN", {}, "--metrics TAKEN"),
        ("--listen 127.0.0.1:8765 --http 127.0.0.1:port", {}, "--http"),
        ("--tls-cert cert.pem", {}, "--tls-key"),
        ("--tls-cert /dev/null --tls-key /dev/null", {}, "/dev/null"),
        ("--token-file nowhere", {}, "nowhere"),
        ("", {"CARDHALL_TOKEN": ""}, "CARDHALL_TOKEN"),
        ("", {"CARDHALL_TOKEN_FILE": ""}, "CARDHALL_TOKEN_FILE"),
        ("", {"CARDHALL_TLS_CERT": "", "CARDHALL_TLS_KEY": ""}, "CARDHALL_TLS_CERT"),
        ("--trusted-proxy nginx", {}, "--trusted-proxy"),
        ("--cors-origin https://a.example/", {}, "--cors-origin"),
        ("", {"CARDHALL_WORKERS": "0"}, "CARDHALL_WORKERS"),
    ],
)
def test_bad_settings(flags, env, named):
    """By the time that it takes its ports, the server has taken over its process's signals."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        run = support.cardhall_process if "--http" in flags or "TAKEN" in flags else support.cardhall
        done = run("serve", *flags.replace("TAKEN", address).split(), env=env, code=2)
    assert named.replace("TAKEN", address) in done.stderr


def test_without_the_web_extra_the_flag_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "starlette", None)
    assert "cardhall[web]" in support.cardhall("serve", "--http", ":0", code=2).stderr


def test_a_bug_is_logged_by_its_place_and_not_its_message(capfd):
    state = cardhall.start("sipa")
    body = pb.SuggestMoveRequest(observation=to_message(cardhall.observe(state, 0))).SerializeToString()
    bots = HouseBots(("simple",), bad_bots.broken, None)
    with closing(Dispatcher(bots, None, 1, CollectorRegistry())) as dispatcher:
        error = asyncio.run(dispatcher.answer("SuggestMove", PROTOBUF, body))
    logged = capfd.readouterr().err
    assert (error.code, json.loads(logged.splitlines()[0])["error"]) == ("INTERNAL", "KeyError")
    assert os.path.basename(bad_bots.__file__) in logged
    assert not any(card in logged + error.message for card in map(repr, cardhall.view(state, 0).hand))
