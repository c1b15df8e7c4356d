"""The page at a table of TableService."""

import hashlib
import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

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
)
from tests.tables.stores import lose_last_change

NAME = "<img src=x onerror=alert(2)>"


def host(page, hall, game, players=2, friends=0, clock="", **options):
    """Makes a table, and gives the invitations."""
    choose_game(page, hall, game, players, **options)
    page.select_option("#friends", str(friends))
    if friends:
        page.fill("#name", "Ann")
        page.select_option("#clock", clock)
    page.press("#deal", "Enter")
    page.wait_for_selector(".own-hand")
    return [page.input_value(f"[data-key=invitation-{seat + 1}]") for seat in range(friends)]


def join(guest, link, name):
    remember(guest, link)
    guest.evaluate("sessionStorage.clear()")  # A guest has no token.
    guest.goto(link)
    guest.fill("#guest", name)
    guest.press("#guest", "Enter")


def table_call(page, hall, call, **request):
    """As another player's page would make it."""
    answer = page.request.post(f"{hall}cardhall.v1.TableService/{call}", data=request)
    assert answer.ok, answer.text()
    return answer.json()


def seat_guest(page, hall, link, name):
    invitation = parse_qs(urlsplit(link).fragment)["invitation"][0]
    return table_call(page, hall, "JoinTable", invitation=invitation, name=name)["key"]


def resign(page):
    for button in "#open-company", "#resign", "#resigning [value=resign]":
        page.keyboard.press("Shift")
        page.press(button, "Enter")


def test_friends_play_by_link_and_each_sees_only_their_own_hand(page, open_tab, hall):
    addresses, guest = [], open_tab()
    guest.on("request", lambda request: addresses.append(request.url))
    guest.set_viewport_size(PHONE)
    [invitation] = host(page, hall, "sipa", friends=1, target=1)
    seed_sha256 = page.inner_text("#company code")
    check_access(page)
    guest.goto(page.input_value("[data-key=spectators]"))
    at_turn(guest, "theirs", 0)
    assert cards(guest, "#felt") == []
    page.keyboard.press("Escape")

    join(guest, invitation, NAME)
    guest.wait_for_selector("#rules .aim")  # A guest may not know the game.
    page.locator(".far .who", has_text=NAME).wait_for()
    hand, stored = cards(guest), page.evaluate("Object.values(localStorage).join()")
    assert len(hand) == 5 and not any(f'"{card}"' in stored for card in hand)
    assert "#game=" in guest.url

    guest.goto(invitation)  # The link in the chat still leads its guest back.
    guest.wait_for_url("**/#game=*")
    assert cards(guest) == hand
    follow_hints(guest, wait=False)
    follow_hints(page)
    at_turn(guest, "over", 10)
    assert guest.locator(".total").all_inner_texts() == page.locator(".total").all_inner_texts()
    page.click("#open-company")
    with page.expect_download() as download:
        page.click("[data-key=record]")
    record = json.loads(Path(download.value.path()).read_text())
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == seed_sha256
    assert addresses and not any("?" in address for address in addresses)

    join(page, invitation, "Eve")
    page.wait_for_selector("#trouble[data-code=INVITATION_USED]")
    page.wait_for_selector("#sign-in")
    assert page.inner_text("#sign-in-trouble") == page.inner_text("#trouble")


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


def test_another_device_has_the_whole_game(page, open_tab, hall):
    host(page, hall, "sipa", target=30)
    follow_hints(page, "scoring")
    press(page, "next")
    at_turn(page, "yours")
    page.click("#open-company")
    other = open_tab()
    other.route("**/Watch", lambda route: route.abort(), times=2)
    other.goto(page.input_value("[data-key=own]"))
    other.wait_for_selector("#trouble")
    other.wait_for_selector(".own-hand")
    assert cards(other, "#felt") == cards(page, "#felt")
    assert other.text_content("#side") == page.text_content("#side")
    assert other.locator("#side-sheet tbody tr").count() == 1

    # A spectator goes on from a round's score unasked, and a resignation does not wait behind one.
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
    other.wait_for_selector("#unfinished [data-over]", state="attached")


def test_a_silent_stream_is_opened_again_and_a_resignation_ends_the_game(page, open_tab, hall):
    guest, page = page, open_tab()
    page.clock.install()
    [invitation] = host(page, hall, "gin-rummy", friends=1, clock="300")
    join(guest, invitation, "Bob")
    page.wait_for_selector("#clock-left")
    assert page.is_hidden("#company") and guest.text_content("#join-title").endswith("Gin Rummy")
    page.wait_for_selector("#deadwood[data-value]")
    with page.expect_request("**/Watch") as again:
        page.clock.fast_forward(14_000)
    assert json.loads(again.value.post_data_buffer[5:])["after_step"] == 0

    guest.wait_for_selector("#rules .aim")
    guest.keyboard.press("Escape")
    resign(guest)
    for tab, winner, loser in (page, "You", "Bob"), (guest, "Ann", "You"):
        at_turn(tab, "over")
        assert tab.locator(".verdict .who").all_inner_texts() == [winner, loser]
        assert tab.locator(".total").all_inner_texts() == ["0", "0"]
    with guest.expect_download():
        press(guest, "record-file")
    press(guest, "again")
    # A guest has no token, and is not kept from the page by a question that they cannot answer.
    guest.wait_for_selector("#sign-in")
    guest.keyboard.press("Escape")
    guest.wait_for_selector("#trouble[data-code=BAD_TOKEN]")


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
    page.wait_for_selector("#company", state="hidden")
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


def test_a_move_that_the_clock_made_is_said_to_be_so(page, hall):
    def hurry(route):
        route.continue_(post_data={**route.request.post_data_json, "move_seconds": 1})

    page.route("**/CreateTable", hurry)
    [link] = host(page, hall, "gin-rummy", friends=1)
    key = seat_guest(page, hall, link, "Bob")
    page.wait_for_selector("#advice[data-kind=news]:has-text('ran out of time')")
    page.wait_for_selector("#story li:has-text('Bob ran out of time')")
    table_call(page, hall, "Resign", key=key)
    at_turn(page, "over")
    lines = page.locator("#story li").all_inner_texts()
    assert lines[2].startswith("You ran out of time") and lines[3].startswith(("You passed", "You took"))


def test_the_page_goes_back_with_a_table_that_has_lost_a_move(page, hall, store):
    [link] = host(page, hall, "rummy", friends=1)
    table = table_call(page, hall, "GetTable", key=seat_guest(page, hall, link, "Bob"))["table"]
    page.wait_for_selector("#company", state="hidden")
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
