"""The words of a report agree with its figures."""

import csv
import json
import re

import pytest

from tests.runner.support import League, trouble
from tests.support import cardhall

pytestmark = pytest.mark.quick


def gate(folder, *words, code):
    """What the terminal, the summary, junit.xml and the page say, and the verdict's figures."""
    flags = "--seed", "s", "--jobs", 1, "--limit", "move_ms=30000", "--out", folder
    printed = cardhall("gate", *words, *flags, code=code).stdout
    texts = [(folder / name).read_text() for name in ("summary.md", "junit.xml", "report.html")]
    page = re.sub(r"<(script|style).*?</\1>", "", texts.pop(), flags=re.DOTALL)
    return [printed, *texts, page], json.loads((folder / "verdict.json").read_text())


@pytest.mark.parametrize(
    ("bots", "code"), [(("house:simple", "house:random"), 0), (("house:random", "house:simple"), 1)]
)
def test_a_gate_that_is_swept_has_an_open_interval(tmp_path, bots, code):
    texts, verdict = gate(tmp_path, "gin-rummy", *bots, "--option", "target=30", code=code)
    bound = f"at most {verdict['gain_high']:+.0f}" if code else f"at least {verdict['gain_low']:+.0f}"
    assert verdict["score"] == 1 - code
    for text in texts:
        assert bound in text and not re.search(r"[-+]1200", text)


def test_an_undecided_gate_says_what_its_interval_points_to_and_why_it_ended(tmp_path):
    words = "sipa", "house:random", "house:simple", "--option", "target=10", "--max-deals", 20
    texts, verdict = gate(tmp_path, *words, code=3)
    assert verdict["gain_high"] < 0
    assert all("points to a no" in text and "--max-deals" in text for text in texts)


def test_a_gate_of_copies_gives_no_score(tmp_path):
    texts, verdict = gate(tmp_path, "sipa", trouble(), trouble(), "--skip-identical", code=1)
    assert verdict["games"] == 0
    assert all("copy" in text and "0.0%" not in re.sub(r'style="[^"]*"', "", text) for text in texts)


def test_a_swiss_that_is_decided_on_score_says_so(tmp_path):
    bots = {"a": "house:simple", "b": "house:simple", "c": "house:random", "d": "house:random"}
    league = League(tmp_path, {name: bots[name] for name in "acbd"}, format="swiss", rounds=1, deals=12)
    printed = league.run("--jobs", 1).stdout
    first, second, *_ = league.summary()["standings"]
    assert first["ranked_by"] == second["ranked_by"] and first["score"] > second["score"]
    for text in printed, *((league.out / name).read_text() for name in ("summary.md", "report.html")):
        assert re.search("level on match points.*, and ranked by score", text)


def test_the_history_of_a_bot_that_lost_every_game_has_an_open_interval(tmp_path):
    league = League(
        tmp_path, {"a": "house:simple", "b": "house:random", "lost": trouble("illegal", "nonsense")}
    )
    league.run("--jobs", 1)
    league.bots["lost"] = "house:simple"
    league.run("--jobs", 1)
    rows = [line for line in cardhall("history", league.out).stdout.splitlines() if " lost " in line]
    assert ["at most" in row for row in rows] == [True, False]
    assert "(at most" in (league.out / "report.html").read_text().partition('id="history"')[2][:20_000]
    league.keys["anchor"] = "lost"
    league.run("--jobs", 1)
    assert cardhall("history", league.out).stdout.count("at least") == 2


def test_exported_rounds_say_which_version_played(tmp_path):
    league = League(tmp_path, {"a": "house:random", "b": "house:simple"}, deals=1)
    league.run("--jobs", 1)
    rows = csv.DictReader(cardhall("export", league.out, "--rounds").stdout.splitlines())
    versions = {name: row["version"] for name, row in league.standings().items()}
    assert {row["bot"]: row["version"] for row in rows} == versions
