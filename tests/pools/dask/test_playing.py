"""On a sound cluster, all goes as it does on one machine."""

import json
import signal

import psutil
import pytest

from tests.pools.dask.leagues import (
    faults,
    has_ended,
    held_league,
    log,
    running,
    stored,
    write,
    write_bot,
    write_league,
)
from tests.runner.support import export
from tests.support import cardhall, need, wait_for
from tests.tuning.test_tune import tunable
from tests.tuning.test_tune import words as tune_words


def run(league, cluster, *flags, code=0):
    out = league.parent / "out"
    return cardhall("run", league, "--cluster", cluster.address, "--out", out, *flags, code=code)


@pytest.mark.nightly
def test_bots_travel_however_they_are_named_and_play_the_same_games(cluster, home):
    write_bot(home / "plain.py")
    elsewhere = write_bot(home / "elsewhere" / "bot", -1, "open(sys.argv[1].split('=')[1])")
    weights = write(home / "weights.txt", "1")
    checks = "open('short/cut.txt'); open('linked.txt'); os.listdir('empty'); assert not os.getenv('WORKER')"
    write_bot(home / "full" / "bot", before=checks + " or open('big').read() == '0123456789' * 900_000")
    write(home / "full" / "big", "0123456789" * 900_000)
    write(home / "full" / "long" / "cut.txt", "")
    (home / "full" / "short").symlink_to("long")
    (home / "full" / "linked.txt").symlink_to(weights)
    (home / "full" / "empty").mkdir()
    bots = [
        {"name": "relative", "run": "python3 -S plain.py"},
        {"name": "absolute", "run": [str(elsewhere), f"--weights={weights}"]},
        {"name": "folder", "dir": "full", "run": "./bot"},
    ]
    league = write_league(home, bots, deals=2)
    done = run(league, cluster)
    cardhall("run", league, "--out", home / "local")
    assert faults(home / "out") == {}
    assert export(home / "out") == export(home / "local")
    assert "plain.py has no dir" in done.stderr
    assert "on first" in log(home / "out", "folder") + log(home / "out", "relative")
    assert "cardhall_games_total 24.0" in (home / "out" / "metrics.prom").read_text()
    wait_for(lambda: not cluster.copies())


def test_each_worker_builds_a_folder_once_and_anew(cluster, home, tmp_path):
    need("make")
    builds = tmp_path / "builds"
    write_bot(home / "made" / "source.py")
    write(home / "made" / "Makefile", "bot: source.py\n\ttest ! -e target && cp source.py bot\n")
    # What a build left on the client, newer than its source.
    write(home / "made" / "bot", "#!/bin/false\n").chmod(0o755)
    write(home / "made" / "target" / "CACHEDIR.TAG", "")
    made = {"dir": "made", "run": "./bot", "build": ["sh", "-c", f"echo $WORKER >> {builds}; make"]}
    run(write_league(home, [{"name": "a", **made}, {"name": "b", **made}], deals=1), cluster)
    assert faults(home / "out") == {}
    assert sorted(builds.read_text().split()) == ["first", "second"]
    assert (home / "made" / "bot").read_text() == "#!/bin/false\n"


def test_a_broken_bot_is_reported_before_any_game(cluster, home):
    write_bot(home / "bots" / "bot")
    bots = [
        {"name": "broken", "dir": "bots", "run": "./bot", "build": "sh -c 'echo no compiler; exit 3'"},
        {"name": "missing", "dir": "bots", "run": "./bto"},
        {"name": "sound", "dir": "bots", "run": "./bot"},
    ]
    league = write_league(home, bots, deals=1)
    said = run(league, cluster, code=2).stderr
    assert "exited with status 3\nno compiler" in said
    assert "there is no file './bto'" in said
    assert not (home / "out").exists()
    assert "2 bots can play" in run(league, cluster, "--dry-run", "--skip-broken").stdout


def test_a_worker_on_which_alone_a_build_fails_is_refused(cluster, home):
    write_bot(home / "bot" / "bot")
    bot = {"name": "a", "dir": "bot", "run": "./bot", "build": "sh -c 'test $WORKER = first'"}
    assert "is refused: it failed where others did not" in run(write_league(home, [bot]), cluster).stderr
    assert log(home / "out", "a").count("on first") == 6


def test_the_clock_runs_on_the_workers(cluster, home):
    write_bot(home / "slow.py", each_game="time.sleep(60)")
    flags = ["--deals", 1, "--limit", "move_ms=50", "--limit", "bank_ms=0", "--limit", "start_ms=60000"]
    flags += ["--cluster", f"tcp://{cluster.address}", "--out", "out"]
    cardhall("match", "sipa", "./slow.py", "house:random", *flags, cwd=home)
    assert faults(home / "out") == {"./slow.py": {"timeout": 2}}


