"""The page at a table of TableService."""

import hashlib
import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.pages.access import check_access
from tests.pages.practice.playing import (
    PHONE,
    TOKEN,
    at_turn,
    cards,
    choose_game,
    follow_hints,
    press,
    remember,
    step_aside,
)
from tests.tables.stores import lose_last_change, sql

NAME = "<img src=x onerror=alert(2)>"


def host(page, hall, game, players=2, friends=0, clock="", hints=False, **options):
    """Makes a table, and gives the invitations."""
    choose_game(page, hall, game, players, **options)
    page.select_option("#friends", str(friends))
    if friends:
        page.fill("#name", "Ann")
        page.select_option("#clock", clock)
        page.set_checked("#hints", hints)
    page.press("#deal", "Enter")
    page.wait_for_selector("#waiting" if friends else ".own-hand")
    return [page.input_value(f"[data-key=invitation-{seat + 1}]") for seat in range(friends)]


def join(guest, link, name):
    remember(guest, link)
    guest.evaluate("sessionStorage.clear()")  # A guest has no token.
    guest.goto(link)
    guest.fill("#guest", name)
    guest.press("#guest", "Enter")


def table_call(page, hall, call, **request):
    """As another player's page would make it."""
    answer = page.request.post(
        f"{hall}cardhall.v1.TableService/{call}", data=request, headers={"authorization": f"Bearer {TOKEN}"}
    )
    assert answer.ok, answer.text()
    return answer.json()


def seat_guest(page, hall, link, name):
    invitation = parse_qs(urlsplit(link).fragment)["invitation"][0]
    return table_call(page, hall, "JoinTable", invitation=invitation, name=name)["key"]


def is_refused(page, hall, key):
    return not page.request.post(f"{hall}cardhall.v1.TableService/GetTable", data={"key": key}).ok


def resign(page):
    for button in "#open-company", "#resign", "#resigning [value=resign]":
        page.keyboard.press("Shift")
        page.press(button, "Enter")


def test_friends_play_by_link_see_only_their_own_hands_and_play_again(page, open_tab, hall):
    addresses, guest = [], open_tab()
    guest.on("request", lambda request: addresses.append(request.url))
    guest.set_viewport_size(PHONE)
    [invitation] = host(page, hall, "sipa", friends=1, hints=True, target=1)
    seed_sha256, spectators = page.inner_text("#waiting code"), page.input_value("[data-key=spectators]")
    check_access(page)

    join(guest, invitation, NAME)
    guest.wait_for_selector("#rules .aim")  # A guest may not know the game.
    page.locator(".far .who", has_text=NAME).wait_for()
    hand, stored = cards(guest), page.evaluate("Object.values(localStorage).join()")
    assert len(hand) == 5 and not any(f'"{card}"' in stored for card in hand)
    assert "#game=" in guest.url
    guest.goto(spectators)
    page.wait_for_selector("#company-text li:has-text('away')", state="attached")
    guest.wait_for_selector("#advice:has-text('watching')")
    assert cards(guest, "#felt") == []

    guest.goto(invitation)  # The link in the chat still leads its guest back.
    guest.wait_for_selector(".own-hand")
    assert cards(guest) == hand
    follow_hints(guest, wait=False)
    follow_hints(page)
    at_turn(guest, "over", 10)
    assert guest.locator(".total").all_inner_texts() == page.locator(".total").all_inner_texts()
    guest.set_viewport_size({"width": 375, "height": 740})
    tops = guest.eval_on_selector_all("#actions > button", "all => all.map((each) => each.offsetTop)")
    assert len(tops) == 4 and len(set(tops)) == 1  # A second row would take its room from the scores.
    press(guest, "show-luck")
    guest.wait_for_selector("#luck tfoot td")
    guest.click("#luck button")
    with page.expect_download() as download:
        press(page, "record-file")
    record = json.loads(Path(download.value.path()).read_text())
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == seed_sha256 and record["hints"] == [5, 5]

    press(guest, "again")
    guest.wait_for_selector("#waiting")
    page.locator("#advice .who", has_text=NAME).wait_for()
    press(page, "again")
    at_turn(guest, "yours", 0)  # The other seat moves first now.
    at_turn(page, "theirs", 0)
    assert addresses and not any("?" in address for address in addresses)


