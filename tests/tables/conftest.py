import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.server.server import Server
from tests.support import need_module
from tests.tables.clients import Grpc
from tests.tables.postgres import Postgres

FORMAT_1 = Path(__file__).with_name("format_1.sql")
FLAGS = "--http", ":0", "--metrics", ":0", "--log-level", "debug", "--tables-per-minute", "1000"


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="package")
def sqlite_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "tables.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(FORMAT_1.read_text())
        # Yesterday, so that its table has been left and has not expired.
        connection.executescript(f"UPDATE cardhall_tables SET seen_at = {time.time() - 86400}")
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
