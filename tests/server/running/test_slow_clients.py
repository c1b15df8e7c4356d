"""Clients that are slow, idle or without the token, beside one that belongs."""

import json
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from threading import Event

import grpc
import psutil
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

import cardhall
from cardhall.serialization.codec import to_message
from cardhall.server import limits
from cardhall.server.client import open_channel
from cardhall.server.listeners.sockets import allow_many_connections
from cardhall.server.settings import HttpSettings
from cardhall.v1.service_pb2 import BatchApplyMovesRequest
from tests.server.calling import as_json, by_grpc, by_http, refusal
from tests.server.server import Server, make_certificate
from tests.support import wait_for

pytestmark = pytest.mark.usefixtures("web_extra")

PORTS = "--http", ":0", "--metrics", ":0"
TOKEN, BEARER = {"CARDHALL_TOKEN": "sesame"}, {"authorization": "Bearer sesame"}
LIST_GAMES = "/cardhall.v1.EngineService/ListGames"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
NEED_NO_TOKEN = [REFLECTION, "/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"]
HALF_A_CALL = (
    f"POST {LIST_GAMES} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: 9\r\n\r\n{{"
).encode()


@pytest.fixture
def held():
    allow_many_connections()
    with ExitStack() as stack:
        yield stack


def silent_call(held, channel, path):
    """A call whose request never comes."""
    over = Event()
    held.callback(over.set)
    return channel.stream_stream(path)(iter(over.wait, True), timeout=60)


def connect(held, server, listener, sending=b""):
    host, port = server.addresses[listener].split(":")
    connection = held.enter_context(socket.create_connection((host, port), timeout=30))
    connection.sendall(sending)
    return connection


def read_until_closed(connection):
    """How many bytes came. It raises TimeoutError if the server keeps the connection."""
    count = 0
    with suppress(ConnectionError):
        while chunk := connection.recv(1 << 16):
            count += len(chunk)
    return count


def assert_serves(server):
    with open_channel(server.address, token="sesame") as channel:
        assert by_grpc(channel, "ListGames").games
        assert (
            HealthStub(channel).Check(HealthCheckRequest(), timeout=60).status == HealthCheckResponse.SERVING
        )
        asked = iter([ServerReflectionRequest(list_services="")])
        (listed,) = ServerReflectionStub(channel).ServerReflectionInfo(asked, timeout=60)
        assert "cardhall.v1.EngineService" in [each.name for each in listed.list_services_response.service]
    assert server.post("ListGames", {}, BEARER)[0] == 200
    assert server.metric("cardhall_rpc_requests_total", method="ListGames", code="OK") >= 2


def test_idle_calls_without_the_token_hold_no_thread_and_no_place(held):
    with Server(*PORTS, "--max-calls", 1, "--client-timeout", 3600, env=TOKEN) as server:
        process = psutil.Process(server.process.pid)
        threads = process.num_threads()
        idle = [silent_call(held, server.channel, path) for path in NEED_NO_TOKEN for _ in range(80)]
        refused = [silent_call(held, server.channel, LIST_GAMES) for _ in range(80)]
        assert {call.code() for call in refused} == {grpc.StatusCode.UNAUTHENTICATED}
        wait_for(lambda: sum(not call.done() for call in idle) == limits.MAX_OPEN_CALLS)
        for listener in "http", "metrics":
            for _ in range(80):
                connect(held, server, listener, HALF_A_CALL[:20])
        assert_serves(server)
        assert process.num_threads() < threads + 20
        held.close()


@pytest.mark.parametrize("listener", ["http", "metrics", "tls"])
def test_the_oldest_idle_connections_make_room_for_new_ones(held, listener, tmp_path):
    flags, trust = make_certificate(tmp_path) if listener == "tls" else ((), None)
    listener, path = ("metrics", "/metrics") if listener == "metrics" else ("http", "/healthz")
    with Server(*PORTS, *flags, "--max-calls", 1, "--client-timeout", 3600) as server:
        process = psutil.Process(server.process.pid)
        files = process.num_fds()
        idle = [connect(held, server, listener) for _ in range(limits.MAX_WAITING_CONNECTIONS + 100)]
        assert server.fetch(path, listener=listener, tls=trust)[0] == 200
        assert read_until_closed(idle[0]) == 0
        wait_for(lambda: process.num_fds() < files + limits.MAX_WAITING_CONNECTIONS + 20)