def test_a_host_is_warned_off_a_friends_link_makes_a_new_one_and_cancels(page, hall):
    links = host(page, hall, "rummy", 3, friends=2)
    page.goto(links[0])
    page.click("#own-link a")
    stranger = seat_guest(page, hall, links[0], "Eve")
    page.wait_for_selector("#waiting .who:has-text('Eve')")
    page.click("[data-key=astray-1] summary")
    page.click("[data-key=reinvite-1]")
    page.wait_for_function(
        "(old) => ![old, undefined].includes(document.querySelector('[data-key=invitation-1]')?.value)",
        arg=links[0],
    )
    key = seat_guest(page, hall, page.input_value("[data-key=invitation-1]"), "Bob")
    assert is_refused(page, hall, stranger) and not is_refused(page, hall, key)
    page.click("#to-lobby")
    page.wait_for_selector("#unfinished [data-standing=waiting]")
    page.click("#unfinished .primary")
    page.click("#stop-waiting")
    page.wait_for_selector("#deal")
    assert page.is_hidden("#unfinished") and is_refused(page, hall, key)


def test_a_guest_who_is_invited_again_after_the_deal_is_told_so(page, hall):
    made = table_call(page, hall, "CreateTable", game="sipa", seats=[{}, {}])
    for invitation in made["invitations"]:
        table_call(page, hall, "JoinTable", invitation=invitation)
    again = table_call(page, hall, "Reinvite", table=made["table"], host_key=made["host_key"], seat=1)
    page.goto(f"{hall}#invitation={again['invitation']}")
    page.fill("#guest", "Bob")
    page.press("#guest", "Enter")
    page.wait_for_selector("#advice[data-kind=news]:has-text('new link')", state="attached")


def test_the_lobby_does_not_start_a_clock_that_waits_for_its_player(page, hall):
    """That is the clock of a table of the last release, whose page stored no `timeouts_allowed`."""
    host(page, hall, "sipa")
    with page.expect_request("**/GetTable"):
        page.goto(f"{hall}#new")
    page.evaluate(
        """() => {
          const key = Object.keys(localStorage).find((each) => each.startsWith("cardhall.game."));
          localStorage[key] = localStorage[key].replace(/"timeouts_allowed":\\d+/, '"none":0');
        }"""
    )
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    page.click("#unfinished .primary")
    at_turn(page, "yours")
    assert not [url for url in asked if url.endswith("/GetTable")]


def test_a_stranger_is_found_the_lobby_says_whose_turn_it_is_and_lateness_is_told(page, hall, store):
    choose_game(page, hall, "gin-rummy", settings={"name": "Ann"})
    page.select_option("#friends", "strangers")
    page.select_option("#clock", "259200")
    with page.expect_request("**/FindTable") as asked:
        page.press("#deal", "Enter")
    page.click("#to-lobby")
    request = asked.value.post_data_json | {"name": "Bob", "retry_secret": ""}
    other = table_call(page, hall, "FindTable", **request)
    if other["seat"] == 0:
        table_call(page, hall, "Move", key=other["key"], step=0, move="pass")
    page.reload()
    page.click("#unfinished li:has([data-standing=yours]) .primary")
    at_turn(page, "yours")
    assert not page.locator("[data-key=hint]").count()
    sql(store, "UPDATE cardhall_uptime SET downtime = downtime - 259200")  # Three days pass.
    page.wait_for_selector("#advice[data-kind=news]:has-text('ran out of time')")
    page.wait_for_selector("#story li:has-text('You ran out of time') + li")


@pytest.mark.nightly
def test_a_move_whose_answer_is_lost_is_made_once(page, hall):
    host(page, hall, "syncd", 3)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/Move", lose_the_answer, times=1)
    with page.expect_response("**/Move") as again:
        press(page, "bid-3", "bid")
    assert again.value.ok
    page.wait_for_selector(".near .fact:has-text('bid 3')")
    page.wait_for_selector("#advice[data-kind=prompt]")
    assert page.locator("#story li:has-text('bid')").count() == 3


def test_another_device_has_the_whole_game(page, hall):
    host(page, hall, "sipa", target=30)
    follow_hints(page, "scoring")
    press(page, "next")
    at_turn(page, "yours")
    page.click("#open-company")
    link, shown = page.input_value("[data-key=own]"), (cards(page, "#felt"), page.text_content("#side"))
    step_aside(page, hall)
    page.evaluate("localStorage.clear()")
    page.route("**/Watch", lambda route: route.abort(), times=2)
    page.goto(link)
    page.wait_for_selector("#trouble")
    page.wait_for_selector(".own-hand")
    assert (cards(page, "#felt"), page.text_content("#side")) == shown
    assert page.locator("#side-sheet tbody tr").count() == 1


