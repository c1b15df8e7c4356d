"""The matches of a knockout and of a Swiss league."""

from collections import Counter

from cardhall_tournament.report.results import Results
from cardhall_tournament.report.terminal import results_text
from cardhall_tournament.store.folder import reading
from tests.pages.access import check_access
from tests.pages.runs import crasher, fits_a_phone, reported, stored
from tests.runner.support import League

# Two copies of house:simple tie every match, in card points too.
BOTS = {"first": "house:simple", "bye": crasher("oops"), "third": "house:simple"}
BOTS |= {"fourth": "house:simple", "fifth": "house:simple"}
MATCHES = """rounds => rounds.map((round) => [...round.querySelectorAll(".match")].map((match) => ({
  scores: Object.fromEntries([...match.querySelectorAll("div")].map(
    (side) => [side.querySelector("bdi").textContent, side.querySelector("b").textContent])),
  winner: match.querySelector(".won bdi")?.textContent ?? null,
  tie: match.querySelector(".note")?.textContent ?? "",
})))"""


def shown_matches(league, page):
    """Checks their scores against the stored games."""
    page.goto(reported(league))
    wins = Counter(
        (record.stage, bot)
        for record in stored(league.out)
        for bot, place in zip(record.bots, record.result.places)
        if place < max(record.result.places)
    )
    assert "told apart" not in page.content() + (league.out / "summary.md").read_text()
    stages = page.locator("#stages .round").evaluate_all(MATCHES)
    for stage, matches in enumerate(stages, 1):
        for scores in (match["scores"] for match in matches):
            assert scores == {bot: str(wins[stage, bot]) if len(scores) > 1 else "bye" for bot in scores}
    assert fits_a_phone(page)
    for panel in page.locator("#standings .scroll, .bracket").all():
        assert panel.evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")
    check_access(page)
    return stages


def test_a_knockout_has_its_bracket_its_ties_and_its_champion(page, tmp_path):
    league = League(tmp_path, BOTS, format="knockout")
    stages = shown_matches(league, page)
    with reading(league.out) as store:
        printed = results_text(Results(store, league.out))
    for text in printed, (league.out / "summary.md").read_text().replace("`", ""):
        assert "champion is first" in text and text.count("higher seed") == 3 and "told apart" not in text
    assert "its log ends: oops`" in (league.out / "summary.md").read_text()
    assert [[[*match["scores"]] for match in matches] for matches in stages] == [
        [["first"], ["fourth", "fifth"], ["bye"], ["third"]],
        [["first", "fourth"], ["bye", "third"]],
        [["first", "third"]],
    ]
    assert [match["winner"] for match in stages[1]] == ["first", "third"]
    assert "higher seed" in stages[2][0]["tie"] and not stages[1][1]["tie"]
    assert page.inner_text("#champion .name") == "first"
    row = page.locator("#standings tbody tr", has_text="bye").locator("td").all_text_contents()
    assert row[1:3] == ["semi-final", "0"]


def test_a_tie_that_card_points_decide_says_so(page, tmp_path):
    bots = dict.fromkeys("abcdefgh", "house:simple") | dict.fromkeys("ijklmnop", "house:random")
    league = League(tmp_path, bots, format="knockout", deals=1)
    stages, points = shown_matches(league, page), Counter()
    for record in stored(league.out):
        points.update({(record.stage, bot): score for bot, score in zip(record.bots, record.result.scores)})
    leads = [
        (points[stage, match["winner"]] - min(points[stage, bot] for bot in match["scores"]), match["tie"])
        for stage, matches in enumerate(stages, 1)
        for match in matches
        if match["tie"]
    ]
    assert any(lead for lead, _ in leads)
    assert all((f"card points, by {lead}." if lead else "higher seed") in tie for lead, tie in leads)


def test_a_swiss_has_each_round_with_its_bye(page, tmp_path):
    stages = shown_matches(League(tmp_path, BOTS, format="swiss"), page)
    assert [sorted(len(match["scores"]) for match in matches) for matches in stages] == [[1, 2, 2]] * 3
    for match in (match for matches in stages for match in matches if len(match["scores"]) > 1):
        is_tied = "bye" not in match["scores"]
        assert (match["winner"] is None, bool(match["tie"])) == (is_tied, is_tied)
    assert page.inner_text("#champion .name") == page.inner_text("#standings tbody .name")
