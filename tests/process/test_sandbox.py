"""Nosy bots, against files and a loopback listener that each test makes."""

import json
import os
import shlex
import shutil
import socket
import sys
from pathlib import Path

import pytest

from cardhall_tournament.process.sandbox import root
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from tests.runner.support import League, entry, processes_naming, trouble
from tests.support import cardhall, need, wait_for


@pytest.fixture(autouse=True)
def _bubblewrap():
    need("bwrap")


@pytest.mark.parametrize("show_everything", [pytest.param(False, marks=pytest.mark.nightly), True])
def test_a_nosy_bot_and_its_build_find_nothing(tmp_path, show_everything):
    (tmp_path / "common").mkdir()
    (tmp_path / "common" / "book").write_text("for all")
    tmp_path.chmod(0o755)  # Root's bots are another user.
    rival = entry(tmp_path / "entries" / "rival")
    rival.parent.chmod(0o700)
    read = "." if show_everything else "common"
    league = League(tmp_path, {}, entries="entries", read=[read], deals=3)
    doors = [league.file, league.out / "results.sqlite", rival / "bot.py", "../rival/bot.py", "link"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        words = [
            "python3",
            "nosy.py",
            listener.getsockname()[1],
            tmp_path / "common" / "book",
            "bot.toml",
            *doors,
        ]
        run = shlex.join(map(str, words))
        folder = entry(
            tmp_path / "entries" / "nosy bot", run, shlex.join(["sh", "-c", f"{run} 2> built.json"])
        )
        shutil.copy(Path(__file__).with_name("nosy.py"), folder)
        (folder / "link").symlink_to(league.file)
        league.run(env={"OUR_SECRET": "hunter2"})
    assert (league.standings().keys(), league.faults()) == ({"nosy bot", "rival"}, [])
    (log,) = (league.out / "logs").glob("nosy*")
    plays = [json.loads(line) for line in log.read_text().splitlines() if line.startswith("{")]
    assert len(plays) > 2
    [built] = league.out.glob("bots/*/built.json")
    for found in [json.loads(built.read_text()), *plays]:
        assert found["read"] == [str(tmp_path / "common" / "book"), "bot.toml"]
        assert (found["network"], found["processes"]) == (False, 2 if found in plays else 3)
        assert "hunter2" not in found["environment"]
    for found in plays:
        assert not {"cards", "big"} & {*found["scratch"]}
        assert (found["wrote"], found["filled"]) == (["/tmp/cards"], False)


def test_roots_bots_are_another_user_though_its_folders_are_closed(tmp_path):
    if not root.is_root():
        pytest.skip("only root becomes another user")
    mask = os.umask(0o077)
    try:
        entry(tmp_path / "entries/bot/inner", "python3 made/bot.py", "sh -c 'mkdir made; cp bot.py made'")
        (tmp_path / "book").write_text("for root alone")
        league = League(tmp_path, {"house": "house:simple"}, entries="entries", deals=1)
        league.run("--jobs", 1)
    finally:
        os.umask(mask)
    assert league.faults() == []
    assert {path.stat().st_uid for path in league.out.glob("bots/*/made")} == {root.USER_ID}
    assert {path.stat().st_uid for path in (tmp_path / "entries").rglob("*")} == {0}
    assert str(tmp_path / "book") in Sandbox((str(tmp_path / "book"),)).failure()


def test_a_python_environment_can_be_shown_to_all(tmp_path):
    folder = entry(tmp_path / "bot")
    (folder / "bot.py").write_text("import msgspec\n" + (folder / "bot.py").read_text())
    league = League(
        tmp_path, {"bot": {"dir": "bot"}, "house": "house:simple"}, sandbox=True, read=[sys.prefix]
    )
    league.run()
    assert league.faults() == []


def test_limits_hold_inside_the_sandbox_and_nothing_outlives_a_kill(tmp_path):
    entry(tmp_path / "entries" / "greedy", "python3 bot.py greedy 200")
    entry(tmp_path / "entries" / "parent", f"python3 bot.py parent {tmp_path}")
    league = League(tmp_path, {}, entries="entries", limits={"memory_mb": 100}, deals=100_000)
    with league.started():
        wait_for(lambda: league.stored() >= 2 and processes_naming(tmp_path))
    wait_for(lambda: not processes_naming(tmp_path), 10)
    assert league.faults()[0]["kind"] == "memory"


def test_where_the_sandbox_cannot_start_nothing_is_played(tmp_path):
    entry(tmp_path / "entries" / "bot")
    broken = tmp_path / "bin" / "bwrap"
    broken.parent.mkdir()
    broken.write_text("#!/bin/sh\necho 'bwrap: no permission to create a namespace' >&2\nexit 1\n")
    broken.chmod(0o755)
    league = League(tmp_path, {"house": "house:simple"}, entries="entries")
    done = league.run("--skip-broken", env={"PATH": f"{broken.parent}:{os.defpath}"}, code=2)
    assert "bwrap: no permission" in done.stderr
    assert "bwrap is not installed" in league.run(env={"PATH": str(tmp_path)}, code=2).stderr
    assert not league.out.exists()


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ({"run": trouble()}, "needs a folder of its own"),
        ({"run": "true", "dir": "."}, "league file"),
        ({"run": "../outside", "dir": "bot"}, "not visible in the sandbox"),
    ],
)
def test_a_bot_that_would_see_too_much_is_refused(tmp_path, bot, message):
    entry(tmp_path / "bot")
    shutil.copy(shutil.which("true"), tmp_path / "outside")
    assert message in League(tmp_path, {"bot": bot, "house": "house:simple"}, sandbox=True).run(code=2).stderr


def test_a_file_that_is_edited_during_a_run_is_a_change_since_no_bot_can_write(tmp_path):
    weights = entry(tmp_path / "entries" / "bot") / "weights.json"
    weights.write_text("1")
    league = League(tmp_path, {"house": "house:simple"}, entries="entries", deals=100_000)
    with league.started() as run:
        wait_for(league.stored)
        weights.write_text("2")
        run.terminate()
        run.wait()
    league.keys["deals"] = 1
    assert "bot has changed ('weights.json')" in league.run().stderr


def test_a_bot_has_cardhall_a_user_name_localhost_and_the_paths_given_with_read(tmp_path):
    (tmp_path / "book").write_text("for all")
    (entry(tmp_path / "bot") / "bot.py").write_text(
        "import getpass, os, pwd, socket, cardhall, cardhall_bots\n"
        "assert socket.gethostbyname('localhost') == '127.0.0.1'\n"
        "open('/dev/stdin'), open('/dev/stderr', 'w')\n"
        "assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name\n"
        f"open({str(tmp_path / 'book')!r})\n"
        "cardhall_bots.run(lambda observation, rng: observation.legal[0])\n"
    )
    flags = "--sandbox", "--read", "book", "--deals", 1, "--limit", "move_ms=0", "--out", "out"
    cardhall("match", "sipa", "bot", "house:random", *flags, cwd=tmp_path)
    assert League(tmp_path, {}).faults() == []
