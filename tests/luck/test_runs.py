"""Luck in leagues, gates and reports."""

import csv
import json

import numpy as np
import pytest

from cardhall_tournament.ratings.intervals import rate
from cardhall_tournament.ratings.luck import between_pairs
from cardhall_tournament.ratings.results import Games
from tests.contest.hosting import Hosted, archive
from tests.runner.support import League, records, trouble
from tests.support import cardhall, nightly

pytestmark = pytest.mark.quick
BOTS = {"simple": "house:simple", "random": "house:random"}


def test_a_run_and_a_later_report_give_the_same_corrected_scores_and_the_same_winners(tmp_path):
    plain, lucky = (
        League(tmp_path / name, BOTS, deals=6, seed="1", duplicate=False, options={"target": 2}, **keys)
        for name, keys in [("plain", {}), ("lucky", {"luck": True})]
    )
    plain.run()
    before = plain.standings()
    assert "luck" not in before["simple"] and "luck" not in records(plain.out)[0]
    assert "luck" in lucky.run().stdout
    reported = cardhall("report", plain.out, "--luck")
    assert plain.standings() == lucky.standings() != before
    assert reported.stdout == f"{plain.out / 'report.html'}\n"
    assert f"{plain.standings()['simple']['score']:.1%}" in reported.stderr
    for name, row in lucky.standings().items():
        assert (row["raw_score"], row["wins"]) == (before[name]["score"], before[name]["wins"])
        assert row["score"] == pytest.approx(row["raw_score"] - row["luck"]) and row["luck"]
    games = records(lucky.out)
    own_luck = [game["luck"][game["bots"].index("simple")] for game in games]
    assert 0 < lucky.standings()["simple"]["luck"] / np.mean(own_luck) < 1.5
    assert "raw_score" in next(csv.reader((lucky.out / "standings.csv").read_text().splitlines()))

    cardhall("report", plain.out)
    assert plain.standings() == before
    lucky.run("--no-luck")
    assert lucky.standings() == before


@pytest.mark.parametrize(("seconds", "move_ms", "is_advised"), [(0.02, 0, True), (60, 100, False)])
def test_it_is_advised_for_slow_bots_but_not_for_a_timeout(tmp_path, seconds, move_ms, is_advised):
    bots = {"slow": trouble("sleepy", seconds), "simple": "house:simple"}
    league = League(tmp_path, bots, deals=1, limits={"move_ms": move_ms, "bank_ms": 0})
    assert ("--luck" in league.run().stdout) == is_advised


def test_a_forfeit_is_never_corrected(tmp_path):
    league = League(tmp_path, {"bad": trouble("illegal", "fold"), "simple": "house:simple"}, deals=1)
    league.run("--luck")
    assert [(row["score"], row["luck"]) for row in league.standings().values()] == [(1, 0), (0, 0)]
    assert not any("luck" in game for game in records(league.out))


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["sipa", "house:simple", "house:random", "--elo1", 400], 1),
        nightly(["gin-rummy", "house:expert", "house:simple", "--by-rounds", "--max-deals", 9], 3),
    ],
)
def test_a_gate_gives_one_verdict_at_any_jobs(tmp_path, words, code):
    verdicts = []
    for jobs in 1, 2:
        flags = "--luck", "--seed", 1, "--option", "target=2", "--jobs", jobs, "--out", tmp_path / str(jobs)
        cardhall("gate", *words, *flags, code=code)
        verdicts.append(json.loads((tmp_path / f"{jobs}/verdict.json").read_text()))
    assert verdicts[0] == verdicts[1] and verdicts[0]["score"] != verdicts[0]["raw_score"]


@pytest.mark.parametrize(("lead", "narrower"), [(0, 0.7), (4, 1.05)])
def test_luck_narrows_the_interval_of_equals_and_does_not_widen_that_of_a_rout(lead, narrower):
    rng = np.random.default_rng(0)
    cards, play = rng.normal(size=(2, 1000))
    first_wins = lead + 1.7 * cards + play > 0
    luck = 0.5 * np.tanh(1.5 * cards)
    given = 2, np.tile([0, 1], (1000, 1)), np.c_[2 - first_wins, 1 + first_wins], np.zeros(1000, int)
    plain = Games(*given, np.arange(1, 1001))
    corrected = Games(*given, plain.deal, between_pairs(plain, np.c_[luck, -luck]))
    before, after = rate(plain, anchor=1), rate(corrected, anchor=1)
    assert (after.high - after.low)[0] < narrower * (before.high - before.low)[0]
    assert before.low[0] < after.rating[0] < before.high[0]


@pytest.mark.nightly
def test_a_contests_marks_use_it_only_if_the_organiser_asked_before_the_final(tmp_path):
    for top in "", "luck = true":
        with Hosted(tmp_path / str(len(top)), flags=("--jobs", 1, "--no-sandbox"), top=top) as contest:
            contest.act("pause")
            for key, habit in zip(contest.keys().values(), ["", "last"]):
                contest.upload(key, archive(habit))
            contest.act("final")
            marks = contest.marks()
            assert bool(float(marks["ana"].get("luck", 0))) == bool(top)
        cardhall("report", contest.folder / "final", "--luck", code=0 if top else 2)


def test_a_report_leaves_the_verdict_of_a_gate_that_was_played_without(tmp_path):
    cardhall("gate", "sipa", *BOTS.values(), "--max-deals", 2, "--out", tmp_path, code=3)
    verdict = (tmp_path / "verdict.json").read_text()
    cardhall("report", tmp_path, "--luck", code=2)
    assert (tmp_path / "verdict.json").read_text() == verdict
