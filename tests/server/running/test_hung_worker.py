"""A league that plays through the service, while one of the service's workers is frozen."""

import json
import subprocess

import psutil

from tests.runner.support import cardhall_here
from tests.server.server import Server
from tests.support import CARDHALL, ENV, cardhall, wait_for

MATCH = "match", "sipa", "house:simple", "house:random", "--deals", "12", "--seed", "1", "--jobs", "1"


def moves(folder):
    return [json.loads(line)["moves"] for line in cardhall_here("export", folder).stdout.splitlines()]


def moves_made(server):
    return server.metric("cardhall_rpc_requests_total", method="ApplyMoves", code="OK")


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
