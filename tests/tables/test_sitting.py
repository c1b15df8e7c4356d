"""`cardhall sit`."""

import json
import select
import shlex
import socket
import socketserver
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread

import msgspec
import pytest

from cardhall import Log, apply
from cardhall.engine.record import Record
from cardhall.serialization.codec import from_message
from tests.language.mock import Mock
from tests.plugins.installing import with_hearts
from tests.server.server import Server
from tests.support import (
    CARDHALL,
    ENV,
    cardhall,
    cardhall_process,
    free_address,
    need_module,
    nightly,
    wait_for,
)
from tests.tables.clients import PATIENCE, Grpc
from tests.tables.stores import lose_last_change, sql

BOT = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("sitter.py"))])
PATIENT = "--limit", "move_ms=0", "--limit", "start_ms=60000"


@pytest.fixture
def env(tmp_path):
    return {"XDG_STATE_HOME": str(tmp_path), "no_proxy": "127.0.0.1", "HEARD": str(tmp_path / "heard")}


def invite(client, game="sipa", others=1, **options):
    """A table whose seat 1 is free, and the link to that."""
    seats = [{"bot": "random"}, {}, *[{"bot": "random"}] * (others - 1)]
    made = client("CreateTable", game=game, seats=seats, options={"max_rounds": 1, **options})
    return made, f"http://{client.server.addresses['http']}/#invitation={made.invitations[1]}&to={game}"


def last_game(env):
    """The lines since the bot's last start."""
    lines = [json.loads(line) for line in Path(env["HEARD"]).read_text().splitlines()]
    return lines[max(at for at, line in enumerate(lines) if line["type"] == "start") :]


def assert_was_told_everything_once(env, record):
    told = [event for line in last_game(env) for event in line.get("events", ())]
    state = from_message(Record, record).first_state(log := Log())
    for each in record.moves:
        state = apply(state, each.seat, each.move, log)
    assert told == json.loads(msgspec.json.encode(log.seen_by(1)))


@pytest.mark.parametrize(
    ("game", "others", "options"),
    [
        ("syncd", 2, {}),
        nightly("sipa", 1, {}),
        nightly("gin-rummy", 1, {"max_turns": 6}),
        nightly("rummy", 3, {"max_turns": 6, "packs": 2}),
        nightly("rummy-500", 2, {"max_turns": 6, "jokers": 2}),
    ],
)
def test_a_bot_plays_its_seat_to_the_end_and_keeps_its_notes(client, sqlite_file, env, game, others, options):
    made, link = invite(client, game, others, **options)
    done = cardhall("sit", BOT, link, *PATIENT, env=env)
    record = client("GetRecord", key=made.spectator_key).record
    assert record.bots[1] == "sitter.py" and f"sitter.py (your bot): {record.result.scores[1]}" in done.stdout
    acts = [line for line in last_game(env) if line["type"] == "act"]
    assert [each.move for each in record.moves if each.seat == 1] == [act["legal"][-1] for act in acts]
    assert acts[0]["view"]["options"].items() >= options.items()
    assert_was_told_everything_once(env, record)
    assert "secret" not in repr(sql(sqlite_file, "SELECT * FROM cardhall_changes")) + str(record)


@pytest.mark.parametrize(("fault", "told"), [("illegal", "legal was: play"), nightly("crash", "a slip")])
def test_a_faulty_bot_resigns_and_its_author_is_told_what_to_mend(client, env, fault, told):
    made, link = invite(client)
    done = cardhall("sit", BOT, link, *PATIENT, "--env", f"FAULT={fault}", env=env, code=1)
    assert told in done.stderr and "Fix: " in done.stderr
    assert [each.seat for each in client("GetRecord", key=made.spectator_key).record.result.faults] == [1]


