"""Taps, keys, small screens and bad connections."""

import re
import time

import pytest

from tests.pages.access import check_access
from tests.pages.practice.playing import (
    KNOCK,
    PHONE,
    SIDEWAYS,
    at_turn,
    cards,
    deep_pile,
    follow_hints,
    opening,
    press,
    sit_down,
)

# What matches, and is off the screen or has something else on top of the part that one reads.
HIDDEN = """(path) => [...document.querySelectorAll(path)].filter((node) => {
  const { left, top, right, bottom } = node.getBoundingClientRect();
  const { x, y, width, height } = (node.querySelector(".index") ?? node).getBoundingClientRect();
  const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  const isOnTop = (down) => node.contains(document.elementFromPoint(x + width / 2, y + height * down));
  return !(isInside && isOnTop(0.2) && isOnTop(0.8));
}).map((node) => node.dataset.key ?? node.id)"""
ESSENTIALS = ".own-hand .card, #actions button, #advice, #menu button"


def box_of(page, path):
    """Finds and measures in one step, since the table may be drawn anew between two."""
    return page.evaluate("(path) => document.querySelector(path).getBoundingClientRect().toJSON()", path)


def double_tap(page, key, then):
    """The second tap lands once `then` is on the screen. Their times are given, as a busy machine is slow."""
    box = box_of(page, f"[data-key={key}]")
    place = {
        "x": box["x"] + box["width"] / 2,
        "y": box["y"] + box["height"] / 2,
        "button": "left",
        "clickCount": 1,
    }
    devtools, began = page.context.new_cdp_session(page), time.time()
    for moment in began, began + 0.25:
        for kind in "mousePressed", "mouseReleased":
            devtools.send("Input.dispatchMouseEvent", {**place, "type": kind, "timestamp": moment})
        page.wait_for_selector(then)
    return page.evaluate("({x, y}) => document.elementFromPoint(x, y).dataset.key", place)


def test_a_double_tap_is_one_action(page, address):
    sit_down(page, address, "gin-rummy", **KNOCK)
    press(page, "take")
    at_turn(page, "yours", 1)
    press(page, "hand-QS")
    assert double_tap(page, "knock", ".showdown") == "next"
    assert page.is_visible(".showdown")


@pytest.mark.nightly
def test_a_double_tap_on_the_next_round_chooses_no_bid(page, address):
    # So wide that the numbers take the button's place.
    page.set_viewport_size({"width": 1280, "height": 640})
    sit_down(page, address, "syncd", 3, moves=opening("syncd", 3, 39))
    follow_hints(page, "scoring")
    assert double_tap(page, "next", "#bids").startswith("bid-")
    assert page.locator("#bids [aria-pressed=true]").count() == 0
    assert page.get_attribute("#stage", "data-step") == "42"


def test_a_turn_takes_a_few_keys_and_the_focus_hides_no_card(page, address):
    sit_down(page, address, "rummy", hands=["2C 9C 9D QD 3S KS 4H 5H 6H 7H"], rest="JC 8C")

    def keys(names):
        for name in names.split():
            page.keyboard.press(name)
            assert page.evaluate(HIDDEN, ".own-hand .card") == []
        return page.evaluate("document.activeElement.dataset.key")

    keys("d")
    at_turn(page, "yours", 1)
    assert keys("Shift") == "hand-8C"
    assert keys("ArrowLeft ArrowLeft ArrowLeft Space ArrowLeft Space ArrowLeft Space") == "hand-4H"
    assert keys("ArrowDown") == "meld"
    keys("Enter")
    at_turn(page, "yours", 2)
    page.focus("[data-key=hand-7H]")
    keys("Space")
    assert page.locator(".meld[data-fits]").count() == 1
    assert keys("ArrowUp ArrowLeft") == "meld-0"
    keys("Enter")
    at_turn(page, "yours", 3)
    assert cards(page, ".meld") == ["4H", "5H", "6H", "7H"]
    assert keys("Tab Tab Tab").startswith("hand-")
    assert keys("Tab") in ("meld", "layoff", "discard")


