"""The page of the front-end guide's server."""

import re

import pytest

from tests.server.test_guide import example_server

SHORT = {"options": {"max_rounds": 1}}


@pytest.mark.nightly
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
