"""`anchor`, `--label` and `cardhall history`."""

import csv
import io

import pytest

from tests.runner.support import League, trouble
from tests.support import cardhall

pytestmark = pytest.mark.quick


def history(league):
    rows = csv.DictReader(io.StringIO(cardhall("history", league.out, "--csv").stdout))
    return [{**row, "rating": float(row["rating"])} for row in rows]


def test_each_play_is_kept_and_the_anchor_stays_at_zero(tmp_path):
    league = League(tmp_path, {"base": "house:simple", "mine": "house:random", "other": trouble()}, deals=10)
    league.run("--label", "=1+1")
    before = league.standings()
    league.keys["anchor"] = "base"
    league.bots["other"] = trouble("illegal", "nonsense")
    league.run("--label", "<b>second</b>")
    league.run()
    after, rows = league.standings(), history(league)
    assert [row["label"] for row in rows] == ["'=1+1"] * 3 + ["<b>second</b>"] * 3
    first, second = ({row["name"]: row for row in part} for part in (rows[:3], rows[3:]))
    for name, row in after.items():
        keys = "version", "rating", "rating_low", "rating_high"
        assert [str(second[name][key]) for key in keys] == [str(row[key]) for key in keys]
        assert first[name]["version"] == before[name]["version"]
        assert first[name]["rating"] == pytest.approx(before[name]["rating"] - before["base"]["rating"])
    assert [after["base"][key] for key in keys[1:]] == [0, 0, 0]
    assert [first["base"][key] for key in keys[2:]] == ["0.0", "0.0"]
    assert after["mine"]["rating_low"] < after["mine"]["rating"] < after["mine"]["rating_high"]
    assert second["other"]["rating"] < first["other"]["rating"] - 200
    assert "<b>second</b>" in cardhall("history", league.out).stdout
    page = (league.out / "report.html").read_text()
    assert page.count("<polygon") == 3
    assert "&lt;b&gt;second" in page


def test_an_anchor_must_be_a_bot_that_can_play(tmp_path):
    bots = {"base": {"run": "true", "build": "false"}, "a": "house:simple", "b": "house:random"}
    assert "'base'" in League(tmp_path, bots, anchor="bsae").run(code=2).stderr
    assert "'base'" in League(tmp_path, bots, anchor="base").run("--skip-broken", code=2).stderr
