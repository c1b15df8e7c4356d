"""A store that is read, damaged, old, or in an awkward place."""

import fcntl
import json
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing

import psutil
import pytest

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading
from cardhall_tournament.store.format import opening
from tests.runner.support import League, play_here, records
from tests.support import CARDHALL, ROOT, cardhall, need

HOUSE = {"simple": "house:simple", "random": "house:random"}


def test_an_open_reader_does_not_hold_up_the_run(tmp_path):
    league = League(tmp_path, HOUSE, deals=150)
    play_here(league)
    with subprocess.Popen([CARDHALL, "export", league.out], stdout=subprocess.PIPE) as paged:
        paged.stdout.readline()
        league.keys["deals"] = 151
        play_here(league)
        assert paged.poll() is None
        assert len(paged.stdout.readlines()) == 299
    assert len(league.games()) == 302


def test_a_run_is_locked_by_a_file_which_nfs_shows_to_other_machines(tmp_path):
    league = League(tmp_path, HOUSE)
    league.run()
    with (league.out / ".lock").open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another run" in league.run(code=2).stderr


def flip(store, table, column):
    with closing(sqlite3.connect(store)) as db, db:
        [(value, *_)] = db.execute(f"SELECT {column} FROM {table} WHERE game_id = 1 LIMIT 1")
        if isinstance(value, str):
            value = value[:2] + chr(ord(value[2]) ^ 1) + value[3:]
        else:
            value = value ^ 4 if isinstance(value, int) else value[:9] + bytes([value[9] ^ 1]) + value[10:]
        db.execute(f"UPDATE {table} SET {column} = ? WHERE game_id = 1", (value,))


@pytest.mark.parametrize(
    ("table", "column", "seed"),
    [("plays", "moves", "test"), ("plays", "by_seat", None), ("places", "place", "test")],
)
def test_a_damaged_game_is_named_and_played_again(tmp_path, table, column, seed):
    league = League(tmp_path, HOUSE, seed=seed)
    play_here(league)
    whole = league.games()
    flip(league.out / "results.sqlite", table, column)
    done = cardhall("export", league.out, code=1)
    assert whole[0]["id"] in done.stderr
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [game["id"] for game in whole[1:]]
    cardhall("report", league.out)
    assert whole[0]["id"] in play_here(league)
    again = league.games()
    if seed:
        assert again == whole
    else:  # The seed has been revealed, so the whole deal is dealt anew.
        assert again[2:] == whole[2:]
        assert again[0]["seed"] == again[1]["seed"] != whole[0]["seed"]
        assert not {game["id"] for game in again[:2]} & {game["id"] for game in whole}


def test_a_run_on_a_read_only_disk_can_be_read(tmp_path):
    league = League(tmp_path, HOUSE)
    play_here(league)
    read_only = [need("bwrap"), "--dev-bind", "/", "/", "--ro-bind", league.out, league.out]
    assert len(subprocess.check_output([*read_only, CARDHALL, "export", league.out]).splitlines()) == 4


def test_on_a_network_file_system_there_is_no_write_ahead_log(tmp_path, monkeypatch):
    league = League(tmp_path, HOUSE)
    play_here(league)
    assert league.query("PRAGMA journal_mode") == "wal"
    monkeypatch.setattr(
        opening, "NETWORK_FILE_SYSTEMS", tuple(each.fstype for each in psutil.disk_partitions(True))
    )
    league.keys["deals"] = 3
    play_here(league)
    assert (league.query("PRAGMA journal_mode"), len(league.games())) == ("delete", 6)


@pytest.fixture
def old_run(tmp_path):
    """Made by release 1.0, and never to be made again.

    One entry is built, and one was mended after a crash.
    """
    need("bwrap")
    return shutil.copytree(ROOT / "tests/fixtures/run-1-contest", tmp_path / "run", symlinks=True)


def test_a_contest_of_release_1_keeps_its_games_and_their_ids(old_run):
    stored = (old_run / "out/results.sqlite").read_bytes()
    games = json.loads((old_run / "games.json").read_text())
    everything = records(old_run / "out", "--all")
    assert [game | {"seating": int(game["id"][-1])} for game in games] == everything[: len(games)]
    assert len({game["id"] for game in everything}) == len(everything) > len(games)
    assert (old_run / "out/results.sqlite").read_bytes() == stored, "reading changes nothing"

    crash = next(game for game in everything if game["result"]["faults"])
    seat = crash["result"]["faults"][0]["seat"]
    assert len(cardhall("transcript", old_run / "out", crash["id"], "--seat", seat).stdout.splitlines()) == 1

    cardhall("run", "league.toml", "--out", "out", cwd=old_run)
    assert records(old_run / "out", "--all") == everything


def test_an_entry_that_has_changed_since_release_1_plays_again(old_run):
    (old_run / "entries/built/weights.txt").write_text("new")
    assert "weights.txt" in cardhall("run", "league.toml", "--out", "out", cwd=old_run).stderr
    assert all(("versions" in game) == ("built" in game["bots"]) for game in records(old_run / "out"))


def test_a_game_that_was_damaged_under_release_1_is_found(old_run):
    flip(old_run / "out/results.sqlite", "plays", "moves")
    cardhall("export", old_run / "out", "--all", code=1)


def test_a_league_its_review_and_a_gate_of_version_3_open_whole_and_carry_on(tmp_path):
    """Never make this fixture again. The gate is by rounds, and `games.json` is what `export` gave."""
    with tarfile.open(ROOT / "tests/fixtures/run-3.tar.xz") as fixture:
        fixture.extractall(tmp_path, filter="data")
    league = tmp_path / "league.toml"
    league.write_text(league.read_text().replace("deals = 3", "deals = 4"))
    cardhall("run", league, "--out", "out", cwd=tmp_path)
    gate = ["sipa", "python3 bot.py", "house:random", "--by-rounds", "--option", "target=3", "--out", "gate"]
    cardhall("gate", *gate, "--max-deals", 4, cwd=tmp_path, code=3)

    for name, games in json.loads((tmp_path / "games.json").read_text()).items():
        now = {game["id"]: game for game in records(tmp_path / name)}
        assert len(now) > len(games)
        assert all(now[game["id"]] | game == now[game["id"]] for game in games)
    with reading(tmp_path / "out") as store:
        assert Facts(Results(store, tmp_path / "out"), public=False).review("clumsy").costliest
