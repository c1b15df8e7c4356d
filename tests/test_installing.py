"""Cardhall in new environments: as a user installs it, on its oldest libraries and on the newest Python."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, lacking, need

pytestmark = [pytest.mark.nightly, pytest.mark.long]

# `.ci/run all` names the newest Python there is. The other tests run on the oldest.
NEWEST_PYTHON = os.environ.get("NEWEST_PYTHON")
# A newcomer may have no compiler. Not compiling every module in advance only saves time.
ENV = {**os.environ, "PIP_ONLY_BINARY": ":all:", "PIP_COMPILE": "0"}


def run(*words, cwd):
    done = subprocess.run([*map(str, words)], cwd=cwd, env=ENV, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def games_without_a_fault(folder):
    """A run exits with 0 even if its bots forfeit every game."""
    results = json.loads((folder / "standings.json").read_text())
    assert results["finished"]
    assert [bot["name"] for bot in results["standings"] if bot["faults"]] == []
    return results["games"]


def test_the_demo_and_both_installs_work_from_a_fresh_copy(tmp_path):
    copy, elsewhere = tmp_path / "a fresh copy", tmp_path / "elsewhere"
    shutil.copytree(
        ROOT,
        copy,
        ignore=shutil.ignore_patterns(
            ".venv", ".git", "runs", ".*cache", "__pycache__", "dist", "node_modules"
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
    standings = run(need("make"), "demo", f"PYTHON={NEWEST_PYTHON or sys.executable}", cwd=copy)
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


def run_quick_tests(python, constraints, venv):
    """uv can hold the build to the constraints too, and installs in seconds."""
    uv = need("uv")
    run(uv, "venv", "--seed", "--python", python, venv, cwd=ROOT)  # A test installs a plug-in with pip.
    pinned = "--constraints", constraints, "--build-constraints", constraints
    wheels = "--only-binary", ":all:", "--no-binary", "cardhall"
    run(uv, "pip", "install", "--python", venv, *pinned, *wheels, "-e", ".[web,cluster,test]", cwd=ROOT)
    tests = "-m", "quick and not clock and not nightly"
    run(venv / "bin/pytest", "--quiet", "-p", "no:cacheprovider", *tests, cwd=ROOT)


def test_the_quick_tests_pass_with_each_dependency_at_its_floor(tmp_path):
    (tmp_path / "floors.txt").write_text(run(sys.executable, ".ci/floors.py", cwd=ROOT))
    run_quick_tests(sys.executable, tmp_path / "floors.txt", tmp_path / "venv")


def test_the_quick_tests_pass_on_the_newest_python(tmp_path):
    python = NEWEST_PYTHON or lacking("the variable NEWEST_PYTHON names no Python")
    run_quick_tests(python, "constraints.txt", tmp_path / "venv")
