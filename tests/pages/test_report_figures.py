"""A league of three seats, whose bots are level, and one of which has changed since its review."""

import json
from collections import Counter

import pytest

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games import choice
from cardhall_tournament.report.pages.report_page import whole_page
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading
from tests.pages.access import check_access
from tests.pages.runs import fits_a_phone, reported, stored, visit
from tests.runner.support import League
from tests.support import cardhall

BOTS = {"house:simple": "house:simple", "house:random": "house:random", "changed": "house:random"}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    league = League(tmp_path_factory.mktemp("three"), dict(BOTS), game="syncd", players=3, deals=4)
    reported(league)
    for bot in "changed", "house:random":
        cardhall("review", league.out, "--bot", bot)
    league.bots["changed"] = "house:simple"
    league.address = reported(league)
    return league


def test_a_record_is_ahead_behind_and_tied_as_in_the_grid(league, page):
    leads = Counter()
    for record in stored(league.out):
        places = dict(zip(record.bots, record.result.places))
        lead = places["house:random"] - places["changed"]
        leads[(lead > 0) - (lead < 0)] += 1
    visit(page, league.address + "#bot=changed", "#by-opponent")
    shown = page.inner_text("#by-opponent [data-row='house:random'] .record").split()[::2]
    assert [*map(int, shown)] == [leads[1], leads[-1], leads[0]]
    cell = page.locator("#head-to-head td:has([href='#bot=changed&against=house%3Arandom'])")
    assert cell.get_attribute("title") == f"{leads[1] + leads[0] / 2:g} of 12"
    assert fits_a_phone(page)
    check_access(page)


def test_a_review_is_shown_for_its_version_alone_and_has_no_dead_link(league, page):
    visit(page, league.address + "#bot=changed", "#old-review")
    assert page.locator("#costliest").count() == 0
    # Its version is the same, but its games went with the one that changed.
    visit(page, league.address + "#bot=house:random", "#costliest li")
    assert page.locator("#costliest a").count() == 0
    rows = json.loads(cardhall("export", league.out).stdout.splitlines()[0])
    assert page.inner_text("#bot").count(rows["versions"][rows["bots"].index("house:random")][:8]) == 2


def test_a_seating_that_the_file_lacks_says_where_it_is(league, show, monkeypatch):
    monkeypatch.setattr(choice, "held_games", lambda facts, counted: [counted[0][0]])
    with reading(league.out) as store:
        page = show(whole_page(Facts(Results(store, league.out), public=False)))
    page.click("#seating")
    assert "cardhall view" in page.inner_text("#lost")


def test_a_page_whose_data_is_damaged_says_so(league, show):
    page = show((league.out / "report.html").read_text().replace('id="page-data">{', 'id="page-data">'))
    page.wait_for_selector("#lost:visible")
    assert page.is_visible("#standings")


def test_short_names_stay_whole(page, tmp_path):
    page.goto(reported(League(tmp_path, BOTS, format="swiss", deals=1)))
    for width in 1280, 800, 360:
        page.set_viewport_size({"width": width, "height": 740})
        lines = page.locator("#standings tbody .name").evaluate_all(
            """all => all.map((name) => {
              const range = document.createRange();
              range.selectNodeContents(name);
              return range.getClientRects().length;
            })"""
        )
        assert lines == [1] * 3
