import pytest

from tests.pages.practice.playing import DESKTOP, TOKEN, step_aside
from tests.server.server import Server
from tests.support import need_module


@pytest.fixture(scope="package")
def server():
    """It has no tables, so the browser keeps the games."""
    need_module("connectrpc")
    with Server("--http", "127.0.0.1:0") as server:
        yield server


@pytest.fixture(scope="package")
def address(server):
    return f"http://{server.addresses['http']}/"


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("hall") / "tables.db"


@pytest.fixture(scope="package")
def hall(store):
    """The address of a server with tables, which only the token's holder may make."""
    need_module("connectrpc")
    with Server("--http", "127.0.0.1:0", "--tables", store, env={"CARDHALL_TOKEN": TOKEN}) as server:
        yield f"http://{server.addresses['http']}/"


@pytest.fixture
def page(page):
    page.set_viewport_size(DESKTOP)
    yield page
    page.unroute_all()
    if page.url.startswith("http"):
        step_aside(page, page.url)
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