def test_a_mistake_uses_no_invitation_up(client, env):
    made, link = invite(client)
    bare, address = made.invitations[1], link.partition("#")[0]
    for words, told in [
        ([BOT, link, "--env", "FAULT=start"], "a slip"),
        (["house:random", bare], "--to"),
        (["house:random", link[:-20]], "no invitation"),
        (["house:random", bare, "--to", f"{address}elsewhere"], "404"),
    ]:
        said = cardhall("sit", *words, env=env, code=2).stderr
        assert told in said and bare not in said
    cardhall("sit", "house:random", bare, "--to", address, env=env)
    env["XDG_STATE_HOME"] += "/somebody-else"
    assert "taken" in cardhall("sit", "house:random", link, env=env, code=2).stderr


@pytest.mark.nightly
def test_a_language_models_outage_keeps_the_seat(client, env):
    need_module("openai")
    made, link = invite(client)
    with Mock() as model:
        cardhall("sit", "llm:small", link, env=env | model.env | {"OPENAI_API_KEY": "wrong"}, code=2)
        assert client("GetTable", key=made.spectator_key).status == "playing"
        cardhall("sit", "llm:small", link, env=env | model.env)
    record = client("GetRecord", key=made.spectator_key).record
    assert model.requests and (record.bots[1], record.result.faults) == ("llm:small", [])


@pytest.mark.nightly
def test_a_plugins_game_is_played_where_it_is_installed(tmp_path_factory, tmp_path, env):
    hearts = with_hearts(tmp_path_factory)
    with Server("--tables", tmp_path / "tables.db", "--http", ":0", env=hearts) as server:
        _, link = invite(Grpc(server), "hearts", 3, plugin={"passing": False})
        assert "hearts" in cardhall("sit", BOT, link, env=env, code=2).stderr
        cardhall_process("sit", BOT, link, *PATIENT, env=env | hearts)
    assert last_game(env)[1]["view"]["options"]["passing"] is False and len(last_game(env)) > 13


class CuttingProxy(socketserver.BaseRequestHandler):
    """It hangs up on a connection once it has passed a few answers on."""

    def handle(self):
        self.server.connections += 1
        with socket.create_connection(self.server.target) as upstream, suppress(OSError):
            passed = 0
            while passed < 1000:
                source = select.select([self.request, upstream], [], [], PATIENCE)[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                (self.request if source is upstream else upstream).sendall(data)
                passed += len(data) * (source is upstream)


def test_it_carries_on_when_it_is_run_again_and_when_its_connections_are_cut(client, env):
    made, _ = invite(client)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), CuttingProxy) as proxy:
        proxy.target, proxy.connections = client.server.addresses["http"].split(":"), 0
        Thread(target=proxy.serve_forever, args=(0.05,)).start()
        try:
            words = (
                "sit",
                BOT,
                made.invitations[1],
                "--to",
                f"http://127.0.0.1:{proxy.server_address[1]}",
                *PATIENT,
            )
            cardhall(*words, "--env", "FAULT=start", env=env, code=2)
            assert client("GetTable", key=made.spectator_key).seats[1].joined
            cardhall(*words, env=env)
        finally:
            proxy.shutdown()
    assert proxy.connections > 4
    assert_was_told_everything_once(env, client("GetRecord", key=made.spectator_key).record)


@pytest.mark.nightly
def test_it_carries_on_after_its_own_restart_the_servers_and_a_lost_move(tmp_path, env):
    flags = "--tables", (file := tmp_path / "tables.db"), "--http", free_address()
    env = ENV | env | {"GATE": str(gate := tmp_path / "gate")}

    def acts():
        return Path(env["HEARD"]).exists() and Path(env["HEARD"]).read_text().count('"act"')

    with Server(*flags) as server:
        made, link = invite(Grpc(server))
        command = [CARDHALL, "sit", BOT, link.partition("&")[0], *PATIENT]
        with subprocess.Popen(command, env=env) as first:
            wait_for(lambda: acts() == 2)
            first.terminate()
        second = subprocess.Popen(command, env=env)
        wait_for(lambda: acts() == 4)
        server.process.kill()
    try:
        lose_last_change(file, made.table)
        gate.touch()
        with Server(*flags) as server:
            assert second.wait(120) == 0
            record = Grpc(server)("GetRecord", key=made.spectator_key).record
    finally:
        second.kill()
    assert len(record.moves) == 10 and not record.result.faults
    assert_was_told_everything_once(env, record)
