import pytest

from tests.pages.conftest import watched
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


@pytest.fixture(scope="package")
def shared_tab(browser):
    with browser.new_page() as tab:
        yield tab


@pytest.fixture
def page(shared_tab):
    """One tab serves all these tests, since a new one costs as much as most of them do."""
    shared_tab.set_viewport_size(DESKTOP)
    shared_tab.emulate_media(reduced_motion="reduce", color_scheme="light")
    with watched(shared_tab) as tab:
        yield tab
        tab.unroute_all()
        if tab.url.startswith("http"):
            step_aside(tab, tab.url)
            tab.evaluate("localStorage.clear(), sessionStorage.clear()")
