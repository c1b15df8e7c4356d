import json
import signal
import subprocess

import pytest

from tests.pools.dask.leagues import write, write_bot
from tests.runner.support import export
from tests.support import CARDHALL, ENV, cardhall


def tunable(folder):
    """It forfeits unless LEVEL is 2."""
    write_bot(folder / "bot", each_game="assert os.environ['LEVEL'] == '2'")
    return write(folder / "bot.toml", 'run = "./bot"\n').parent


def words(bot, out, *more):
    flags = "--param", "LEVEL=1..2", "--option", "max_rounds=1", "--limit", "move_ms=0", "--seed", "s"
    return [*map(str, ["tune", "sipa", bot, "house:random", *flags, "--max-games", 40, "--out", out, *more])]


def test_it_carries_on_after_a_stop_and_judges_the_best_values_on_fresh_deals(tmp_path):
    bot, out = tunable(tmp_path / "bot"), tmp_path / "out"
    with subprocess.Popen([CARDHALL, *words(bot, out)], env=ENV, stderr=subprocess.PIPE, text=True) as run:
        first = next(line for line in run.stderr if "trial 1," in line)
        run.send_signal(signal.SIGINT)
        run.stderr.read()
    assert run.returncode == 130
    assert json.loads((out / "best.json").read_text())["finished"] is False
    finished = cardhall(*words(bot, out))
    assert first not in finished.stderr
    assert "--max-games" in finished.stdout  # Its gate is undecided, and `tune` has no --max-deals.
    best = json.loads((out / "best.json").read_text())
    verdict = json.loads((out / "gate" / "verdict.json").read_text())
    assert (best["params"], best["finished"], best["verdict"]) == ({"LEVEL": 2}, True, verdict["verdict"])
    assert (best["gate"]["gain"], verdict["faults"]) == (verdict["gain"], {})
    assert 2 * (sum(trial["deals"] for trial in best["trials"]) + verdict["deals"]) <= 40
    assert {(trial["params"]["LEVEL"], bool(trial["faults"])) for trial in best["trials"]} == {
        (1, True),
        (2, False),
    }
    searched, judged = ({game["seed"] for game in export(folder, "--all")} for folder in (out, out / "gate"))
    assert len(searched) == max(trial["deals"] for trial in best["trials"])
    assert not searched & judged
    assert (out / "tuning.html").read_text().count('class="dot"') == len(best["trials"]) + 1
    for command in "report", "history":
        assert "tuning" in cardhall(command, out, code=2).stderr

    write_bot(bot / "bot", each_game="assert os.environ['LEVEL'] == '1'")
    cardhall(*words(bot, out))
    assert json.loads((out / "best.json").read_text())["params"] == {"LEVEL": 1}


@pytest.mark.quick
@pytest.mark.parametrize(
    ("flags", "named"), [(["house:simple"], "house:simple"), (["true", "--env", "A=1"], "--env")]
)
def test_what_cannot_be_tuned_is_refused_before_any_play(tmp_path, flags, named):
    done = cardhall(
        "tune", "sipa", *flags, "house:random", "--param", "A=0..1", "--out", tmp_path / "o", code=2
    )
    assert named in done.stderr
    assert not (tmp_path / "o").exists()


@pytest.mark.quick
def test_a_bot_that_always_forfeits_ends_the_search_with_the_cause(tmp_path):
    done = cardhall(*words("sh -c 'echo no $LEVEL >&2'", tmp_path), code=2)
    assert "no 1" in done.stderr
    assert not (tmp_path / "best.json").exists()


@pytest.mark.quick
def test_with_luck_the_trials_and_the_closing_gate_are_corrected(tmp_path):
    bot, out = tunable(tmp_path / "bot"), tmp_path / "out"

    def tuned(*flags):
        # In SIPA the only chance is the deal, whose luck cancels between a round's seatings.
        cardhall("tune", "gin-rummy", *words(bot, out, "--option", "max_turns=6", *flags)[2:])
        best, verdict = (json.loads((out / name).read_text()) for name in ("best.json", "gate/verdict.json"))
        return [trial["score"] for trial in best["trials"] if not trial["faults"]], verdict

    (scores, verdict), (corrected, lucky) = tuned(), tuned("--luck")
    assert scores != corrected and lucky["raw_score"] == verdict["score"] != lucky["score"]
