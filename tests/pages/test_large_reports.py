"""However many the bots and however long the games, the report stays small."""

import re
import subprocess
import sys

import pytest

from tests.support import cardhall

# The bootstrap for 500 bots takes most of the run, and its precision changes no file's size.
WITH_FEW_DRAWS = """
from unittest.mock import patch
from cardhall_tournament.cli import main
with patch("cardhall_tournament.ratings.intervals._MOST_DRAWS", 10):
    main()
"""
LATE_CRASHER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act" and message["view"]["step"] >= 4000:
        sys.exit("tired")
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": message.get("legal", [""])[0]}), flush=True)
"""


@pytest.mark.nightly
def test_the_most_bots_with_the_longest_names(tmp_path, page):
    lines = ['game = "sipa"', 'format = "swiss"', "rounds = 1", "deals = 1", "options = { target = 1 }"]
    for number in range(500):
        lines += ["[[bot]]", f'name = "{"<`|" * 330}{number}"', 'run = "house:random"']
    (tmp_path / "league.toml").write_text("\n".join(lines))
    words = [sys.executable, "-c", WITH_FEW_DRAWS, "run", "league.toml", "--out", "run", "--jobs", "1"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    report = tmp_path / "run" / "report.html"
    assert report.stat().st_size < 10_000_000
    summary = (tmp_path / "run" / "summary.md").read_text()
    assert len(summary) < 65_536
    assert re.search(r"\b450\b", summary)  # The bots that it leaves out.
    page.goto(report.as_uri())
    assert len(set(page.locator("#standings tbody .name").all_text_contents())) == 500
    assert page.locator("#head-to-head tbody tr").count() == 60
    assert "60" in page.inner_text("#head-to-head .note")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_game_is_cut_to_the_moves_around_its_fault(tmp_path, page):
    (tmp_path / "bot.py").write_text(LATE_CRASHER)
    flags = "--deals 1 --option target=1000000 --option max_rounds=600 --jobs 1 --out run"
    cardhall("match", "sipa", "python3 bot.py", "house:random", *flags.split(), cwd=tmp_path)
    page.goto((tmp_path / "run" / "report.html").as_uri())
    page.click("text=See the table")
    page.locator(".near[data-acting] .who", has_text="python3 bot.py").wait_for()
    move, moves = map(int, re.findall(r"\d+", page.inner_text("#link")))
    first, last = map(int, re.findall(r"\d+", page.inner_text("#remarks .note")))
    assert move in (4000, 4001) and moves == 6000
    assert 2000 < first < move < last
