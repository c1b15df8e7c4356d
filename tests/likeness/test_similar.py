"""Finding bots that play alike."""

import csv
import json
from itertools import combinations

import pytest

from benchmarks.bots.likeness import pairs
from cardhall_tournament.likeness.agreement import tally
from tests.runner.support import League, entry, trouble
from tests.support import cardhall, nightly

# It plays as `trouble.py last` does, though it is written in another way, and changes one move in ten.
DISGUISED = """\
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    moves = message.get("legal", ["?"])[::-1]
    is_changed = len(moves) > 1 and random.Random(str(message.get("view"))).random() < 0.06
    "id" in message and print(json.dumps({"id": message["id"], "move": moves[is_changed]}), flush=True)
"""


@pytest.mark.quick
def test_a_decision_counts_only_where_the_other_bots_are_split_and_only_until_two_bots_part():
    round = [
        ("draw", "x", "p"),
        ("draw", "x", "q", "z"),
        ("draw", "y", "p"),
        ("draw", "w"),
        ("draw", "y", "p"),
    ]
    decisions, agreed = tally([round], 5)
    found = {(a, b): (agreed[a, b], decisions[a, b]) for a, b in combinations(range(5), 2)}
    assert (found[0, 1], found[2, 4], found[0, 2]) == ((1, 2), (2, 2), (0, 1))


@pytest.mark.parametrize("game", ["syncd", *map(nightly, ("gin-rummy", "rummy", "rummy-500", "sipa"))])
def test_planted_copies_are_found_and_different_styles_are_not_flagged(game, tmp_path):
    found = [*pairs(game, 0, tmp_path)]
    different = [is_flagged for kind, is_flagged in found if kind == "different"]
    copies = [is_flagged for kind, is_flagged in found if kind == "copy"]
    # This field of Gin has the one copy in the benchmark's 120 that goes unflagged.
    assert len(copies) == 6 and sum(copies) >= 6 - (game == "gin-rummy")
    assert len(different) > 200 and sum(different) <= 0.02 * len(different)


@pytest.mark.nightly
def test_the_command_finds_a_rewritten_copy_and_a_starter_and_keeps_that_private(tmp_path):
    (entry(tmp_path / "copy", "python3 -S bot.py") / "bot.py").write_text(DISGUISED)
    cardhall("new-bot", tmp_path / "lazy")
    bots = {"=own": trouble("last"), "copy": {"dir": "copy"}, "lazy": {"dir": "lazy"}, "other": trouble()}
    league = League(tmp_path, bots | {"crashing": trouble("crash-in-seat", 0)}, deals=1)
    league.run()
    (league.out / "similar").mkdir()
    (league.out / "similar/seed").write_text("the same rounds each time")
    printed = cardhall("similar", league.out, "--json").stdout
    flagged = {(*pair["bots"],): pair for pair in json.loads(printed)["pairs"] if pair["flagged"]}
    alike = {("=own", "copy"), ("lazy", "house:starter"), ("crashing", "other")}
    assert flagged.keys() - {("lazy", "house:simple")} == alike
    assert flagged["=own", "copy"]["agreement"] < flagged["lazy", "house:starter"]["agreement"] == 1

    marks = {row["name"]: row["plays_like"] for row in csv.DictReader((league.out / "standings.csv").open())}
    assert marks["copy"] == "'=own" and marks["lazy"].startswith("house:starter")
    assert "#game=pair-1-round-" in (league.out / "similar/similar.html").read_text()
    cardhall("report", league.out, "--public")
    assert not [path for path in (league.out / "public").iterdir() if "plays_like" in path.read_text()]

    played = {path: path.stat().st_mtime_ns for path in (league.out / "similar").glob("?" * 64 + ".json")}
    assert cardhall("similar", league.out, "--json").stdout == printed
    assert played == {path: path.stat().st_mtime_ns for path in played} and len(played) == 9
