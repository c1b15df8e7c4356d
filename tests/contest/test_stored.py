"""A finished contest for each version of the store. Never make the fixtures again.

Each was served from /srv/cup without the sandbox, and is kept without its built bots and its HTML reports.
`as-served.json` has the keys and the ladder that its server gave at the end.
"""

import json
import re
import sqlite3
import tarfile
from contextlib import closing

import pytest

from cardhall_tournament.likeness.comparing import saved_likeness
from tests.contest.hosting import Hosted
from tests.runner.support import records
from tests.support import ROOT, cardhall, wait_for


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_contest_is_published_served_and_played_on(tmp_path, version):
    contest = Hosted(tmp_path / "cup", flags=("--jobs", 1, "--no-sandbox"))
    with tarfile.open(ROOT / f"tests/fixtures/contest-{version}.tar.xz") as fixture:
        fixture.extractall(contest.folder, filter="data")
    then = json.loads((contest.folder / "as-served.json").read_text())
    final = json.loads((contest.folder / "final/standings.json").read_text())["standings"]
    key = then["keys"]["north"]

    cardhall("contest", "publish", contest.file, "--to", tmp_path / "site")
    assert same_in(json.loads((tmp_path / "site/standings.json").read_text())["standings"], final)
    assert len(cardhall("replay", tmp_path / "site/games.jsonl", "--json").stdout.splitlines()) == 4

    with contest:
        assert (contest.keys(), contest.organiser) == (then["keys"], then["organiser"])
        assert same_in(contest.summary()["standings"], then["ladder"]["standings"])
        assert contest.summary()["seeds"] == then["ladder"]["seeds"]
        marks = {name: (row["status"], row["number"]) for name, row in contest.marks().items()}
        assert marks == {"north": ("played", "1001"), "south": ("played", "1002"), "west": ("broken", "1003")}
        assert contest.verdict(key, 1)["status"] == "accepted"
        assert "thinking" in contest.get("/log", key)
        assert "south" in contest.get("/games?show=final", key)
        games = {*re.findall(r"game\?number=(\d+)", contest.get("/games", key))}
        played = contest.ladder()["north"]["games"]
        assert len(games) == min(played, 25) > 0  # A page of them.
        assert all(contest.get(f"/transcript?number={number}", key) for number in games)

        assert (contest.act("reopen"), contest.act("resume")) == (200, 200)
        wait_for(lambda: contest.ladder().get("north", {}).get("games", 0) > played)


def test_a_stored_contest_keeps_its_remote_entry_its_notes_and_its_comparison(tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/contest-4.tar.xz") as fixture:
        fixture.extractall(tmp_path, filter="data")
    assert all("from afar" in game["notes"] for game in records(tmp_path / "final"))
    cardhall("report", tmp_path / "final")
    rows = {
        row["name"]: row for row in json.loads((tmp_path / "final/standings.json").read_text())["standings"]
    }
    assert rows["south"]["remote"] and rows["south"]["usage"]["tokens_in"] > 0
    assert saved_likeness(tmp_path / "final").pairs[0].agreement == 0.6


def same_in(rows, old_rows):
    """A later release may add fields, and may rate more finely."""
    fields = "name", "version", "games", "wins", "score", "team"
    now, before = ({tuple(row[field] for field in fields) for row in each} for each in (rows, old_rows))
    return now == before


def test_a_finished_contest_is_served_though_it_stored_a_dash_as_a_team(tmp_path):
    contest = Hosted(tmp_path / "cup")
    with tarfile.open(ROOT / "tests/fixtures/contest-2.tar.xz") as fixture:
        fixture.extractall(contest.folder, filter="data")
    roster = contest.folder / "roster.csv"
    roster.write_text(roster.read_text().replace("north,,", "north,-,"))
    with closing(sqlite3.connect(contest.folder / "contest.sqlite")) as db, db:
        db.execute("UPDATE entrants SET team = '-' WHERE name = 'north'")
    assert contest.printed_keys().keys() == {"north", "south", "west"}
