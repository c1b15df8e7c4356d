"""A server with tables: its start and stop, its token and limits, and what it keeps and tells."""

import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from cardhall.tables.errors import BadStore
from cardhall.tables.storage.databases import database_at
from cardhall.tables.storage.preparing import prepare
from tests.server.calling import refusal
from tests.server.server import Server
from tests.support import need_module, wait_for
from tests.tables.clients import PATH, Connect, Grpc, GrpcWeb, until_step
from tests.tables.stores import sql

TABLE = {"game": "sipa", "seats": [{}, {}]}


def test_health_and_reflection_know_the_service(server):
    name = "cardhall.v1.TableService"
    assert (
        HealthStub(server.channel).Check(HealthCheckRequest(service=name)).status
        == HealthCheckResponse.SERVING
    )
    reflected = ProtoReflectionDescriptorDatabase(server.channel)
    assert name in reflected.get_services()
    assert reflected.FindFileContainingSymbol(name).name.endswith("tables.proto")


@pytest.mark.quick
def test_no_secret_is_stored_logged_or_counted(server, client, sqlite_file):
    made, keys = client.sit("sipa", "", "")
    client.move(keys[0])
    client.reason("JoinTable", invitation=made.invitations[0])
    client("Resign", key=keys[0])
    stored = repr(sql(sqlite_file, "SELECT * FROM cardhall_tables JOIN cardhall_changes ON id = table_id"))
    told = server.log + server.fetch("/metrics", listener="metrics")[2].decode()
    assert made.table in stored and "INVITATION_USED" in told
    for secret in *keys, *made.invitations, made.spectator_key:
        assert secret.split(".")[1] not in stored + told
    assert client("GetRecord", key=keys[0]).record.seed not in told


def test_newcomers_mistakes_over_http_are_explained(server):
    as_json = {"content-type": "application/json"}
    status, _, body = server.fetch(PATH + "Watch", b"{}", as_json)
    assert (status, "application/connect+json" in json.loads(body)["message"]) == (415, True)
    status, _, body = server.fetch(PATH + "GetTabel", b"{}", as_json)
    assert (status, "GetTable" in json.loads(body)["message"]) == (404, True)
    for protocol in Grpc, Connect:
        assert refusal(protocol(server), "GetTable", key="k" * 20_000).code == "RESOURCE_EXHAUSTED"


def test_with_a_token_only_its_holder_makes_tables_and_streams_have_their_own_limit(tmp_path, monkeypatch):
    need_module("connectrpc")
    monkeypatch.chdir(tmp_path)
    flags = "--http", ":0", "--metrics", ":0", "--cors-origin", "https://a.example"
    flags += "--tables-per-minute", 1, "--max-calls", 1, "--max-watchers", 2
    with Server("--tables", *flags, env={"CARDHALL_TOKEN": "sesame"}) as server:
        assert (tmp_path / "tables.db").stat().st_mode & 0o777 == 0o600
        for protocol in Grpc, Connect, GrpcWeb:
            assert protocol(server, "wrong").reason("CreateTable", **TABLE) == "BAD_TOKEN"
            assert protocol(server).reason("FindTable", game="sipa") == "BAD_TOKEN"
            made = protocol(server, "sesame")("CreateTable", **TABLE, hints=True)
        guest, browser, stranger = Grpc(server), Connect(server), Grpc(server)
        key, other_key = (browser("JoinTable", invitation=each).key for each in made.invitations)
        stranger.headers["x-forwarded-for"] = "192.0.2.2"
        guest.headers["x-forwarded-for"] = "192.0.2.1"
        assert server.post("ListGames", {}, {"authorization": f"Bearer {key}"})[0] == 401
        asks = {"origin": "https://a.example", "access-control-request-method": "POST"}
        asks["access-control-request-headers"] = "content-type,connect-protocol-version"
        assert server.fetch(PATH + "Watch", None, asks, method="OPTIONS")[0] == 200
        for _ in range(2):
            with (
                guest.watch(key) as first,
                browser.watch(made.spectator_key) as second,
                stranger.watch(other_key) as third,
            ):
                assert next(first).table == next(second).table
                assert refusal(next, third).reason == "TOO_MANY_WATCHERS"
                assert guest("GetHint", key=key).hint.move
                assert server.metric("cardhall_table_watchers") == 2
            wait_for(lambda: server.metric("cardhall_table_watchers") == 0)
        assert server.metric("cardhall_rpc_requests_total", method="Watch", code="OK") == 4
        with guest.watch(key) as first, browser.watch(other_key) as second:
            assert next(first).table == next(second).table
            server.process.terminate()
            for stream in first, second:
                refused = refusal(list, stream)
                assert (refused.code, refused.reason) == ("UNAVAILABLE", "SHUTTING_DOWN")
            assert server.process.wait(8) == 0  # Sooner than the ten seconds that calls are given.
        assert not server.logged("bug")


