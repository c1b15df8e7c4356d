"""What a new user does first: installs it, runs the demo, and plays the example leagues."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.runner.support import cardhall_here, export, service
from tests.support import ROOT, cardhall, free_address, need

# CI names the newest Python there is. Its other tests already install on the oldest.
PYTHON = os.environ.get("NEWEST_PYTHON", sys.executable)
# A newcomer may have no compiler. Not compiling every module in advance only saves time.
ENV = {**os.environ, "PIP_ONLY_BINARY": ":all:", "PIP_COMPILE": "0"}


def run(*words, cwd):
    done = subprocess.run([*map(str, words)], cwd=cwd, env=ENV, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def games_without_a_fault(folder):
    """A run exits with 0 even if its bots forfeit every game."""
    results = json.loads((folder / "standings.json").read_text())
    assert results["finished"]
    assert [bot["name"] for bot in results["standings"] if bot["faults"]] == []
    return results["games"]


@pytest.mark.long
def test_the_demo_and_both_installs_work_from_a_fresh_copy(tmp_path):
    copy, elsewhere = tmp_path / "a fresh copy", tmp_path / "elsewhere"
    shutil.copytree(
        ROOT,
        copy,
        ignore=shutil.ignore_patterns(
            ".venv", ".git", "runs", ".*cache", "__pycache__", ".hypothesis", "dist", "node_modules"
        ),
    )
    elsewhere.mkdir()
    git = [
        need("git"),
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in ["init"], ["add", "."], ["commit", "-m", "Copy"]:
        run(*git, *step, cwd=copy)

    # The expert's games are slow, and two deals show as much as more would.
    demo = copy / "tournament/examples/demo.toml"
    demo.write_text(re.sub(r"(?m)^deals = .*", "deals = 2", demo.read_text()))
    standings = run(need("make"), "demo", f"PYTHON={PYTHON}", cwd=copy)
    assert "python-example" in standings
    assert games_without_a_fault(copy / "runs/demo") == 24

    # The demo's environment has the dependencies. Without the editable install, it cannot see the copy.
    programs = copy / ".venv" / "bin"
    run(programs / "pip", "wheel", "--no-deps", copy, cwd=elsewhere)
    for number, source in enumerate([*elsewhere.glob("*.whl"), f"git+{copy.as_uri()}"]):
        run(programs / "pip", "uninstall", "-y", "cardhall", cwd=elsewhere)
        run(programs / "pip", "install", source, cwd=elsewhere)
        home = elsewhere / str(number)
        home.mkdir()
        assert "site-packages" in run(
            programs / "python", "-c", "import cardhall; print(cardhall.__file__)", cwd=home
        )
        match = ["match", "gin-rummy", "house:simple", "house:random", "--deals", 2, "--out", "run"]
        run(programs / "cardhall", *match, cwd=home)
        assert games_without_a_fault(home / "run") == 4
    assert number == 1
    run(programs / "cardhall", "new-bot", "bot", "--language", "python", cwd=home)
    for game in "gin-rummy", "rummy", "rummy-500", "sipa", "syncd":
        bots, flags = ["bot", "house:expert", "house:simple"], ["--deals", 1, "--option", "max_rounds=1"]
        run(programs / "cardhall", "match", game, *bots, *flags, "--out", game, cwd=home)
        assert games_without_a_fault(home / game) > 0


@pytest.mark.parametrize("game", ["gin-rummy", "syncd"])
def test_the_example_leagues_give_the_same_games_however_they_are_played(tmp_path, game):
    need("node")
    text = (ROOT / "tournament" / "examples" / f"{game}.toml").read_text().replace("../..", str(ROOT))
    shorter = text.replace("deals = 10", "deals = 1")
    shorter += "[options]\nmax_rounds = 2\n[limits]\nmove_ms = 0\n"
    (tmp_path / "league.toml").write_text(shorter)
    address = free_address()
    with service(address):
        for out, flags in ("one", ["--jobs", 1]), ("two", ["--jobs", 2]), ("remote", ["--engine", address]):
            cardhall(
                "run", "league.toml", "--out", out, *flags, cwd=tmp_path, env={"CARDHALL_TOKEN": "t0ken"}
            )
    games = export(tmp_path / "one")
    assert len(games) == 12
    assert games == export(tmp_path / "two") == export(tmp_path / "remote")
    exported = cardhall_here("export", tmp_path / "one").stdout
    replayed = cardhall("replay", "-", "--json", stdin=exported).stdout
    for line, each in zip(replayed.splitlines(), games, strict=True):
        result = json.loads(line)
        assert each["result"] == {"scores": result["scores"], "places": result["places"], "faults": []}


def test_help_loads_nothing_heavy():
    code = "import sys; from cardhall_tournament.cli import build_app; build_app(); print(*sys.modules)"
    loaded = {name.split(".")[0] for name in run(sys.executable, "-c", code, cwd=ROOT).split()}
    assert "typer" in loaded
    assert not loaded & {"grpc", "numpy", "rich", "cardhall", "msgspec"}
