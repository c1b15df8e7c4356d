"""Runs that are stopped, killed or starved, and then carry on."""

import os
import random
import signal
import subprocess
import time
import urllib.request
from contextlib import suppress

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.runner.support import League, processes_naming, service, trouble
from tests.support import CARDHALL, free_address, need, nightly, wait_for


@pytest.mark.clock
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_a_long_move_ends_the_run_at_once_and_charges_nobody(tmp_path, number):
    mark = tmp_path / "mark"
    bots = {"bot": trouble("sleepy-parent", mark), "house": "house:simple"}
    league = League(tmp_path, bots, limits={"move_ms": 90_000})
    with league.started() as run:
        wait_for(mark.exists)
        os.killpg(run.pid, number)
        assert run.wait(2) == 130
        assert "Traceback" not in run.stderr.read()
    assert processes_naming(mark) == []
    assert league.games() == []
    assert league.summary()["finished"] is False


def test_no_process_outlives_a_killed_runner(tmp_path):
    mark = tmp_path / "mark"
    league = League(tmp_path, {"bot": trouble("sleepy-parent", mark), "house": "house:simple"})
    with league.started() as run:
        wait_for(mark.exists)
        assert len(processes_naming(mark)) >= 2
        os.killpg(run.pid, signal.SIGKILL)
    wait_for(lambda: not processes_naming(mark), 10)


def test_no_process_outlives_a_finished_run(tmp_path):
    league = League(tmp_path, {"bot": trouble("parent", tmp_path), "house": "house:simple"})
    league.run()
    assert (league.faults(), processes_naming(tmp_path)) == ([], [])


@pytest.mark.parametrize(
    ("format", "kills"),
    [nightly("round-robin", 10), nightly("gauntlet", 3), ("swiss", 5), nightly("knockout", 5)],
)
def test_kills_change_nothing(tmp_path, format, kills):
    bots = {"a": trouble("sleepy", 0.001), "b": trouble("last"), "c": "house:simple", "d": "house:random"}
    bots["e"] = trouble("illegal", "x")
    whole, broken = (League(tmp_path / name, bots, format=format, deals=14) for name in ("whole", "broken"))
    whole.run("--jobs", 1)
    total, luck = whole.stored(), random.Random(format)
    for target in sorted(luck.randrange(total) for _ in range(kills)):
        with broken.started("--jobs", 2) as run:
            wait_for(lambda: broken.stored() >= target or run.poll() is not None)  # noqa: B023
            time.sleep(luck.random() * 0.6)
    broken.run()
    assert broken.games() == whole.games()
    assert broken.standings() == whole.standings()
    assert broken.stored() == total


def test_a_killed_worker_is_nobodys_fault(tmp_path):
    league = League(tmp_path, {"bot": trouble("killer", tmp_path / "once"), "house": "house:simple"})
    assert "will be played again" in league.run().stderr
    assert (len(league.games()), league.faults()) == (4, [])


def test_three_failures_of_a_game_stop_the_run(tmp_path):
    league = League(tmp_path, {"bot": trouble("killer", "always"), "house": "house:simple"})
    assert "failed 3 times" in league.run(code=2).stderr
    assert league.games() == []


