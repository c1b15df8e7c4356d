"""A contest in a real browser, as its organiser and as an entrant."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.contest.hosting import Hosted, archive
from tests.contest.test_guards import SLIPS
from tests.pages.access import check_access
from tests.pages.runs import fits_a_phone, visit
from tests.support import cardhall, need, wait_for

NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(open_tab):
    return open_tab()


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """The last test ends it."""
    need("bwrap")
    with Hosted(
        tmp_path_factory.mktemp("cup"),
        own='deadline = 2999-03-01T17:00:00Z\nopen = true\njoin_code = "sesame"',
    ) as contest:
        contest.act("pause")  # The ladder takes every core that it is given.
        yield contest


def test_an_entrant_uploads_mends_and_watches_a_game(contest, page):
    def upload(content, status):
        page.set_input_files(
            "#upload input", {"name": "bot.zip", "mimeType": "application/zip", "buffer": content}
        )
        page.click("#upload button")
        page.wait_for_selector(f'.upload:first-child[data-status="{status}"]')

    addresses, key = [], contest.keys()["ana"]
    page.on("request", lambda request: addresses.append(request.url + request.headers.get("referer", "")))
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.goto(contest.keys("link")["ana"])
    page.wait_for_selector("#entry")
    assert "Mar 2, 2999" in page.inner_text("#phase")
    with page.expect_download() as download:
        page.click("text=python-bot.zip")
    upload(download.value.path().read_bytes(), "accepted")
    upload(archive(build=["sh", "-c", f"echo '{NAME}'; false"]), "failed")
    assert NAME in page.inner_text(".upload:first-child")
    upload(archive(trap=SLIPS), "accepted")
    contest.act("resume")
    wait_for(lambda: all(part in contest.get("/me", key) for part in ('id="faults"', "With upload 3")))
    contest.act("pause")
    # A chart needs two points, which would take seconds of play.
    with closing(sqlite3.connect(contest.folder / "contest.sqlite", timeout=30)) as db, db:
        db.execute("INSERT INTO history SELECT player_id, at - 60, rating, error FROM history")
    page.reload()
    page.wait_for_selector("#rating polyline", state="attached")
    page.wait_for_selector("#opponents td")
    assert "private words" in page.inner_text("#faults")
    assert fits_a_phone(page)
    assert page.locator("img").count() == 0

    page.click(".upload:nth-child(3) summary")
    page.click("text=Make this one count")
    page.wait_for_selector(".upload:nth-child(3) .counts")
    check_access(page)
    assert page.inner_text("#faults summary").startswith("Upload 3")
    page.click("text=See the table")
    page.wait_for_selector(".near .card")
    assert "upload 3" in page.inner_text(".intro")
    page.goto(f"{contest.url}/games?show=faulted")
    assert fits_a_phone(page)
    assert page.locator("#games .played").all_inner_texts()[0] == "Your upload 3"
    page.click("text=Watch")
    page.locator(".near .who", has_text="ana").wait_for()
    assert page.is_visible("nav >> text=My entry")
    page.goto(f"{contest.url}/points")
    page.locator("#bot .overview", has_text="Upload 1, which counts").wait_for()
    assert page.inner_text("#show [data-key=faulted] span") == "0"
    page.goto(f"{contest.url}/me")
    page.click("#rating a:has-text('Upload 3')")
    page.locator("#bot .overview", has_text="Upload 3").wait_for()
    page.click("#show [data-key=faulted]")
    page.wait_for_selector("#show [aria-current][data-key=faulted]")
    page.click(".watch")
    page.locator(".near .who", has_text="ana").wait_for()
    assert fits_a_phone(page)
    for path in "/" + re.search(r"api/game\?number=\d+", page.content())[0], "/api/final/points?bot=ana":
        assert contest.call(path, contest.keys()["ben"])[0] == 404
    assert not any(key in address for address in [*addresses, page.url])


@pytest.mark.nightly
def test_two_students_share_a_computer_and_an_open_tab_says_what_happened(contest, page):
    def register(name):
        page.goto(contest.url)
        page.fill("[name=name]", name)
        page.fill("[name=code]", "sesame")
        page.click("button:text('Register')")

    assert fits_a_phone(page)
    register("Alpha")
    link = page.inner_text("#link")
    page.reload()
    assert page.inner_text("#link") == link
    check_access(page)
    page.click("nav >> text=My entry")
    assert page.inner_text("#entry h2") == "Alpha"

    for length in 12, 0:
        visit(page, link, "#upload")
        page.goto(contest.keys("link")["ana"][: length - 40])
        page.wait_for_selector("#trouble:visible")
        assert page.locator("#upload").count() == 0
        page.reload()
        assert page.is_visible("#refusal")
    register("alpha")
    page.click("#refusal >> text=Go back")
    page.wait_for_selector("[name=code]")

    page.clock.install()
    visit(page, link, "#upload")
    for act, outcome in [
        ("disqualify", "main:not(:has(#upload)) #entry .alert"),
        ("reinstate", "#upload"),
        ("new key", "main:not(:has(#entry)) #trouble:has-text('replaced')"),
    ]:
        contest.act(act, entrant=3)
        page.clock.fast_forward(5000)
        page.wait_for_selector(outcome)

    page.goto(contest.keys("link")["ben"])
    page.click("text=Sign out")
    page.click("nav >> text=My entry")
    page.wait_for_selector("#refusal")


def test_the_organiser_runs_the_contest_from_the_page(contest, page):
    page.goto(f"{contest.url}/organiser#{'0' * 40}")
    page.wait_for_selector("#trouble:visible")
    page.goto(contest.organiser_link)
    page.wait_for_selector("#acts p")
    acts = page.locator("#acts p").count()
    page.fill("[name=name]", NAME)
    page.click("text=Add an entrant")
    key = page.inner_text("#link").partition("#")[2]
    page.reload()
    assert page.inner_text("#link").endswith(key)

    # The leaderboard takes the newcomer in by itself.
    page.clock.install()
    page.goto(contest.url)
    contest.upload(key, archive())
    wait_for(lambda: "onerror" in contest.get("/"))
    page.clock.fast_forward(5000)
    page.locator("#standings tbody .name", has_text=NAME).wait_for()
    assert fits_a_phone(page)

    page.goto(f"{contest.url}/organiser")
    page.wait_for_selector("#sandbox dd")
    row = page.locator("#entrants tr", has_text=NAME)
    assert page.inner_text("#join-code") == "sesame"
    page.evaluate("window.confirm = (question) => !(window.asked = question); 0")
    row.get_by_text("Disqualify").click()
    assert NAME in page.evaluate("window.asked") and NAME in contest.ladder()
    page.evaluate("window.confirm = () => true")
    row.get_by_text("Withdraw").click()
    row.get_by_text("withdrawn").wait_for()
    assert NAME not in contest.ladder()
    row.get_by_text("Reinstate").click()
    page.click("text=Resume the ladder")
    page.click("text=Pause the ladder")
    page.wait_for_selector("text=Resume the ladder")
    page.fill("#closing [type=datetime-local]", "2998-01-02T03:04")
    page.click("text=Move the deadline")
    page.locator("#phase", has_text="Jan 2, 2998, 3:04").wait_for()
    page.select_option("#extensions select", label="ben")
    page.fill("#extensions [type=datetime-local]", "2998-01-03T03:04")
    page.click("text=Give an extension")
    page.locator("#extensions", has_text="Jan 3, 2998, 3:04").wait_for()
    page.select_option("#upload select", label="ben")
    page.set_input_files(
        "#upload input", {"name": "b.zip", "mimeType": "application/zip", "buffer": archive()}
    )
    page.click("text=Upload for them")
    page.locator("#acts p", has_text="uploaded").wait_for()
    assert page.locator("#acts p").count() == acts + 8
    check_access(page)
    assert fits_a_phone(page)
    assert page.eval_on_selector("#entrants", "list => list.scrollWidth <= list.clientWidth")
    assert page.locator("img").count() == 0

    page.evaluate("window.confirm = () => true")
    page.click("text=Start the final now")
    contest.marks()
    page.clock.fast_forward(5000)
    page.click("text=See the pairs")
    page.click("#pairs a")
    assert "chose this too" in page.inner_text("#remarks .bot-note")
    page.select_option("#seat", "")  # As one seat, only its own positions can be saved.
    with page.expect_download() as download:
        page.click("#save")
    position = json.loads(download.value.path().read_text())
    assert f"Move {len(position['moves'])} of" in page.inner_text("#link")
    assert json.loads(cardhall("transcript", download.value.path()).stdout.splitlines()[-1])["legal"]
    check_access(page)
    assert fits_a_phone(page)
    page.click("text=See the results of the final")
    page.locator("#standings tbody .name", has_text=NAME).wait_for()
    assert page.inner_text("h1") == page.title() != ""
    assert page.is_visible("nav >> text=Leaderboard")
    page.locator("#standings tbody .name", has_text=NAME).click()
    page.wait_for_selector("#by-ending")
    page.click(".watch")
    page.locator(".near .who", has_text=NAME).wait_for()
    assert fits_a_phone(page)