def check_whole_hand_is_shown(page, count):
    for size in PHONE, SIDEWAYS, {"width": 320, "height": 568}:
        page.set_viewport_size(size)
        page.evaluate("new Promise((drawn) => requestAnimationFrame(drawn))")
        assert len(cards(page)) == count
        assert page.evaluate(HIDDEN, ESSENTIALS) == [], size
        assert box_of(page, ".own-hand .card")["width"] >= 34
        assert page.evaluate("document.documentElement.scrollHeight") <= size["height"]


def test_a_phone_shows_the_largest_hand_upright_and_sideways(page, address):
    sit_down(page, address, "rummy-500", **deep_pile(22))
    press(page, "buried-9S")
    at_turn(page, "yours", 45)
    check_whole_hand_is_shown(page, 36)
    page.emulate_media(color_scheme="dark")
    check_access(page)


@pytest.mark.nightly
def test_a_phone_shows_the_hand_beside_a_deep_pile_the_bids_and_six_seats(page, address):
    for game, players, deal, count in (
        ("rummy-500", 2, deep_pile(22), 13),
        ("syncd", 3, {}, 13),
        ("rummy", 6, {}, 6),
    ):
        sit_down(page, address, game, players, **deal)
        check_whole_hand_is_shown(page, count)


def test_a_lost_or_hung_call_shows_a_sign_beside_the_hand_and_is_sent_again(open_tab, address):
    page = open_tab()
    page.set_viewport_size(PHONE)
    page.clock.install()
    sit_down(page, address, "gin-rummy", **KNOCK)
    page.context.set_offline(True)
    press(page, "take")
    page.wait_for_selector("#advice[data-kind=trouble]")
    assert page.evaluate(HIDDEN, "#advice") == []
    page.context.set_offline(False)
    at_turn(page, "yours", 1)
    page.wait_for_selector("#advice[data-kind=prompt]")

    page.route("**/ApplyMoves", lambda route: None, times=1)  # Never answered.
    with page.expect_request("**/ApplyMoves"):
        press(page, "hand-QS", "knock")
    page.clock.fast_forward(2500)
    page.wait_for_selector("#advice[data-kind=trouble]")
    page.clock.fast_forward(6000)
    at_turn(page, "scoring", 2)


def test_cards_glide_and_a_redrawing_spares_the_card_under_the_finger(page, address):
    page.emulate_media(reduced_motion="no-preference")
    sit_down(page, address, "gin-rummy", **KNOCK)
    page.wait_for_selector("#deadwood[data-value]")
    page.evaluate("() => { Element.prototype.animate = function () { window.glided = true; }; }")
    press(page, "take")
    at_turn(page, "yours", 1)
    assert page.evaluate("window.glided")
    is_kept = page.evaluate("""() => {
      const card = document.querySelector("[data-key=hand-QS]");
      card.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      dispatchEvent(new Event("resize"));
      return card.isConnected;
    }""")
    assert is_kept


def test_the_page_works_under_a_path_behind_a_busy_proxy_and_keeps_to_its_own_games(page, address):
    refusals = [429]

    def proxy(route):
        if "StartGame" in route.request.url and refusals:
            return route.fulfill(status=refusals.pop(), body="<h1>Slow down</h1>")
        path = route.request.url.removeprefix(f"{address}cards").removeprefix("/")
        return route.fulfill(response=route.fetch(url=address + path))

    page.route(f"{address}cardhall.*/*", lambda route: route.fulfill(status=404))
    page.route(re.compile(f"{address}cards"), proxy)
    page.goto(f"{address}cards")
    page.click("#deal")
    at_turn(page, "yours")
    assert not refusals and page.url.startswith(f"{address}cards#game=")
    page.unroute_all(behavior="wait")
    page.goto(address)
    page.wait_for_selector("#deal")
    assert page.is_hidden("#unfinished")
