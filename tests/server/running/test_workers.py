"""Workers that share the ports, and workers that die or hang."""

import json
import socket
import subprocess

import psutil
import pytest

from cardhall import observe, start
from cardhall.serialization.codec import to_message
from cardhall.server.client import open_channel
from tests.server.calling import answers, by_grpc, by_http, refusal
from tests.server.server import Server, is_gone
from tests.support import CARDHALL, ENV, cardhall, cardhall_process, wait_for
from tests.tables.clients import Grpc

MATCH = "match", "sipa", "house:simple", "house:random", "--deals", "12", "--seed", "1", "--jobs", "1"


IMPATIENT = "from cardhall.server import limits; limits.MAX_SILENT_SECONDS = 5; limits.MAX_CALL_SECONDS = 1"


@pytest.mark.usefixtures("web_extra")
def test_workers_share_the_ports_and_the_metrics_and_are_replaced(tmp_path):
    with Server("--workers", 2, "--http", ":0", "--metrics", ":0", env={"TMPDIR": str(tmp_path)}) as server:
        first = list(map(psutil.Process, server.workers()))
        for _ in range(20):
            with open_channel(server.address) as channel:
                assert answers(by_grpc, channel)
        done = cardhall_process("serve", "--workers", 2, "--listen", server.address, code=2)
        assert server.address in done.stderr
        for worker in first:
            worker.kill()
        wait_for(lambda: len(server.workers()) == 4 and answers(by_grpc, server.channel))
        assert answers(by_http, server)
        assert server.metric("cardhall_rpc_requests_total", method="ListGames", code="OK") == 22
        assert {line["pid"] for line in server.logged("worker died")} == {worker.pid for worker in first}
        second = list(map(psutil.Process, server.workers()[2:]))
        server.process.kill()
        wait_for(lambda: all(map(is_gone, second)))


@pytest.mark.nightly
def test_only_the_workers_hold_the_grpc_port():
    """On macOS a socket of the supervisor's could be given connections, though it does not listen."""
    with Server("--workers", 2) as server, socket.socket() as probe:
        supervisor = psutil.Process(server.process.pid)
        supervisor.suspend()
        try:
            for worker in map(psutil.Process, server.workers()):
                worker.kill()
                wait_for(lambda: is_gone(worker) and worker.num_threads() == 1)  # noqa: B023
            probe.bind(("127.0.0.1", int(server.address.rpartition(":")[2])))
        finally:
            probe.close()
            supervisor.resume()


def test_a_frozen_worker_is_replaced_and_a_quiet_one_is_not():
    with Server("--workers", 2, prelude=IMPATIENT) as server:
        frozen, quiet = map(psutil.Process, server.workers())
        frozen.suspend()
        wait_for(lambda: len(server.workers()) == 3)
        assert (is_gone(frozen), is_gone(quiet)) == (True, False)
        assert {line["pid"] for line in server.logged("worker hung")} == {frozen.pid}
        quiet.kill()
        assert wait_for(lambda: answers(by_grpc, server.channel))


@pytest.mark.parametrize("place", ["a call", pytest.param("a table", marks=pytest.mark.nightly)])
def test_a_lone_worker_exits_when_a_bot_never_answers(place, tmp_path):
    endless_bot = (
        "import tests.server.bad_bots as bad, cardhall_bots.house as house; house.choose = bad.endless"
    )
    flags = ("--tables", tmp_path / "tables.db") if place == "a table" else ()
    with Server(*flags, prelude=f"{IMPATIENT}; {endless_bot}") as server:
        if flags:
            Grpc(server).sit("sipa", "simple", "")
        else:
            seen = to_message(observe(start("sipa"), 0))
            assert refusal(by_grpc, server.channel, "SuggestMove", observation=seen).code == "UNAVAILABLE"
        assert server.process.wait(60) == 1
        assert server.logged("worker hung")


def moves(folder):
    return [json.loads(line)["moves"] for line in cardhall("export", folder).stdout.splitlines()]


def moves_made(server):
    return server.metric("cardhall_rpc_requests_total", method="ApplyMoves", code="OK")


@pytest.mark.nightly
def test_the_league_goes_on_through_the_other_worker(tmp_path):
    cardhall(*MATCH, "--out", tmp_path / "local")
    with Server("--workers", 2, "--metrics", ":0") as server:
        workers = list(map(psutil.Process, server.workers()))
        command = [CARDHALL, *MATCH, "--out", tmp_path / "remote", "--engine", server.address]
        with subprocess.Popen(command, env=ENV, stdout=subprocess.DEVNULL) as league:
            try:
                wait_for(lambda: moves_made(server))
                # The league's worker is the one that uses the processor from here on.
                for worker in workers:
                    worker.cpu_percent()
                wait_for(lambda: moves_made(server) > 200)
                max(workers, key=psutil.Process.cpu_percent).suspend()
                assert league.poll() is None
                assert league.wait(120) == 0
            finally:
                league.kill()
                for worker in workers:
                    worker.resume()
    assert moves(tmp_path / "remote") == moves(tmp_path / "local")