def test_grpc_takes_only_so_many_connections(held):
    cap = HttpSettings(max_calls=1).max_connections
    with Server("--max-calls", 1, "--client-timeout", 3600) as server:
        assert by_grpc(server.channel, "ListGames").games
        # The server speaks first on a connection that it takes.
        taken = [each for _ in range(cap + 50) if (each := connect(held, server, "grpc")).recv(1)]
        assert len(taken) == cap - 1
        assert by_grpc(server.channel, "ListGames").games
        held.close()
        with open_channel(server.address) as channel:
            assert HealthStub(channel).Check(HealthCheckRequest(), wait_for_ready=True, timeout=60)


@pytest.mark.clock
def test_whoever_keeps_the_server_waiting_is_let_go(held):
    with Server(*PORTS, "--max-calls", 1, "--client-timeout", 2) as server:
        watcher = HealthStub(server.channel).Watch(HealthCheckRequest(), timeout=60)
        calls = [silent_call(held, server.channel, path) for path in [LIST_GAMES, *NEED_NO_TOKEN]]
        connections = [
            connect(held, server, listener, sending)
            for listener in ("http", "metrics")
            for sending in (b"", HALF_A_CALL[:20], HALF_A_CALL)
        ]
        connections.append(connect(held, server, "grpc"))
        dripping = connect(held, server, "http", b"GET / HTTP/1.1\r\ncookie: ")
        with pytest.raises(ConnectionError):
            wait_for(lambda: dripping.sendall(b"a"), 30)
        assert {call.code() for call in calls} == {grpc.StatusCode.DEADLINE_EXCEEDED}
        for connection in connections:
            read_until_closed(connection)
        assert_serves(server)
        assert not watcher.done()
        watcher.cancel()
        assert {json.loads(line)["level"] for line in server.log.splitlines()} == {"info"}


@pytest.mark.clock
def test_a_response_that_nobody_reads_is_dropped_and_a_slow_answer_is_not():
    item = {"state": as_json(to_message(cardhall.start("rummy", players=6)))}
    with Server(*PORTS, "--client-timeout", 1) as server:
        path, body = "/cardhall.v1.EngineService/BatchApplyMoves", json.dumps({"requests": [item] * 1000})
        process, clients = psutil.Process(server.process.pid), []
        server.stub.BatchApplyMoves(BatchApplyMovesRequest())  # The first long call opens pipes, which stay.
        files = process.num_fds()
        for _ in range(4):  # The last waits for longer than the timeout in the queue.
            clients.append(client := HTTPConnection(server.addresses["http"], timeout=60))
            client.request("POST", path, body, {"content-type": "application/json"})
        assert len(json.load(clients[-1].getresponse())["results"]) == 1000
        clients[-1].close()
        wait_for(lambda: process.num_fds() <= files)
        for client in clients:
            client.close()


def test_a_request_without_the_token_is_refused_from_its_headers(held):
    with Server(*PORTS, env=TOKEN) as server:
        client = HTTPConnection(server.addresses["http"], timeout=10)
        held.callback(client.close)
        client.request(
            "POST", LIST_GAMES, b"", {"content-type": "application/json", "content-length": "2000000"}
        )
        response = client.getresponse()
        assert (response.status, json.load(response)["code"]) == (401, "unauthenticated")
        # This client asks for the connection to be closed, and reads only once it has sent everything.
        assert refusal(by_http, server, "ListGames", b" " * 20_000_000).reason == "BAD_TOKEN"
        held.close()


def test_large_requests_without_the_token_take_no_memory(held):
    with Server(*PORTS, env=TOKEN) as server:
        assert_serves(server)
        process, body = psutil.Process(server.process.pid), b" " * 2_000_000
        before = process.memory_info().rss
        head = HALF_A_CALL.replace(b"length: 9", b"length: 2000002")
        for _ in range(100):
            connect(held, server, "http", head + body)
        calls = [server.channel.unary_unary(LIST_GAMES).future(body, timeout=60) for _ in range(100)]
        assert {call.code() for call in calls} == {grpc.StatusCode.UNAUTHENTICATED}
        assert process.memory_info().rss - before < 50_000_000
        for path in NEED_NO_TOKEN:
            call = server.channel.stream_stream(path)(iter([body]), timeout=60)
            assert call.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        held.close()
