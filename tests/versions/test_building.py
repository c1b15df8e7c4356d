"""Commands are started whatever they look like, and a failure is explained afterwards."""

import sys
import zipfile

import pytest

from cardhall_tournament.errors import Refusal
from tests.runner.support import TROUBLE, League, entry, play_here, processes_naming
from tests.support import cardhall, need


def problem_of(folder, run):
    """What a league says of it before any game."""
    if not folder.exists():
        entry(folder, run)
    league = League(folder.parent, {"bot": {"dir": folder.name}, "house": "house:simple"}, deals=1)
    try:
        play_here(league)
    except Refusal as refusal:
        return str(refusal)
    return ""


@pytest.mark.parametrize(
    ("run", "hint"),
    [
        ("./missing", "'./missing'"),
        ("python3 -u bott.py", "'bot.py'"),
        ("no-such-program x", "'no-such-program'"),
        ("expert", "house:expert"),
        ("bot.py", "./bot.py"),
        ("./bot.py", "chmod +x"),
        ("python3 src\\bot.py", "backslash"),
        ("python3 src\bot.py", "backslash"),
        ("python3 ~/bot.py", "no shell"),
        ("$HOME/bot", "no shell"),
        ("DEPTH=3 ./bot", "env NAME=VALUE"),
        ("python3 *.py", "no shell"),
    ],
)
def test_a_command_that_cannot_start_is_explained(tmp_path, run, hint):
    assert hint in problem_of(tmp_path / "bot", run)


@pytest.mark.parametrize(
    ("first_line", "hint"),
    [
        (b"#!/no/python\n", "/no/python"),
        (b"#!/usr/bin/env python0\n", "python0"),
        (b"#!/bin/sh\r\n", "LF"),
        (b"", "#!"),
    ],
)
def test_a_script_with_a_bad_first_line_is_explained(tmp_path, first_line, hint):
    script = entry(tmp_path / "bot", "./bot.py") / "bot.py"
    script.write_bytes(first_line + b"true\n")
    script.chmod(0o755)
    assert hint in problem_of(tmp_path / "bot", "")


def test_a_word_that_only_looks_like_a_missing_file_is_no_problem(tmp_path):
    script = entry(tmp_path / "bot", "./bot.py style.py") / "bot.py"
    script.write_text(f"#!{sys.executable} -S\n{TROUBLE.read_text()}")
    script.chmod(0o755)
    assert problem_of(tmp_path / "bot", "") == ""


@pytest.mark.nightly
def test_java_is_built_into_a_jar_and_found_on_a_class_path(tmp_path):
    need("javac")
    cardhall("new-bot", tmp_path / "bot", "--language", "java")
    bot = {"dir": "bot", "run": "java -XX:+UseSerialGC -cp nothing:lib/util.jar:* Bot"}
    bots = {"built": {"dir": "bot"}, "jar": bot | {"build": "jar --create --file bot.jar -C classes ."}}
    league = League(tmp_path, bots, deals=1)
    play_here(league)
    assert (len(league.games()), league.faults()) == (2, [])


def test_broken_bots_stop_the_league_before_any_game_unless_skipped(tmp_path):
    entries = tmp_path / "entries"
    entry(entries / "fine", build="sh -c 'echo once >> builds'")
    entry(entries / "lost", "./missing")
    entry(entries / "failing", build="sh -c 'echo no compiler; exit 3'")
    entry(entries / "endless", build=f"sh -c 'sleep 600; true' {tmp_path}")
    entry(entries / "killer", "python3 bot.py killer always")
    (entry(entries / "garbled") / "bot.toml").write_text("run =")
    (entries / "empty").mkdir()
    league = League(
        tmp_path, {"house": "house:simple"}, entries="entries", sandbox=False, limits={"build_ms": 1500}
    )
    errors = league.run(code=2).stderr
    assert all(
        part in errors for part in ("./missing", "no compiler", "build_ms", "garbled/bot.toml", "'empty'")
    )
    assert (league.out.exists(), processes_naming(tmp_path)) == (False, [])
    assert (entries / "fine" / "builds").read_text() == "once\n"
    league.run("--skip-broken")
    assert league.standings().keys() == {"house", "fine"}
    left_out = {each["name"] for each in league.summary()["left_out"]}
    assert left_out == {"lost", "failing", "endless", "killer", "garbled", "empty"}


@pytest.mark.nightly
def test_the_libraries_are_installed_once_for_every_python_entry(tmp_path):
    need("bwrap")
    with zipfile.ZipFile(tmp_path / "tactics-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tactics.py", "")
        wheel.writestr("tactics-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tactics\nVersion: 1\n")
        wheel.writestr(
            "tactics-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr("tactics-1.dist-info/RECORD", "")
    for name in "ana", "ben":
        source = entry(tmp_path / "entries" / name) / "bot.py"
        source.write_text(f"import cardhall_bots, numpy, tactics  # {name}\n{source.read_text()}")
    league = League(tmp_path, {}, entries="entries", libraries=["tactics-1-py3-none-any.whl"], deals=1)
    play_here(league)
    (tmp_path / "tactics-1-py3-none-any.whl").write_text("no longer a wheel")
    league.keys["deals"] = 2
    play_here(league)
    assert (len(league.games()), league.faults()) == (4, [])
