import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.support import need, need_module

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # No page lives long enough to repay optimising its scripts.
    "--js-flags=--no-opt --no-maglev",
    "--disable-software-rasterizer",
]


@pytest.fixture(scope="package")
def browser():
    # The shell is Chromium without its windows, and halves what these tests cost.
    chromium = shutil.which("chromium-headless-shell") or need("chromium")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@contextmanager
def watched(tab):
    """The test fails if a script throws or opens a dialog, or if the page's policy blocks anything."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "console": lambda line: "Content Security Policy" in line.text and troubles.append(line.text),
    }
    tab.set_default_timeout(60_000)
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles


@pytest.fixture
def open_tab(browser):
    """Opens tabs that share no storage."""
    with ExitStack() as tabs:
        yield lambda: tabs.enter_context(
            watched(tabs.enter_context(browser.new_page(reduced_motion="reduce")))
        )


@pytest.fixture(scope="package")
def shared_tab(browser):
    with browser.new_page() as tab:
        yield tab


@pytest.fixture
def page(shared_tab):
    """One tab serves most tests, since a new one costs as much as they do.

    Use `open_tab` for a test that sets a cookie, the clock or the time zone.
    """
    shared_tab.set_viewport_size({"width": 1280, "height": 720})
    shared_tab.emulate_media(reduced_motion="reduce", color_scheme="light")
    with watched(shared_tab) as tab:
        yield tab
        tab.unroute_all()
        if not tab.url.endswith("/healthz"):  # Where the tests of the playing page leave it.
            tab.goto("about:blank")


@pytest.fixture
def show(page, tmp_path):
    """Opens some HTML from a file, as a user would."""

    def open_file(html, link=""):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page.goto("about:blank")
        page.goto(path.as_uri() + link)
        return page

    return open_file