@pytest.mark.nightly
def test_a_spectator_goes_on_from_a_rounds_score_unasked_and_their_lobby_hears_of_the_end(
    page, open_tab, hall
):
    """The unit tests have the same rules for the frames."""
    host(page, hall, "sipa", target=30)
    page.click("#open-company")
    other = open_tab()
    other.clock.install()
    other.goto(page.input_value("[data-key=spectators]"))
    at_turn(other, "theirs")
    page.keyboard.press("Escape")
    follow_hints(page, "scoring")
    for turn in "scoring", "theirs":
        for _ in range(100):
            if other.get_attribute("#stage", "data-turn") == turn:
                break
            other.clock.fast_forward(2000)
        at_turn(other, turn)
    other.click("#new-game")
    resign(page)
    at_turn(page, "over")
    other.reload()
    other.wait_for_selector("#unfinished [data-standing=over]", state="attached")


def test_a_silent_stream_is_opened_again_a_resignation_ends_the_game_and_a_used_link_says_so(open_tab, hall):
    page = open_tab()
    page.clock.install()
    [invitation] = host(page, hall, "gin-rummy", friends=1, clock="300")
    seat_guest(page, hall, invitation, "Bob")
    page.wait_for_selector("#clock-left")
    page.wait_for_selector("#deadwood[data-value]")
    with page.expect_request("**/Watch") as again:
        page.clock.fast_forward(14_000)
    assert json.loads(again.value.post_data_buffer[5:])["after_step"] == 0
    resign(page)
    at_turn(page, "over")
    assert page.locator(".verdict .who").all_inner_texts() == ["Bob", "You"]

    join(page, invitation, "Eve")
    assert page.text_content("#join-title").endswith("Gin Rummy")
    page.wait_for_selector("#trouble[data-code=INVITATION_USED]")
    # A guest has no token, and is not kept from the page by a question that they cannot answer.
    page.wait_for_selector("#sign-in")
    assert page.inner_text("#sign-in-trouble") == page.inner_text("#trouble")
    page.keyboard.press("Escape")
    page.wait_for_selector("#trouble[data-code=BAD_TOKEN]")


def test_the_page_asks_for_the_token_and_explains_a_dead_link(page, hall):
    def sign_in(token):
        page.fill("#token", token)
        page.press("#token", "Enter")

    page.goto(hall)
    sign_in("wrong")
    page.wait_for_selector("#sign-in-trouble")
    sign_in(TOKEN)
    page.wait_for_selector("#deal")
    page.goto(f"{hall}#key=0123.4567")
    page.wait_for_selector("#trouble[data-code=BAD_KEY]")


def test_namesakes_are_told_apart_and_a_resignation_in_turn_stays_told(page, hall):
    links = host(page, hall, "rummy", 4, friends=3)
    keys = [seat_guest(page, hall, link, name) for link, name in zip(links, ["Ann", "Ann", "You"])]
    at_turn(page, "yours")
    names = page.locator(".plate .who").all_inner_texts()
    assert len(set(names)) == 4 and names[-1] == "You"
    press(page, "draw")
    at_turn(page, "yours", 1)
    press(page, f"hand-{cards(page)[0]}", "discard")
    at_turn(page, "theirs", 2)

    table_call(page, hall, "Resign", key=keys[0])
    page.wait_for_selector("#advice .who[data-seat='2']")  # The house has played the turn.
    assert f"{names[0]} resigned" in page.inner_text("#advice")
    page.reload()
    lines = page.wait_for_selector("#story li") and page.locator("#story li").all_inner_texts()
    assert 0 < lines.index(f"{names[0]} resigned") < len(lines) - 2


def test_the_page_goes_back_with_a_table_that_has_lost_a_move(page, hall, store):
    [link] = host(page, hall, "rummy", friends=1)
    table = table_call(page, hall, "GetTable", key=seat_guest(page, hall, link, "Bob"))["table"]
    at_turn(page, "yours")
    hand, story = cards(page), page.inner_text("#story")
    press(page, "draw")
    at_turn(page, "yours", 1)
    lose_last_change(store, table)
    press(page, f"hand-{hand[0]}")  # At the next call the server finds that out.
    at_turn(page, "yours", 0)
    assert (cards(page), page.inner_text("#story")) == (hand, story)
    assert page.get_attribute("#advice", "data-kind") == "news"
    press(page, "take")
    at_turn(page, "yours", 1)