def test_the_sandbox_hides_the_other_entries_on_the_workers(cluster, home):
    secret = write(home / "entries" / "rival" / "secret.txt", "the rival's plan")
    write_bot(home / "entries" / "rival" / "bot")
    write(home / "entries" / "rival" / "bot.toml", 'run = "./bot"')
    look = (
        f"found = [name for _, _, names in os.walk('{cluster.folder}') for name in names]\n"
        "print('sees', 'scheduler.log' in found, 'secret.txt' in found, file=sys.stderr)\n"
        "print('reads', [*filter(os.path.exists, ['bot', 'link', *sys.argv[1:]])], file=sys.stderr)"
    )
    write_bot(home / "entries" / "spy" / "bot", before=look)
    (home / "entries" / "spy" / "link").symlink_to(secret)
    write(home / "entries" / "spy" / "bot.toml", f'run = "./bot {secret} ../rival/secret.txt"')
    cluster.folder.chmod(0o755)  # Root's bots are another user.
    # It shows the bots the very folder under which the workers keep their copies.
    run(write_league(home, [], 1, f'entries = "entries"\nread = ["{cluster.folder}"]'), cluster)
    assert faults(home / "out") == {}
    seen = {line for line in log(home / "out", "spy").splitlines() if line.startswith(("sees", "reads"))}
    assert seen == {"sees True False", "reads ['bot']"}


def test_the_sandbox_is_tried_on_the_workers(cluster, home):
    write_bot(home / "bot" / "bot")
    (home / "tools").mkdir()
    league = write_league(home, [{"dir": "bot", "run": "./bot"}], top='sandbox = true\nread = ["tools"]')
    assert "which the league file's read names" in run(league, cluster, code=2).stderr


def test_the_gate_gives_the_same_verdict(cluster, home):
    words = ["gate", "sipa", "house:simple", "house:random", "--seed", "7", "--elo1", 200, "--luck"]
    cardhall(*words, "--cluster", cluster.address, "--out", home / "out")
    cardhall(*words, "--out", home / "local", "--jobs", 1)
    there, here = (json.loads((home / out / "verdict.json").read_text()) for out in ("out", "local"))
    assert there == here


def test_jobs_caps_the_blocks_in_play(cluster, home, tmp_path):
    alone = (
        f"import fcntl; lock = open('{tmp_path}/lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)"
    )
    write_bot(home / "bot", before=alone, each_game="time.sleep(0.2)")
    run(write_league(home, [{"run": "./bot"}], deals=2), cluster, "--jobs", 1)
    assert faults(home / "out") == {}


@pytest.mark.nightly
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_play_stops_when_the_runner_does(cluster, home, tmp_path, number):
    # It stalls in the second game of a block, so the first is finished and not yet stored.
    stall = f"games += 1; games == 2 and (open('{tmp_path}/stalled', 'w'), time.sleep(600))"
    write_bot(home / "bot", before="games = 0", each_game=stall)
    with running(write_league(home, [{"name": "a", "run": "./bot"}], deals=1000), cluster) as runner:
        wait_for((tmp_path / "stalled").exists)
        processes = [each for worker in cluster.workers for each in worker.children(recursive=True)]
        runner.send_signal(number)
        assert runner.wait(30) == (130 if number == signal.SIGINT else -number)
    assert len(processes) >= 2
    assert not psutil.wait_procs(processes, 20)[1]
    wait_for(lambda: not cluster.copies())
    assert stored(home / "out") > 0
    assert "Traceback" not in (home / "said").read_text()


@pytest.mark.nightly
def test_a_killed_referee_leaves_no_bot_behind_and_costs_no_game(cluster, home, tmp_path):
    with running(held_league(home, tmp_path), cluster) as runner:
        wait_for((tmp_path / "first").exists)
        referee, bot = cluster.workers[0].children(recursive=True)
        referee.kill()
        wait_for(lambda: has_ended(bot))
        (tmp_path / "go").touch()
        assert runner.wait(120) == 0
    assert stored(home / "out") == 80
    assert faults(home / "out") == {}


@pytest.mark.nightly
def test_tuning_and_its_gate_by_rounds_come_out_as_they_do_here(cluster, home):
    bot = tunable(home / "bot")
    cardhall(*tune_words(bot, home / "out", "--cluster", cluster.address, "--max-games", 24))
    cardhall(*tune_words(bot, home / "local", "--max-games", 24))
    assert (home / "out" / "best.json").read_text() == (home / "local" / "best.json").read_text()
    assert "on first" in "".join(path.read_text() for path in (home / "out" / "logs").iterdir()).replace(
        "second", "first"
    )
