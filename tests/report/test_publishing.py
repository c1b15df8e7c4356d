"""What is private stays out of public files, and what bots and users wrote stays text."""

import csv
import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

from tests.runner.support import League, records, trouble
from tests.support import CARDHALL, cardhall

pytestmark = pytest.mark.quick


def test_no_public_file_has_a_command_or_a_log_and_a_later_run_leaves_them_so(tmp_path):
    bots = trouble("crash", "hunter2"), "./missing hunter2", "house:simple"
    words = "match", "sipa", *bots, "--skip-broken", "--out", tmp_path / "out", "--limit", "move_ms=0"
    cardhall(*words, "--deals", 1)
    private = {path: path.read_text() for path in (tmp_path / "out").glob("*.*") if path.suffix != ".sqlite"}
    cardhall("report", tmp_path / "out", "--public")
    assert private == {path: path.read_text() for path in private}
    public = {path.name: path.read_text() for path in (tmp_path / "out" / "public").iterdir()}
    assert len(public) == 6
    exported = cardhall("export", tmp_path / "out", "--public").stdout
    assert not any(re.search("hunter2|last words", text) for text in [*public.values(), exported])
    assert "last words" in cardhall("export", tmp_path / "out").stdout
    cardhall("replay", "-", stdin=exported)
    cardhall(*words, "--deals", 2)
    assert public == {path.name: path.read_text() for path in (tmp_path / "out" / "public").iterdir()}
    with subprocess.Popen([CARDHALL, *words, "--deals", "100000"], stderr=subprocess.PIPE, text=True) as run:
        assert any(
            "SHA-256" in line for line in run.stderr
        )  # The new deals have a seed that is still secret.
        run.terminate()
        run.stderr.read()
    assert cardhall("export", tmp_path / "out", "--public", code=2).stdout == ""


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    command = "printf '\\n ::error::a\\n##[group]b\\nc ###vso[task.complete]\\n##teamcity[d]' >&2"
    bots = {
        "north": "house:simple",
        "nor\u200bth": {"run": ["sh", "-c", command]},
        "::a\u202eb": trouble("no-move"),
    }
    league = League(tmp_path_factory.mktemp("text"), bots)
    league.done = league.run()
    return league


def test_what_cannot_be_seen_or_would_be_obeyed_is_spelt_out(league):
    files = [
        (league.out / name).read_text()
        for name in ("summary.md", "junit.xml", "report.html", "standings.csv")
    ]
    for text in league.done.stdout, league.done.stderr, *files:
        assert "nor\\u200bth" in text
        assert not re.search("[\u200b\u202e]", text)
    assert "error::a" in league.done.stderr
    assert not re.search(r"^\s*::|##\w*\[", league.done.stdout + league.done.stderr, re.MULTILINE)
    assert {name for game in records(league.out) for name in game["bots"]} == league.bots.keys()


def test_an_unbeaten_bot_has_an_open_end(league):
    row = league.standings()["north"]
    assert [each["open_end"] for each in league.standings().values()] == ["high", None, None]
    for text in (
        league.done.stdout,
        *((league.out / name).read_text() for name in ("summary.md", "report.html")),
    ):
        assert f"at least {round(row['rating_low']):+d}" in text


def test_the_spreadsheet_has_the_figures_of_the_standings(league):
    rows = list(csv.DictReader((league.out / "standings.csv").read_text("utf-8-sig").splitlines()))
    for row, standing in zip(rows, league.summary()["standings"], strict=True):
        for key in "rank", "games", "score", "rating", "rating_low", "rating_high":
            assert json.loads(row[key]) == pytest.approx(standing[key], abs=1e-6)


def test_a_failure_in_junit_has_its_message_in_its_text_too(league):
    failures = ElementTree.parse(league.out / "junit.xml").findall(".//failure")
    assert [failure.get("message") in failure.text for failure in failures] == [True, True]
