from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.server.server import Server
from tests.support import need_module
from tests.tables.clients import Grpc
from tests.tables.postgres import PASSWORD, Postgres
from tests.tables.stores import FORMAT_1, write_store

FLAGS = "--http", ":0", "--metrics", ":0", "--log-level", "debug", "--tables-per-minute", "1000"


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="package")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="package")
def servers(url):
    """They start at once on an empty database. The second has two workers."""
    need_module("connectrpc")
    with ExitStack() as stack:
        with ThreadPoolExecutor() as starting:
            started = list(
                starting.map(lambda n: Server("--tables", url, "--http", ":0", "--workers", n), (1, 2))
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
    """One server for all the tests that leave it running."""
    need_module("connectrpc")
    with Server("--tables", sqlite_file, *FLAGS, "--client-timeout", "1") as running:
        yield running
        assert not running.logged("bug")


@pytest.fixture
def client(server):
    return Grpc(server)
