"""The pages that a newcomer starts with: the front-end guide's, and that of `make play`."""

import os
import re
import signal
import subprocess
from urllib.request import ProxyHandler, build_opener

from cardhall.tables.table import MAX_OPTIONS
from cardhall.web import practice
from tests.server.test_guide import example_server
from tests.support import BIN, ENV, ROOT, free_address, need, wait_for

SHORT = {"options": {"max_rounds": 2}}


def test_the_guides_page_plays_a_game_and_a_seat_waits_for_its_player(page, server):
    with example_server(server, away_ms=1) as site:
        page.route("**/tables", lambda route: route.continue_(post_data=route.request.post_data_json | SHORT))
        page.goto(f"http://{site.address}/")
        page.fill("[name=game]", "sipa")
        page.click("text=Make a table")
        page.click("li:has-text('Seat 1') button")
        link = page.get_attribute("text=Seat 0", "href")
        page.goto("about:blank")
        page.goto(f"http://{site.address}/{link}")
        page.wait_for_selector("#moves button")
        assert page.locator("#moves button").count() == 5
        while "places" not in page.inner_text("#table"):
            before = page.inner_text("#hand")
            page.dispatch_event("#moves button >> nth=0", "click")
            page.wait_for_function(
                "before => table.innerText.includes('places') || hand.innerText != before && moves.innerText",
                arg=before,
            )
        assert re.fullmatch(r"Round \d+ ended \([a-z-]+\)\. Points: \d+, \d+\.", page.inner_text("#result"))

        page.goto("about:blank")
        page.goto(f"http://{site.address}/#no-such-key")
        page.wait_for_selector("#message:has-text('no table')")
        assert page.is_visible("#host")
        page.goto("about:blank")


def test_make_play_serves_tables_and_opens_the_page(tmp_path):
    opened, address = tmp_path / "opened", free_address()
    env = {**ENV, "BROWSER": f"sh -c 'echo %s > {opened}'"}
    # --old-file keeps make from installing anything.
    words = [
        need("make"),
        "--old-file=.venv/with-web",
        "play",
        f"BIN={BIN}",
        f"HTTP={address}",
        f"TABLES={tmp_path}/tables.db",
    ]
    with subprocess.Popen(words, cwd=ROOT, env=env, start_new_session=True) as make:
        try:
            url = wait_for(lambda: opened.exists() and opened.read_text().strip())
            assert url == f"http://{address}/"
            with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
                assert answer.read().decode() == practice.page(tuple(MAX_OPTIONS.items()))
        finally:
            os.killpg(make.pid, signal.SIGTERM)
