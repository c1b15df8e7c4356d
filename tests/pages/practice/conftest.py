import pytest

from tests.pages.practice.playing import DESKTOP, TOKEN, step_aside
from tests.server.server import Server
from tests.support import need_module

# Painting is half of what these tests cost, and the page is laid out and takes presses all the same.
UNPAINTED = """addEventListener("DOMContentLoaded", () => {
  if (document.getElementById("offers")) document.body.style.opacity = 0;
})"""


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


@pytest.fixture(scope="package", autouse=True)
def unpainted(shared_tab):
    shared_tab.add_init_script(UNPAINTED)


@pytest.fixture
def open_tab(open_tab):
    def open_unpainted():
        (tab := open_tab()).add_init_script(UNPAINTED)
        return tab

    return open_unpainted


@pytest.fixture
def page(page):
    page.set_viewport_size(DESKTOP)
    yield page
    page.unroute_all()
    if page.url.startswith("http"):
        step_aside(page, page.url)
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
