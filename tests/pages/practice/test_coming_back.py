"""Games that the browser keeps: reloads, leaving, and the stored format."""

import json
from pathlib import Path

from tests.pages.access import check_access
from tests.pages.practice.playing import KNOCK, at_turn, cards, follow_hints, press, remember, sit_down

# What a browser held after a round and a half of SIPA. Never make it again: every later page must open it.
STORED = json.loads(Path(__file__).with_name("stored_game_1.json").read_text())


def put_in_storage(page, games):
    page.evaluate("(all) => { for (const id in all) localStorage[`cardhall.game.${id}`] = all[id]; }", games)


def test_a_reload_or_a_return_finds_the_same_game_and_settings(page, address):
    remember(page, address)
    page.goto(address)
    page.check("#games [value=sipa]")
    page.fill("#target", "30")
    page.click("#setup summary")
    page.check("[name=aces]")
    page.click("#deal")
    at_turn(page, "yours")
    follow_hints(page, "scoring")
    scoring = page.inner_text("#stage")
    page.reload()
    at_turn(page, "scoring")
    assert page.inner_text("#stage") == scoring
    press(page, "next")
    at_turn(page, "yours")
    table = cards(page, "#felt"), page.inner_text("#stage")
    page.goto(address)
    at_turn(page, "yours")
    assert (cards(page, "#felt"), page.inner_text("#stage")) == table

    page.goto(f"{address}#new")  # This page has not shown its lobby yet.
    page.wait_for_selector("#games [value=sipa]:checked")
    assert page.input_value("#target") == "30" and page.is_checked("[name=aces]")


def test_new_game_asks_first(page, address):
    def answer(button):
        page.keyboard.press("Shift")
        page.press("#new-game", "Enter")
        page.click(f"#leave {button}")

    sit_down(page, address, "gin-rummy", **KNOCK)
    hand = cards(page)
    answer(".primary")
    assert page.is_visible(".own-hand")
    answer("[value=later]")
    page.wait_for_selector("#unfinished li")
    page.click("#unfinished .primary")
    page.wait_for_selector(".own-hand")
    assert cards(page) == hand
    answer("[value=resign]")
    page.wait_for_selector("#setup")
    page.goto(address)
    page.wait_for_selector("#setup")
    assert page.is_hidden("#unfinished")


def test_a_stored_game_opens_and_one_of_a_later_version_is_left_alone(page, address):
    later = json.dumps({**STORED, "id": "later", "format_version": 2})
    stored = {STORED["id"]: json.dumps(STORED), "later": later, "damaged": "{"}
    remember(page, address)
    put_in_storage(page, stored)
    page.goto(f"{address}#game=later")
    page.wait_for_selector("#trouble")
    page.click("#unfinished .primary")
    at_turn(page, "yours", STORED["shown"]["view"]["step"])
    assert set(cards(page)) == set(STORED["shown"]["view"]["hand"])
    assert page.locator("#side-sheet tbody tr").count() == 1 and page.is_visible(".middle .why")
    follow_hints(page, "scoring")
    assert page.locator("#side-sheet tbody tr").count() == 2
    assert page.evaluate("localStorage['cardhall.game.later']") == later


def test_a_browser_that_stores_nothing_still_plays(open_tab, address):
    page = open_tab()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
    )
    page.goto(address)
    page.click("#deal")
    at_turn(page, "yours")
    page.click("#open-company")
    assert page.is_visible("#company .alert")


def test_no_key_leaves_a_finished_game_and_it_stays_listed(page, address):
    sit_down(page, address, "gin-rummy", **KNOCK, target=1)
    press(page, "take")
    at_turn(page, "yours", 1)
    press(page, "hand-QS")
    page.keyboard.press("d")  # It has drawn already, and D does not discard.
    page.keyboard.press("k")
    at_turn(page, "over")
    finished, result = page.url, page.inner_text("#felt")
    page.evaluate("() => { const real = fetch; fetch = (...all) => (window.called = true) && real(...all); }")
    for key in "a", "s", "p", "n", "Enter", "Space":
        page.keyboard.press(key)
    assert not page.evaluate("window.called") and page.locator("dialog[open]").count() == 0
    press(page, "again")
    page.wait_for_selector(".own-hand")
    page.goto(f"{address}#new")
    page.wait_for_selector("#finished li")
    check_access(page)
    page.click("#finished .primary")
    at_turn(page, "over")
    assert (page.url, page.inner_text("#felt")) == (finished, result)


def test_luck_is_shown_only_at_the_end_and_outlasts_the_server(page, address):
    sit_down(page, address, "sipa", rounds=0, max_rounds=2)
    assert not page.locator("[data-key=show-luck]").count()
    follow_hints(page, "scoring")
    page.reload()
    press(page, "next")
    follow_hints(page, "over")
    for _ in "asked", "kept":
        press(page, "show-luck")
        page.wait_for_selector("#luck tfoot td")
        assert page.locator("#luck tbody tr").count() == page.locator("#luck li").count() == 2
        check_access(page)
        page.route("**/JudgeLuck", lambda route: route.abort())
        page.reload()


def test_a_damaged_game_leads_to_the_lobby_and_is_kept(browser, address):
    undrawable = {**STORED, "shown": {**STORED["shown"], "view": {**STORED["shown"]["view"], "sipa": {}}}}
    unlistable = {**STORED, "id": "unlistable", "started": 1, "shown": {}}
    with browser.new_page() as page:  # It is not watched, as its script does throw.
        remember(page, address, games=None)
        put_in_storage(page, {each["id"]: json.dumps(each) for each in (undrawable, unlistable)})
        page.goto(address)
        page.wait_for_selector("#deal")
        assert page.is_visible("#trouble") and page.locator("#unfinished li").count() == 1
        page.reload()
        page.wait_for_selector("#deal")
        assert page.is_hidden("#trouble")
        page.click("#unfinished >> text=Forget")
        assert page.is_hidden("#unfinished")
