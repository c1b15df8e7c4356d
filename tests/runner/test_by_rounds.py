"""`gate --by-rounds`."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from itertools import groupby

import pytest

from cardhall_tournament.match.schedule import bot_seed
from tests.runner.support import export, service, trouble
from tests.runner.test_gate import gate as whole_gate
from tests.support import ENV, cardhall, free_address

BOTS = "house:simple", "house:random"


def gate(folder, *words, **how):
    return whole_gate(folder, *words, "--by-rounds", **how)[0]


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by-rounds")
    return folder, gate(folder, *BOTS, "--jobs", 1, code=0), export(folder)


def test_each_round_is_played_in_every_seating_from_the_scores_of_one_real_game(decided):
    _, verdict, games = decided
    assert len(games) == verdict["games"]
    for deal, played in groupby(games, lambda game: game["deal"]):
        scores = [0, 0]
        for _, seatings in groupby(played, lambda game: game["start"]["round"]):
            first, second = seatings = list(seatings)
            assert first["bots"] == second["bots"][::-1]
            assert (first["start"], first["seed"]) == (second["start"], second["seed"])
            assert first["start"]["scores"] == scores
            assert max(scores) < 10 or scores[0] == scores[1]
            scores = seatings[deal % 2]["result"]["scores"]
        assert max(scores) >= 10
    assert len({game["seed"] for game in games}) == len(games) // 2


def test_the_gain_is_in_the_elo_of_whole_games_and_every_file_states_it(decided):
    folder, verdict, _ = decided
    # house:simple wins 71% of whole games against house:random, which is 155 Elo.
    assert 0 < verdict["gain_low"] < 155 < verdict["gain_high"]
    assert verdict["score"] == pytest.approx(1 / (1 + 10 ** (-verdict["gain"] / 400)), abs=1e-3)
    best, other = json.loads((folder / "standings.json").read_text())["standings"]
    assert best["rating"] - other["rating"] == pytest.approx(verdict["gain"], abs=0.11)
    assert (best["score"], best["games"]) == (verdict["score"], verdict["games"])
    for name in "report.html", "summary.md", "junit.xml":
        text = (folder / name).read_text()
        assert all(f"{round(verdict[key]):+}" in text for key in ("gain", "gain_low", "gain_high"))


@pytest.mark.nightly
def test_the_verdict_is_the_same_at_any_jobs_through_a_service_and_after_a_stop_or_damage(decided, tmp_path):
    _, verdict, games = decided
    address = free_address()
    with service(address):
        flags = (
            "--seed",
            "gate",
            "--limit",
            "move_ms=0",
            "--out",
            tmp_path,
            "--engine",
            address,
            "--max-deals",
            2,
        )
        cardhall("gate", "sipa", *BOTS, "--by-rounds", *flags, env={**ENV, "CARDHALL_TOKEN": "t0ken"}, code=3)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as db, db:
        db.execute(
            "UPDATE plays SET by_seat = '[' WHERE game_id = (SELECT max(id) FROM games WHERE deal = 1)"
        )
    assert "damaged" in cardhall("report", tmp_path, code=2).stderr
    assert gate(tmp_path, *BOTS, "--jobs", 3, code=0) == verdict
    assert export(tmp_path) == games
    assert "by rounds" in cardhall("gate", "sipa", *BOTS, "--out", tmp_path, code=2).stderr


def test_a_bot_sees_each_round_as_one_game_and_no_process_meets_a_deal_twice(tmp_path):
    notes, out = tmp_path / "notes", tmp_path / "out"
    flags = "--max-deals", 8, "--jobs", 1, "--option", "max_rounds=2", "--env", "DEPTH=a=3"
    gate(out, trouble("spy", notes), "house:simple", *flags, game="syncd", code=3)
    games, met = [], defaultdict(list)
    for line in notes.read_text().splitlines():
        pid, _, text = line.partition(" ")
        if not pid.isdigit():
            assert json.loads(line)["environment"]["DEPTH"] == "a=3"
        elif (message := json.loads(text))["type"] == "start":
            games.append((pid, [message]))
        elif message["type"] != "hello":
            games[-1][1].append(message)
    records = {record["id"]: record for record in export(out)}
    assert len(games) == len(records) == 8 * 2 * 3
    deal_of = {bot_seed(each["seed"], seat): each["seed"] for each in records.values() for seat in range(3)}
    for pid, (start, *acts, end) in games:
        assert len({act["view"]["round"] for act in acts}) == 1
        assert end["type"] == "end"
        assert end["events"][-1]["kind"] == ("round-end" if acts[0]["view"]["round"] == 1 else "game-end")
        met[pid].append(deal_of[start["bot_seed"]])
    assert max(map(len, met.values())) > 2
    assert all(len({*seen}) == len(seen) for seen in met.values())
    assert len({lines[0]["bot_seed"] for _, lines in games}) == len(games)
    for record in [*records.values()][2:4]:  # One of each round.
        seat = record["bots"].index(trouble("spy", notes))
        sent = cardhall("transcript", out, record["id"], "--seat", seat).stdout.splitlines()
        assert [*map(json.loads, sent[1:])] in [lines for _, lines in games]


@pytest.mark.nightly
def test_a_fault_costs_the_game_as_it_does_in_whole_games(tmp_path):
    # It forfeits every game in seat 0, and plays as the baseline does in the other.
    verdict = gate(tmp_path, trouble("crash-in-seat", 0), trouble(), "--max-deals", 8, code=3)
    rounds = Counter(game["deal"] for game in export(tmp_path))
    assert [*rounds.values()].count(2) == 4  # Where the real game was forfeited, it ended there.
    assert verdict["score"] < 0.3
    verdict = gate(tmp_path, trouble("crash-in-seat", 0), trouble(), "--fail-on-fault", code=1)
    assert (verdict["reason"], verdict["deals"]) == ("fault", 1)


def test_a_bot_that_never_plays_scores_nothing_and_retires(tmp_path):
    verdict = gate(tmp_path, "false", "house:simple", code=1)
    assert (verdict["score"], verdict["reason"], verdict["deals"]) == (0, "fault", 6)


def test_identical_bots_gain_exactly_nothing_at_a_large_table(tmp_path):
    flags = "--players", 5, "--option", "target=20", "--max-deals", 4
    verdict = gate(tmp_path, "house:simple", "house:simple", *flags, game="rummy", code=3)
    assert (verdict["score"], verdict["gain"]) == (0.5, 0)
