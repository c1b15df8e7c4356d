import json
import subprocess

import pytest

from tests.runner.support import entry, export, trouble
from tests.support import CARDHALL, cardhall

pytestmark = pytest.mark.quick


def gate(folder, *words, code, game="sipa"):
    done = cardhall(
        "gate", game, *words, "--seed", "gate", "--limit", "move_ms=0", "--out", folder, code=code
    )
    return json.loads((folder / "verdict.json").read_text()), done


def test_the_verdict_is_the_same_at_any_jobs_and_after_a_stop(tmp_path):
    bots = "house:simple", "house:random"
    verdict, done = gate(tmp_path / "one", *bots, "--jobs", 1, code=0)
    assert verdict["verdict"] == "yes"
    assert verdict["llr"] >= verdict["upper"]
    assert "--elo0" not in done.stderr
    early, _ = gate(tmp_path / "three", *bots, "--max-deals", verdict["deals"] - 1, code=3)
    assert (early["verdict"], early["reason"]) == ("undecided", "max-deals")
    assert gate(tmp_path / "three", *bots, "--jobs", 3, code=0)[0] == verdict
    again, redone = gate(tmp_path / "three", *bots, code=0)
    assert again == verdict
    assert ["nothing was played" in each.stderr for each in (done, redone)] == [False, True]
    assert export(tmp_path / "three") == export(tmp_path / "one")
    assert len(export(tmp_path / "one")) == verdict["games"]


def test_a_bot_that_runs_in_place_is_never_given_an_old_verdict(tmp_path):
    """It may read files that are no part of it."""
    bot, weights = entry(tmp_path / "bot", "sh start"), tmp_path / "weights.txt"
    (bot / "start").write_text('exec python3 -S bot.py "$(cat ../weights.txt)"')
    words = bot, "house:random", "--elo0", -400, "--elo1", -200, "--option", "max_rounds=1", "--fail-on-fault"
    for text, code in ("plain", 0), ("no-move", 1), ("plain", 0):
        weights.write_text(text)
        gate(tmp_path / "out", *words, code=code)


def test_the_files_rate_the_baseline_at_0_and_the_candidate_by_its_gain(tmp_path):
    verdict, _ = gate(tmp_path, "house:simple", "house:random", code=0)
    rows = json.loads((tmp_path / "standings.json").read_text())["standings"]
    assert [(row["rank"], row["rating"]) for row in rows] == [(1, verdict["gain"]), (2, 0)]


def test_a_worse_candidate_fails_both_questions(tmp_path):
    for flags in [], ["--no-worse"]:
        assert gate(tmp_path, "house:random", "house:simple", *flags, code=1)[0]["verdict"] == "no"


@pytest.mark.parametrize(("flags", "code"), [([], 1), (["--no-worse"], 0)])
def test_identical_bots_get_a_quick_answer(tmp_path, flags, code):
    verdict, _ = gate(tmp_path, "house:simple", "house:simple", *flags, code=code)
    assert verdict["score"] == 0.5
    assert verdict["deals"] < 100


def test_one_candidate_sits_among_baselines(tmp_path):
    flags = "--players", 4, "--option", "max_rounds=2"
    verdict, _ = gate(tmp_path, "house:simple", "house:random", *flags, game="syncd", code=0)
    games = export(tmp_path)
    assert sorted(games[0]["bots"]) == ["house:random", "house:random#2", "house:random#3", "house:simple"]
    standings = json.loads((tmp_path / "standings.json").read_text())["standings"]
    assert verdict["score"] == pytest.approx(standings[0]["score"], abs=1e-6)


def test_faults_are_shown_and_can_fail_the_candidate(tmp_path):
    bots = trouble("crash-in-seat", 0), "house:random"
    verdict, done = gate(tmp_path, *bots, "--max-deals", 3, code=3)
    assert verdict["faults"][bots[0]] == {"crash": 3}
    assert "3 crash" in done.stdout
    verdict, _ = gate(tmp_path, *bots, "--fail-on-fault", code=1)
    assert (verdict["reason"], verdict["deals"]) == ("fault", 1)


def test_a_retired_bot_never_brings_a_yes(tmp_path):
    verdict, done = gate(tmp_path / "baseline", "house:simple", "false", code=2)
    assert (verdict["verdict"], verdict["reason"]) == ("undecided", "baseline-retired")
    assert "the baseline cannot play" in done.stderr
    assert gate(tmp_path / "both", "false", "false", "--no-worse", code=1)[0]["reason"] == "fault"


def test_a_gate_that_fails_leaves_no_earlier_verdict(tmp_path):
    bot, out = entry(tmp_path / "bot", build="test -e bot.py"), tmp_path / "out"
    gate(out, bot, bot, "--max-deals", 1, code=3)
    (bot / "bot.py").unlink()
    cardhall("gate", "sipa", bot, bot, "--seed", "gate", "--out", out, code=2)
    assert not any((out / name).exists() for name in ("verdict.json", "summary.md", "junit.xml"))


def test_max_time_leaves_it_undecided(tmp_path):
    verdict, _ = gate(tmp_path, trouble("sleepy", 1), "house:random", "--max-time", "2s", code=3)
    assert verdict["reason"] == "stopped"


def test_a_gate_that_cannot_be_decided_says_so_early(tmp_path):
    words = [CARDHALL, "gate", "sipa", "house:simple", "house:simple", "--elo0", "-10", "--elo1", "10"]
    with subprocess.Popen([*words, "--out", tmp_path / "out"], stderr=subprocess.PIPE, text=True) as run:
        assert any("--elo0" in line for line in run.stderr)
        run.terminate()
        run.stderr.read()
    assert json.loads((tmp_path / "out" / "verdict.json").read_text())["deals"] < 5000
