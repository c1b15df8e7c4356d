import subprocess
from functools import partial

import pytest

from tests.server.calling import by_grpc, by_http, by_lines
from tests.server.server import Server
from tests.support import CARDHALL, need_module


@pytest.fixture(scope="package")
def web_extra():
    need_module("connectrpc")


@pytest.fixture(scope="package")
def server(web_extra):
    """One server for all the tests that leave it as they found it."""
    with Server("--http", ":0", "--metrics", ":0", "--log-level", "debug") as running:
        yield running


@pytest.fixture(scope="package")
def engine():
    with subprocess.Popen([CARDHALL, "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        yield running


@pytest.fixture(params=["grpc", "http", "lines"])
def call(request, server, engine):
    ways = {"grpc": (by_grpc, server.channel), "http": (by_http, server), "lines": (by_lines, engine)}
    return partial(*ways[request.param])
