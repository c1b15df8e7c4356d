"""A short tour that puts each dependency to work, for test_installing.py to run at their floors."""

import json
import subprocess
import sys

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from grpc_status import rpc_status

from cardhall.v1.service_pb2 import StartGameRequest
from tests.pools.dask.cluster import Cluster
from tests.server.server import Server
from tests.support import ROOT, cardhall

pytestmark = pytest.mark.quick

LEAGUE = f"""
game = "sipa"
format = "swiss"
rounds = 2
deals = 2
seed = "tour"
limits = {{ move_ms = 0 }}
bot = [
    {{ name = "example", dir = {json.dumps(str(ROOT / "bots/examples/python"))}, ignore = ["*.md"] }},
    {{ name = "simple", run = "house:simple" }},
    {{ name = "random", run = "house:random" }},
    {{ name = "twin", run = "house:random" }},
]
"""


@pytest.fixture(scope="module")
def server():
    with Server("--workers", 2, "--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0") as server:
        yield server


def test_the_service_answers_over_grpc_and_http_and_counts_the_calls(server):
    health = health_pb2_grpc.HealthStub(server.channel).Check(
        health_pb2.HealthCheckRequest(), wait_for_ready=True, timeout=60
    )
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    assert "cardhall.v1.EngineService" in ProtoReflectionDescriptorDatabase(server.channel).get_services()
    with pytest.raises(grpc.RpcError) as refused:
        server.stub.StartGame(StartGameRequest(game="whist"))
    status, info = rpc_status.from_call(refused.value), ErrorInfo()
    assert status.details[0].Unpack(info) and info.reason == "UNKNOWN_GAME"
    assert server.post("StartGame", {"game": "sipa"})[0] == 200
    assert server.fetch("/")[0] == 200
    assert server.metric("cardhall_rpc_duration_seconds_count", method="StartGame") >= 2


@pytest.mark.nightly  # The tests of Swiss leagues, the service and clusters cover it each day.
def test_a_swiss_league_has_the_same_standings_through_the_service_and_on_a_cluster(server, tmp_path):
    (tmp_path / "league.toml").write_text(LEAGUE)

    def standings(out, *flags):
        printed = cardhall("run", "league.toml", "--out", out, *flags, cwd=tmp_path).stdout
        assert "twin" in printed and "twin" in (tmp_path / out / "report.html").read_text()
        return json.loads((tmp_path / out / "standings.json").read_text())["standings"]

    served = standings("served", "--engine", server.address)
    assert [(bot["games"], bot["faults"]) for bot in served] == [(8, {})] * 4
    with Cluster(tmp_path / "cluster") as cluster:
        cluster.add_workers("only")
        assert standings("clustered", "--cluster", cluster.address) == served


def test_the_command_gives_help_and_refuses_an_unknown_flag():
    assert "--no-worse" in cardhall("gate", "--help").stdout
    assert "--no-such-flag" in cardhall("gate", "--no-such-flag", code=2).stderr


def floors(folder, dependency):
    (folder / "constraints.txt").write_text("Some_Library==9\nhelper==3\n")
    (folder / "pyproject.toml").write_text(f"""
        build-system.requires = ["hatchling>=1"]
        project.dependencies = ["{dependency}"]
        project.optional-dependencies = {{ cluster = ["dask[distributed]>=2"], test = ["pytest"] }}
    """)
    return subprocess.run(
        [sys.executable, ROOT / ".ci/floors.py"], cwd=folder, capture_output=True, text=True
    )


def test_ci_pins_each_dependency_to_its_very_floor_and_refuses_one_without(tmp_path):
    pins = floors(tmp_path, "some-library>=1.70,<10").stdout.split()
    assert set(pins) == {"hatchling==1", "some-library==1.70", "dask==2", "distributed==2", "helper==3"}
    refused = floors(tmp_path, "some-library")
    assert refused.returncode == 1 and "some-library" in refused.stderr
