"""A league of eight: in the one file, as `cardhall view` serves it, and as one entrant gets it."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from cardhall_tournament.config.record_file import replay
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games import choice
from cardhall_tournament.report.pages.report_page import whole_page
from cardhall_tournament.report.results import Results
from cardhall_tournament.review.findings import OPINION
from cardhall_tournament.store.folder import reading, writing
from tests.pages.access import check_access
from tests.pages.runs import crasher, fits_a_phone, listed_games, reported, stored, viewing, visit
from tests.runner.support import League, play_here
from tests.support import ROOT, cardhall

ODD = "=<i>ö</i> & #1"
BOTS = {
    "good": "house:simple",
    **dict.fromkeys([ODD, "__proto__", "dee", "eve", "fay"], "house:random"),
    "crasher": crasher("the crasher's secret"),
    "rival": crasher("the rival's secret"),
}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    league = League(tmp_path_factory.mktemp("organisers-folder"), BOTS, deals=5, options={"target": 3})
    league.address = reported(league)
    league.records = {record.id: record for record in stored(league.out)}
    league.review = json.loads(cardhall("review", league.out, "--bot", "crasher", "--json").stdout)
    return league


@pytest.fixture(scope="module")
def served(league):
    with viewing(league.out) as address:
        yield address


def games_of(league, bot, show="all", against=None):
    def matches(record):
        seat, result = record.bots.index(bot), record.result
        return {
            "all": True,
            "won": result.places[seat] < result.places[1 - seat],
            "lost": result.places[seat] > 1,
            "faulted": any(fault.seat == seat for fault in result.faults),
        }[show]

    own = [each for each in league.records.values() if {bot, against or bot} <= {*each.bots}]
    return [record.id for record in sorted(own, key=lambda each: each.deal) if matches(record)]


def held_games(html):
    data = json.loads(html.partition('id="page-data">')[2].partition("</script>")[0])
    return {game["id"]: game for game in data["games"] if "frames" in game}


def choose(page, show):
    page.click(f"#show >> text={show.capitalize()}")
    page.wait_for_selector(f"#show [aria-current][data-key={show}]")


def test_the_file_holds_each_bots_first_loss_to_each_opponent(league):
    held = held_games((league.out / "report.html").read_text())
    assert len(held) < len(league.records)
    losses = [games_of(league, bot, "lost", other) for bot in BOTS for other in BOTS if other != bot]
    assert all(ids[0] in held for ids in losses if ids)


def test_a_row_and_the_grid_lead_to_a_bots_games(league, page):
    held = held_games((league.out / "report.html").read_text())
    page.goto(league.address)
    page.click("#standings tbody >> text=good")
    for show in "won", "faulted", "lost":
        choose(page, show)
        assert listed_games(page) == [id for id in games_of(league, "good", show) if id in held]
        assert page.inner_text("#show [aria-current] span") == str(len(games_of(league, "good", show)))
    lost = league.records[listed_games(page)[0]]
    page.click(".watch")
    page.locator(".near .who", has_text="good").wait_for()
    page.keyboard.press("End")
    assert page.locator(".game-over .who").all_inner_texts() == [*{*lost.bots} - {"good"}]
    assert fits_a_phone(page)
    check_access(page)

    page.click("nav >> text=Head to head")
    column = page.locator("#head-to-head thead th").all_inner_texts().index(ODD)
    page.locator("#head-to-head tbody tr", has_text="__proto__").locator("td").nth(column).click()
    page.locator("#bot h2", has_text="__proto__").wait_for()
    assert listed_games(page) == [id for id in games_of(league, "__proto__", "all", ODD) if id in held]
    assert page.locator("#bot i:not([style])").count() == 0


def test_the_points_are_those_of_the_exported_rounds_and_lead_to_them(league, page):
    text = cardhall("export", league.out, "--rounds", "--bot", "good").stdout.removeprefix("\ufeff")
    rows = [*csv.DictReader(text.splitlines())]
    assert {row["bot"] for row in rows} == {*BOTS} - {ODD} | {"'" + ODD}
    totals = Counter()
    for row in rows:
        totals[row["game_id"], int(row["seat"])] += int(row["points"])
    ids = games_of(league, "good")
    assert totals == {(id, seat): league.records[id].result.scores[seat] for id in ids for seat in (0, 1)}

    by_house = {(row["game_id"], row["round"]) for row in rows if row["forfeited"] == "1"}
    own = [row for row in rows if row["bot"] == "good" and (row["game_id"], row["round"]) not in by_house]
    visit(page, league.address + "#bot=good", "#by-ending")
    for table, column in ("by-ending", "reason"), ("by-seat", "seat"), ("by-opponent", "opponents"):
        expected = {}
        for row in own:
            sums = expected.setdefault(row[column].lstrip("'"), [0, 0, 0])
            for index, value in enumerate([1, row["points"], row["opponents_points"]]):
                sums[index] += int(value)
        shown = page.locator(f"#{table} tbody tr").evaluate_all(
            "all => all.map((row) => [row.dataset.row, "
            "[...row.querySelectorAll('[data-figure]')].map((cell) => Number(cell.textContent))])"
        )
        assert {key: sums for key, sums in shown if sums[0]} == expected

    for link in page.locator("#by-ending a").evaluate_all("all => all.map((link) => link.hash)"):
        visit(page, league.address + link, "#bot-count")
        assert listed_games(page)
    page.click("#by-ending [data-row=last-trick] [data-figure=lost] a")
    page.locator("#bot-list h3", has_text="lost points: Last trick").wait_for()
    lost = page.inner_text("#bot-games tbody td >> nth=1").split()[-1]
    page.click(".watch")
    assert page.locator(".score-row[data-won] .points").inner_text() == f"+{lost}"


def test_a_link_outlives_more_deals(league, page, tmp_path):
    more = League(shutil.copytree(league.home, tmp_path / "more"), BOTS, deals=9, options={"target": 3})
    address = reported(more)
    before, after = (held_games((each.out / "report.html").read_text()) for each in (league, more))
    assert len(stored(more.out)) > len(league.records)
    assert all(after[id]["frames"] == game["frames"] for id, game in before.items())
    tables = []
    for each in league.address, address:
        visit(page, f"{each}#game={[*before][-1]}&move=7&seat=1", "#link:has-text('Move 7 of')")
        tables.append(page.inner_html("#felt"))
    assert tables[0] == tables[1]


def test_a_large_run_says_which_games_it_counts(league, show, monkeypatch):
    monkeypatch.setattr(choice, "COUNTED_GAMES", 56)  # One deal.
    with reading(league.out) as store:
        page = show(whole_page(Facts(Results(store, league.out), public=False)), "#bot=good")
    assert "first 14 games of its 70" in page.inner_text("#sample")


def test_faults_are_told_in_words_with_the_end_of_the_log_on_a_phone_too(league, page):
    page.goto(league.address)
    assert fits_a_phone(page)
    assert page.locator("#standings td.faults a:visible").all_inner_texts() == ["70", "70"]
    assert page.locator("#standings .scroll").evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")
    assert page.inner_text("#faults h3 .bad").startswith("10 crashes, 60 games forfeited")
    page.click("#faults details:not([open]) summary")
    ends_in_sight = page.locator("#faults details[open] .log").evaluate_all(
        """all => all.map((log) => {
          const [range, text] = [document.createRange(), log.firstChild];
          range.setStart(text, text.length - 1);
          range.setEnd(text, text.length);
          const [end, box] = [range.getBoundingClientRect(), log.getBoundingClientRect()];
          return log.scrollHeight > 2 * log.clientHeight && end.top > box.top && end.bottom < box.bottom;
        })"""
    )
    assert ends_in_sight == [True] * 3
    check_access(page)


@pytest.mark.nightly
def test_view_lists_and_opens_every_game(league, served, page):
    visit(page, served + "#bot=good", "#bot-games")
    page.click("text=Show more")
    page.locator("#bot-games tbody tr").nth(69).wait_for()
    assert listed_games(page) == games_of(league, "good")
    assert page.is_hidden("text=Show more")
    for show in "won", "lost":
        choose(page, show)
        assert listed_games(page) == games_of(league, "good", show)[:50]
    visit(page, served + "#bot=crasher&show=faulted", "#bot-games")
    page.select_option("#against", ODD)
    page.locator("#show [aria-current]:not(:has(span))").wait_for()
    assert listed_games(page) == games_of(league, "crasher", "faulted", ODD)

    held = held_games((league.out / "report.html").read_text())
    record = next(record for id, record in league.records.items() if id not in held)
    link = f"#game={record.id}&move=3&seat=1"
    visit(page, league.address + link, "#lost:has-text('cardhall view')")
    visit(page, served + link, "#link:has-text('Move 3 of')")
    assert page.inner_text(".near .who").endswith(record.bots[1])
    page.click("#seating")
    page.wait_for_url("**/*&round=1&seat=0")
    page.evaluate("location.hash = 'game=nothing'")
    page.wait_for_selector("#lost:visible")


@pytest.mark.parametrize(
    ("path", "host", "status"),
    [
        ("", "rebound.example", 403),
        ("results.sqlite", None, 404),
        ("games?bot=nobody", None, 404),
        ("games?bot=good&show=1", None, 404),
        ("games?bot=good&skip=" + "9" * 30, None, 404),
    ],
)
def test_view_refuses_bad_requests(served, path, host, status):
    with pytest.raises(HTTPError) as refusal:
        urlopen(Request(served + path, headers={"host": host} if host else {}))
    assert refusal.value.code == status


def test_a_reviews_marks_show_only_with_that_seats_hand(league, page):
    mark = league.review["costliest"][0]
    link = f"{league.address}#game={mark['game_id']}&move={mark['move_index'] + 1}"
    page.set_viewport_size({"width": 375, "height": 600})
    visit(page, f"{link}&seat={mark['seat']}", "#story [aria-current] .mark")
    assert page.locator(".opinion").evaluate("(note) => note.getBoundingClientRect().bottom") <= 600
    shown = page.locator("#story [aria-current] .mark")
    assert shown.locator(".mention").get_attribute("data-card") == mark["better"].split()[1]
    assert f"{mark['cost']:.1f}" in shown.inner_text()
    assert OPINION in page.inner_text("#remarks")
    page.select_option("#seat", str(1 - mark["seat"]))
    assert page.locator(".mark, .opinion, .costliest").count() == 0


def test_an_entrants_page_has_nothing_private_of_the_others(league, page):
    written = cardhall("report", league.out, "--for", "crasher", "--for", "rival").stdout
    path, rivals_path = map(Path, written.splitlines())
    assert (league.out / "report.html").as_uri() == league.address != path.as_uri()
    with reading(league.out) as store:
        results = Results(store, league.out)
        public = whole_page(Facts(results, True))
        results.finished = False
        early = whole_page(Facts(results, True, "crasher"))
    own, rivals = path.read_text(), rivals_path.read_text()
    pages = own, rivals, public, early
    assert ["crasher&#39;s secret" in each for each in pages] == [True, False, False, False]
    assert ["rival&#39;s secret" in each for each in pages] == [False, True, False, False]
    assert ['"better":' in each for each in pages] == [True, False, False, False]
    assert not any("organisers-folder" in each or "import json" in each for each in pages)
    assert held_games(own).keys() == {*games_of(league, "crasher")}
    assert not held_games(early)

    visit(page, path.as_uri(), "#bot-games")
    assert page.inner_text("#bot h2") == "crasher"
    assert page.locator("#standings tbody th a").all_inner_texts() == ["crasher"]
    assert "crasher" in cardhall("report", league.out, "--for", "crashr", code=2).stderr


def test_export_gives_a_bots_losses(league):
    lines = cardhall("export", league.out, "--bot", "good", "--lost").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == games_of(league, "good", "lost") != []
    assert "--bot" in cardhall("export", league.out, "--lost", code=2).stderr


@pytest.mark.parametrize("name", ["run-1", "run-1-contest"])
def test_a_run_of_the_first_release_opens_whole(name, page, tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / name / "out", tmp_path / "out")
    store, records = (folder / "results.sqlite").read_bytes(), stored(folder)
    bot = records[-1].bots[0]
    with viewing(folder, "--public") as address:
        for each in address, Path(cardhall("report", folder, "--for", bot).stdout.strip()).as_uri():
            visit(page, f"{each}#bot={bot}", "#by-ending")
            assert listed_games(page) == [record.id for record in records if bot in record.bots]
            page.click(".watch >> nth=-1")
            page.wait_for_url(f"**/*game={records[-1].id}*")
            page.wait_for_selector(".near .card")
    assert (folder / "results.sqlite").read_bytes() == store


def test_a_table_of_three_groups_rounds_by_the_bid_and_a_broken_entry_gets_its_reason(show, tmp_path):
    bots = {
        "good": "house:simple",
        "dee": "house:random",
        "eve": "house:random",
        "broken": "./missing-program",
    }
    league = League(tmp_path, bots, game="syncd", players=3, deals=3)
    play_here(league, skip_broken=True)
    with reading(league.out) as store:
        results = Results(store, league.out)
        own, broken = (whole_page(Facts(results, True, name)) for name in ("good", "broken"))
    assert "missing-program" not in own
    page = show(broken)
    assert "missing-program" in page.inner_text("#faults")

    expected = Counter()
    for record in stored(league.out):
        seats = replay(record).last_round.seats
        mine = seats[record.bots.index("good")]
        bid, tricks = (detail.value for detail in mine.details[:2])
        others = (sum(seat.points for seat in seats) - mine.points) / 2
        expected["on-bid" if tricks == bid else "over-bid" if tricks > bid else "under-bid"] += others
    show(own).wait_for_selector("#by-ending")
    assert page.locator("#by-ending tbody tr").count() == len(expected) > 1
    for ending, lost in expected.items():
        assert int(page.inner_text(f"[data-row={ending}] [data-figure=lost]")) == pytest.approx(lost, abs=0.5)


def test_a_bots_knocks_are_apart_from_its_opponents(page, tmp_path):
    bots = dict.fromkeys("ab", "house:simple")
    league = League(tmp_path, bots, game="gin-rummy", deals=2, options={"max_rounds": 1})
    visit(page, reported(league) + "#bot=a", "#by-ending")
    for by, side in ("bot", "lost"), ("opponent", "won"):
        assert page.inner_text(f"[data-row=knock-by-{by}] [data-figure={side}]") == "0"
        assert page.inner_text(f"[data-row=knock-by-{by}] [data-figure=all]") != "0"


def test_a_public_view_of_an_unfinished_run_keeps_its_games_secret(league, page, tmp_path):
    folder = shutil.copytree(league.out, tmp_path / "out")
    game = next(iter(league.records))

    def set_finished(is_finished):
        with writing(folder) as store:
            store.finished = is_finished
            store.commit()

    set_finished(False)
    with viewing(folder, "--public") as address:
        visit(page, f"{address}#bot=good&game={game}", "#lost:visible")
        page.wait_for_selector("#bot-count")
        assert not listed_games(page)
        assert page.request.get(f"{address}game?id={game}").status == 404
        set_finished(True)
        visit(page, f"{address}#bot=good&game={game}", ".near .card")