def test_max_time_leaves_even_standings_and_the_same_command_carries_on(tmp_path):
    bots = {"slow": trouble("sleepy", 0.01), "simple": "house:simple", "random": "house:random"}
    league = League(tmp_path, bots, deals=100_000)
    counted = 0
    while not counted:
        league.run("--max-time", "4s")
        counted = league.summary()["games"]
    assert league.summary()["finished"] is False
    assert {row["games"] for row in league.standings().values()} == {counted * 2 // 3}
    before = league.games()
    league.keys["deals"] = max(game["deal"] for game in before if "slow" in game["bots"]) + 1
    league.run("--max-time", "1h")
    assert league.summary()["finished"] is True
    after = league.games()
    assert all(game in after for game in before if game["deal"] <= league.keys["deals"])


def test_two_runs_cannot_share_a_folder(tmp_path):
    mark = tmp_path / "mark"
    league = League(tmp_path, {"bot": trouble("sleepy-parent", mark), "house": "house:simple"})
    with league.started():
        wait_for(mark.exists)
        assert "another run is using" in league.run(code=2).stderr
    assert league.query("PRAGMA integrity_check") == "ok"


def test_a_full_disk_is_a_clear_error_and_the_run_carries_on(tmp_path):
    league = League(tmp_path, {"a": "house:simple", "b": "house:random"}, deals=1500)
    league.out.mkdir()
    script = """head -c 7700000 /dev/zero > "$5/.filler"; "$@" 2> "$0/error"; echo $? > "$0/code"
                rm "$5/.filler"; "$@" && "$1" export "$5" > "$0/games" """
    small_disk = [need("bwrap"), "--dev-bind", "/", "/", "--size", "8000000", "--tmpfs", league.out]
    subprocess.run(
        [*small_disk, "sh", "-c", script, tmp_path, CARDHALL, *league.write()],
        check=True,
        capture_output=True,
    )
    error = (tmp_path / "error").read_text()
    assert (tmp_path / "code").read_text() == "2\n"
    assert "disk is full" in error or "No space left" in error
    assert "Traceback" not in error
    assert len({*(tmp_path / "games").read_text().splitlines()}) == 3000


def test_more_jobs_than_cores_blames_the_machine(tmp_path):
    league = League(tmp_path, {"bot": trouble(), "house": "house:simple"}, deals=1)
    assert "the machine's fault" in league.run("--jobs", os.cpu_count() + 1).stderr


@pytest.mark.nightly
@pytest.mark.long
def test_the_run_outlasts_a_restart_of_the_engine_and_waits_out_its_absence(tmp_path):
    bots = {"bot": trouble("sleepy", 0.005), "bad": trouble("illegal", "play AS"), "house": "house:simple"}
    local, remote = (League(tmp_path / name, bots, deals=60) for name in ("local", "remote"))
    address, token = free_address(), tmp_path / "token"
    token.write_text("t0ken\n")
    flags = ["--engine", address, "--engine-token-file", token, "--jobs", 1]
    assert "cannot use the engine" in remote.run(*flags, code=2).stderr
    with service(address) as first:
        assert "UNAUTHENTICATED" in remote.run("--engine", address, code=2).stderr
        with remote.started(*flags) as run:
            wait_for(remote.stored)
            first.terminate()
            first.wait()
            with service(address):
                before = remote.stored()
                wait_for(lambda: remote.stored() > before)
            assert run.wait(120) == 2
            assert "carries on" in run.stderr.read()
    # The deals were many only so that the run could not end too soon. Two more will do to carry on with.
    played = remote.games()
    local.keys["deals"] = remote.keys["deals"] = max(game["deal"] for game in played) + 2
    with service(address):
        remote.run(*flags)
    local.run()
    assert remote.games() == local.games()
    assert len(played) < len(local.games())


def samples(text):
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_are_live_and_then_left_in_the_folder(tmp_path):
    name, address = 'a "b"\\|é', free_address()
    league = League(tmp_path, {name: trouble("sleepy", 0.01), "bad": trouble("no-move")}, deals=10_000)

    def scrape():
        with suppress(OSError), urllib.request.urlopen(f"http://{address}/metrics") as response:
            live = samples(response.read().decode())
            return live if live.get(("cardhall_games_total",), 0) >= 12 else None

    with league.started("--metrics", address):
        live = wait_for(scrape)
    assert live["cardhall_games_planned",] == 20_000
    assert live["cardhall_bot_faults_total", "bad", "protocol"] == 10
    assert live["cardhall_bot_rating", name] > 0
    league.keys["deals"] = 6
    league.run()
    final = samples((league.out / "metrics.prom").read_text())
    assert final["cardhall_games_total",] == final["cardhall_games_planned",] == 12
    assert final["cardhall_bot_move_seconds_count", name] >= 60
    assert final["cardhall_bot_move_seconds_bucket", name, "0.005"] < 30


@pytest.mark.clock
@pytest.mark.parametrize(
    "keys", [{"game": "syncd", "players": 4, "tables": 125_000}, nightly({"format": "swiss"})]
)
def test_a_run_stops_while_tables_are_being_chosen(tmp_path, keys):
    league = League(tmp_path, {f"bot {number}": "house:random" for number in range(500)}, deals=1, **keys)
    with league.started() as run:
        # Pairing a Swiss is slow from its third stage on.
        wait_for(
            lambda: league.stored() >= 1000 if "format" in keys else (league.out / "results.sqlite").exists()
        )
        time.sleep(0.5)
        run.terminate()
        assert run.wait(2) == 130
    with league.started("--max-time", "2s") as run:
        assert run.wait(20) == 0
    assert league.summary()["finished"] is False
