from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.server.server import Server
from tests.support import need_module
from tests.tables.clients import TOKEN, Connect, Grpc
from tests.tables.postgres import PASSWORD, Postgres
from tests.tables.stores import FORMAT_1, write_store

FLAGS = "--http", ":0", "--metrics", ":0", "--log-level", "debug", "--tables-per-minute", "1000"
WITH_TOKEN = {"CARDHALL_TOKEN": TOKEN}


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="package")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="package")
def servers(url):
    """Two with a token, which start at once on an empty database."""
    need_module("connectrpc")
    with ExitStack() as stack:
        with ThreadPoolExecutor() as starting:
            started = list(
                starting.map(lambda _: Server("--tables", url, "--http", ":0", env=WITH_TOKEN), "ab")
            )
        yield [stack.enter_context(server) for server in started]
        for server in started:
            assert not server.logged("bug") and PASSWORD not in server.log


@pytest.fixture(scope="package")
def sqlite_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "tables.db"
    write_store(file, FORMAT_1)
    return file


@pytest.fixture(scope="package")
def server(sqlite_file):
    """One server with no token, for all the tests that leave it running."""
    need_module("connectrpc")
    with Server("--tables", sqlite_file, *FLAGS, "--client-timeout", "1") as running:
        yield running
        assert not running.logged("bug")


@pytest.fixture
def client(server):
    return Grpc(server)


@pytest.fixture(scope="package")
def sqlite_app(server, sqlite_file):
    """A second server on the first one's file, with a token."""
    with Server("--tables", sqlite_file, "--http", ":0", env=WITH_TOKEN) as running:
        yield running
        assert not running.logged("bug")


@pytest.fixture(params=[pytest.param("sqlite", marks=pytest.mark.quick), "postgresql"])
def pair(request):
    """The token's holder at one server, and somebody without it at another server of the same store."""
    if request.param == "sqlite":
        return Grpc(request.getfixturevalue("sqlite_app"), TOKEN), Connect(request.getfixturevalue("server"))
    one, other = request.getfixturevalue("servers")
    return Grpc(one, TOKEN), Connect(other)