@pytest.mark.nightly
def test_a_file_outlives_a_kill_is_shared_by_servers_and_loses_its_old_tables(tmp_path):
    file = tmp_path / "tables.db"
    with Server("--tables", file, "--tables-per-minute", 12) as first:
        client = Grpc(first)
        (old, _), (recent, _), (_, keys) = (client.sit("sipa", "", bot) for bot in ("random", "random", ""))
        for table, days in (old, 31), (recent, 29):
            seen_at = time.time() - days * 86400
            sql(file, "UPDATE cardhall_tables SET seen_at = ? WHERE id = ?", seen_at, table.table)
        assert client.reason("CreateTable", **TABLE) == "RATE_LIMITED"
        with Server(env={"CARDHALL_TABLES": str(file), "CARDHALL_TABLES_PER_MINUTE": "2"}) as second:
            other = Grpc(second)
            wait_for(lambda: not sql(file, "SELECT * FROM cardhall_changes WHERE table_id = ?", old.table))
            assert other.reason("CreateTable", **TABLE) == "RATE_LIMITED"
            for each in client, other:
                assert each.reason("GetTable", key=old.spectator_key) == "BAD_KEY"
                assert each("GetTable", key=recent.spectator_key).table == recent.table
            with other.watch(keys[1]) as messages:
                next(messages)
                move = client.move(keys[0])
                first.process.send_signal(signal.SIGKILL)
                until_step(messages, 1)
            assert other("Move", **move).observation.view.step == 1


def test_no_process_writes_while_another_may_be_in_a_checkpoint(client, sqlite_file):
    """SQLite's own lock is free by then, and to write is the WAL-reset bug."""
    made, keys = client.sit("sipa", "", "")
    count = "SELECT count(*) FROM cardhall_changes WHERE table_id = ?", made.table
    move = client("GetTable", key=keys[0]).observation.legal[0]
    with ThreadPoolExecutor() as threads:
        with database_at(str(sqlite_file)).writing():
            moving = threads.submit(client, "Move", key=keys[0], step=0, move=move)
            assert not wait([moving], timeout=1).done
            assert sql(sqlite_file, *count) == [(2,)]
        assert moving.result().observation.view.step == 1


@pytest.mark.nightly
def test_a_server_without_tables_has_none_and_loads_no_sqlalchemy(tmp_path):
    need_module("connectrpc")
    (tmp_path / "sqlalchemy.py").write_text("raise SystemExit('it was imported')")
    with Server("--http", ":0", env={"PYTHONPATH": str(tmp_path)}) as server:
        assert server.post("StartGame", {"game": "sipa"})[0] == 200
        assert refusal(Grpc(server), "CreateTable", **TABLE).code == "UNIMPLEMENTED"
        assert server.fetch(PATH + "CreateTable", b"{}")[0] == 404


@pytest.mark.quick
def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    (text := tmp_path / "notes.txt").write_text("not a database\n" * 100)
    sql(foreign := tmp_path / "league.db", "CREATE TABLE games (id)")
    before = text.read_bytes(), foreign.read_bytes()
    for path in text, foreign, tmp_path, tmp_path / "missing" / "tables.db":
        with pytest.raises(BadStore, match=path.name):
            prepare(str(path))
    assert (text.read_bytes(), foreign.read_bytes()) == before
    assert set(tmp_path.iterdir()) == {text, foreign}


@pytest.mark.parametrize(
    "location",
    [
        "",
        ":memory:",
        "mysql://me:sesame@{address}/db",
        "postgresql:/me:sesame@{address}/db",
        "postgresql://me:sesame",
        "postgresql://me:open@sesame@{address}/db",
        "me:sesame@{address}/db",
        "user=me password=sesame",
        "postgresql://me:sesame@{address}/db",
        "postgres://me@{address}/db?password=sesame",
        "postgres://me:sesame@{address}/db?no_such_option=1",
        "postgres://me:sesame@{address}/db?port=x",
    ],
)
def test_a_wrong_url_is_refused_without_its_password(location, tmp_path, monkeypatch, postgres):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadStore) as raised:
        prepare(location.format(address=postgres.address))
    assert "sesame" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(BadStore, match=r"cardhall\[postgres\]"):
        prepare("postgresql:///tables")
