import pytest

from tests.support import need, need_module

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    chromium = need("chromium")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_tab(browser):
    """Opens tabs that share no storage.

    The test fails if a script throws or opens a dialog, or if the page's policy blocks anything.
    """
    tabs, troubles = [], []

    def open_one():
        tabs.append(tab := browser.new_page(reduced_motion="reduce"))
        tab.set_default_timeout(60_000)
        tab.on("pageerror", troubles.append)
        tab.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        tab.on("console", lambda line: "Content Security Policy" in line.text and troubles.append(line.text))
        return tab

    yield open_one
    for tab in tabs:
        tab.close()
    assert not troubles


@pytest.fixture
def page(open_tab):
    return open_tab()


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
