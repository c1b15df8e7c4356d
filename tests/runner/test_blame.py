"""A league goes on whatever one entry raises, and blames no entry for the machine."""

import subprocess

import pytest

from cardhall_tournament.versions import copies
from tests.runner.support import League, entry
from tests.support import CARDHALL, ENV, need
from tests.versions.archives import FILES, write_zip

HOUSE = {"simple": "house:simple", "random": "house:random"}


@pytest.mark.quick
def test_an_entry_is_broken_whatever_reading_it_raises(tmp_path, monkeypatch):
    (entry(tmp_path / "huge") / "bot.toml").write_text('run = "true"\nformat_version = 0x' + "f" * 4000)
    write_zip(tmp_path / "odd.zip", FILES)
    monkeypatch.setattr(copies, "only_subfolder", lambda folder: 1 / 0)
    bots = {"huge": {"dir": "huge"}, "odd": {"dir": "odd.zip", "run": "true"}}
    league = League(tmp_path, HOUSE | bots, deals=1)
    league.run("--skip-broken")
    causes = {each["name"]: each["cause"] for each in league.summary()["left_out"]}
    assert (league.standings().keys(), causes.keys()) == (HOUSE.keys(), bots.keys())
    assert "format_version" in causes["huge"] and "ZeroDivisionError" in causes["odd"]


@pytest.mark.parametrize("where", ["unpacking", "copying", "building"])
def test_a_full_disk_stops_the_league_and_breaks_no_entry(tmp_path, where):
    build = "build = \"sh -c 'head -c 9000000 /dev/zero > half || { rm half; false; }'\"\n"
    weights = " " * ({"unpacking": 9, "copying": 5, "building": 0}[where] << 20)
    write_zip(tmp_path / "ana.zip", FILES | {"weights": weights, "bot.toml": build + 'run = "true"'})
    league = League(tmp_path, HOUSE | {"ana": {"dir": "ana.zip"}})
    league.out.mkdir()
    small = [need("bwrap"), "--dev-bind", "/", "/", "--size", str(8 << 20), "--tmpfs", league.out]
    done = subprocess.run([*small, CARDHALL, *league.write(), "--skip-broken"], env=ENV, capture_output=True)
    assert (done.returncode, b"No space left" in done.stderr, b"left out" in done.stderr) == (2, True, False)


@pytest.mark.quick
@pytest.mark.parametrize("times", [1, 2])
def test_a_build_whose_worker_is_killed_is_done_again_once(tmp_path, times):
    entry(
        tmp_path / "bot", build=f"sh -c 'echo >> tries; test $(wc -l < tries) -gt {times} || kill -9 $PPID'"
    )
    league = League(tmp_path, HOUSE | {"bot": {"dir": "bot"}}, deals=1)
    league.run("--skip-broken")
    assert ("bot" in league.standings()) == (times == 1)


@pytest.mark.quick
def test_a_build_that_only_says_that_the_disk_is_full_is_broken(tmp_path):
    entry(tmp_path / "bot", build="sh -c 'echo No space left on device; false'")
    league = League(tmp_path, HOUSE | {"bot": {"dir": "bot"}}, deals=1)
    league.run("--skip-broken")
    assert [each["name"] for each in league.summary()["left_out"]] == ["bot"]
