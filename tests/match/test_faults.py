"""Bots that go wrong, each as a real process."""

import json
import os
import sys

import psutil
import pytest

from cardhall_tournament.config.league import Limits
from cardhall_tournament.match.blocks import Block
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.match.referee import places_after_forfeits
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process import linux
from cardhall_tournament.process.bot_log import FILE_BYTES, BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.processes import Forfeit, Launch, ProcessTree
from cardhall_tournament.process.program import House, Program
from cardhall_tournament.process.supervision import Supervised, Supervisor
from tests.runner.support import TROUBLE, League, processes_naming, trouble
from tests.support import cardhall, lacking, nightly, wait_for

pytestmark = pytest.mark.quick

SHORT = {"move_ms": 500, "bank_ms": 0}


def against_house(home, run, limits=None, **keys):
    league = League(home, {"bot": {"run": run, "limits": limits or {}}, "house": "house:simple"}, **keys)
    league.done = league.run()
    return league


def without_versions(games):
    return [game | {"versions": None} for game in games]


def move_times(league):
    return next(row for row in league.summary()["move_times"] if row["name"] == "bot")


@pytest.mark.parametrize(
    ("words", "limits", "kind", "detail"),
    [
        (["mute"], {"start_ms": 300}, "start", "no reply in 300 ms"),
        (["no-flush"], SHORT, "timeout", "nothing arrived; it is too slow"),
        (["half-line"], SHORT, "timeout", "half a line arrived"),
        (["nan"], SHORT, "timeout", "has no NaN"),
        (["crash"], {"move_ms": 0}, "crash", "exited with status 1; its log ends:\nmy last words"),
        (["illegal", "play AS"], {}, "illegal", "'play AS': you do not hold AS"),
        (["illegal", "resign"], {}, "illegal", "no move of this game"),
        (["no-move"], {}, "protocol", "has no move"),
        (["endless"], {}, "protocol", "more than 1 MiB"),
        (["greedy", 200], {"memory_mb": 100}, "memory", "memory_mb = 100"),
    ],
)
def test_a_fault_forfeits_the_game_and_says_why(tmp_path, words, limits, kind, detail):
    league = against_house(tmp_path, trouble(*words), limits, deals=1)
    for game in league.games():
        (fault,) = game["result"]["faults"]
        assert (game["bots"][fault["seat"]], fault["kind"]) == ("bot", kind)
        assert detail in fault["detail"]
        assert game["result"]["places"][fault["seat"]] == 2
        assert len(game["moves"]) == 10, "the stand-in plays on to the end"
    assert league.standings()["bot"]["faults"] == {kind: 2}
    assert "cardhall transcript" in league.done.stderr
    assert kind != "timeout" or move_times(league)["slowest_ms"] == 500


def test_memory_within_the_limit_is_no_fault(tmp_path):
    assert against_house(tmp_path, trouble("greedy", 40), {"memory_mb": 150}, deals=1).faults() == []


@pytest.fixture(scope="module")
def quiet_games(tmp_path_factory):
    return without_versions(against_house(tmp_path_factory.mktemp("quiet"), trouble(), deals=4).games())


@pytest.mark.parametrize("habit", ["twice", "chatty", "noisy", "shouting"])
def test_noise_changes_no_game(tmp_path, quiet_games, habit):
    league = against_house(tmp_path, trouble(habit), deals=4)
    assert without_versions(league.games()) == quiet_games
    logs = [path.read_bytes() for path in (league.out / "logs").glob("bot.log*")]
    assert sum(map(len, logs)) <= 2 * FILE_BYTES
    assert any(logs) == (habit != "shouting")


def test_a_late_answer_is_never_the_next_move(tmp_path, quiet_games):
    league = against_house(tmp_path, trouble("late", 2), {"move_ms": 1000, "bank_ms": 0}, deals=4)
    for game, quiet in zip(without_versions(league.games()), quiet_games):
        if game["bots"][0] == "bot":
            assert [fault["kind"] for fault in game["result"]["faults"]] == ["timeout"]
        else:
            assert game == quiet


def test_a_bot_that_stops_reading_times_out_though_our_write_is_stuck():
    process = BotProcess(Launch([sys.executable, str(TROUBLE), "deaf"], {}, "."), 100, BotLog(), Supervisor())
    try:
        process.ask(b'{"type":"hello","id":1}\n', 1, 60)
        with pytest.raises(Forfeit) as forfeit:
            process.ask(b" " * 1_000_000 + b"\n", 5, 0.3)
    finally:
        process.close()
    assert (forfeit.value.kind, forfeit.value.detail) == (
        "timeout",
        "no reply in 300 ms: it has stopped reading its input",
    )


def test_a_slow_start_is_off_the_clock_and_seldom_paid(tmp_path):
    starts = tmp_path / "starts"
    league = against_house(tmp_path, trouble("slow-start", starts), {"move_ms": 100}, deals=60)
    assert league.faults() == []
    assert move_times(league)["slowest_ms"] < 2000
    assert len(starts.read_text().split()) <= 6


@pytest.mark.clock
def test_only_time_past_move_ms_comes_from_the_bank(tmp_path):
    league = against_house(tmp_path, trouble("sleepy", 0.5), {"move_ms": 200, "bank_ms": 850}, deals=1)
    for game in league.games():
        (fault,) = game["result"]["faults"]
        own_moves = [move for move in game["moves"][: fault["move_index"]] if move["seat"] == fault["seat"]]
        assert (fault["kind"], len(own_moves)) == ("timeout", 2)
        lines = cardhall("transcript", league.out, game["id"], "--seat", fault["seat"]).stdout.splitlines()
        offered = [message["time_ms"] for message in map(json.loads, lines) if message["type"] == "act"]
        assert offered[0] == 1050
        assert 600 < offered[1] < 800
    assert 400 <= move_times(league)["typical_ms"] <= 650


@pytest.mark.clock
def test_a_bot_that_needs_a_third_of_its_clock_is_safe_beside_a_spinner(tmp_path):
    if not linux.IS_LINUX:
        lacking("the spinner needs Linux")
    bots = {
        "spinner": trouble("spinner", tmp_path),
        "thinker": {"run": trouble("thinker", 0.3), "limits": {"move_ms": 900, "bank_ms": 0}},
    }
    league = League(tmp_path, bots, deals=1)
    league.run("--jobs", 1)
    assert league.faults() == []
    assert processes_naming(tmp_path) == []


def test_a_bot_that_always_faults_retires_after_ten_games_at_any_jobs(tmp_path):
    exports = []
    for jobs in 1, 3:
        bots = {"bad": trouble("illegal", "x"), "good": trouble(), "house": "house:random"}
        league = League(tmp_path / str(jobs), bots, deals=12)
        league.run("--jobs", jobs)
        kinds = [game["result"]["faults"][0]["kind"] for game in league.games("--bot", "bad")]
        assert kinds == ["illegal"] * 10 + ["retired"] * 38
        exports.append(league.games())
    assert exports[0] == exports[1]


def test_one_clean_game_in_the_first_ten_saves_a_bot(tmp_path):
    league = against_house(tmp_path, trouble("crash-in-seat", 0), deals=12)
    assert league.standings()["bot"]["faults"] == {"crash": 12}


def test_at_a_table_of_four_the_bot_that_crashes_is_last_from_any_seat(tmp_path):
    bots = {"a": trouble("crash"), "b": trouble(), "c": "house:simple", "d": "house:random"}
    league = League(tmp_path, bots, game="syncd", players=4, deals=2)
    league.run()
    seats = set()
    for game in league.games():
        seat, scores, places = game["bots"].index("a"), game["result"]["scores"], game["result"]["places"]
        seats.add(seat)
        others = [other for other in range(4) if other != seat]
        assert places[seat] == 4
        assert [places[one] for one in others] == [
            1 + sum(scores[two] > scores[one] for two in others) for one in others
        ]
    assert seats == {0, 1, 2, 3}
    cardhall("replay", "-", "--json", stdin=cardhall("export", league.out).stdout)


def test_seats_that_forfeit_tie_for_last():
    assert places_after_forfeits((1, 2, 2, 4), {0, 3}) == (3, 1, 1, 3)
    assert places_after_forfeits((1, 2), {0, 1}) == (1, 1)


def test_no_seed_reaches_a_bot_and_no_process_meets_a_deal_twice(tmp_path):
    notes = tmp_path / "notes"
    league = League(
        tmp_path, {"spy": trouble("spy", notes), "house": "house:simple"}, deals=20, seed="s3cr3t-seed"
    )
    cardhall(*league.write(), "--jobs", 1, env={"CARDHALL_TOKEN": "t0ken", "OMP_NUM_THREADS": "64"})
    heard, games = notes.read_text(), league.games()
    for secret in ["s3cr3t-seed", "t0ken", *(game["seed"] for game in games)]:
        assert secret not in heard
    assert '"OMP_NUM_THREADS": "1"' in heard

    # The transcript of each game is what the spy heard, byte for byte.
    lines = [line.split(" ", 1) for line in heard.splitlines() if line[0].isdigit()]
    met = []
    for game in games[:2] + games[-4:]:
        seat = game["bots"].index("spy")
        hello, *rest = cardhall("transcript", league.out, game["id"], "--seat", seat).stdout.splitlines()
        first = [line for _, line in lines].index(rest[0])
        assert [line for _, line in lines[first : first + len(rest)]] == rest
        assert [lines[first][0], hello] in lines
        met.append((lines[first][0], game["deal"]))
    assert len(set(met)) == len(met)


def test_trace_shows_both_directions(tmp_path):
    league = League(tmp_path, {"bot": trouble(), "house": "house:simple"}, deals=1)
    shown = cardhall(*league.write(), "--trace").stderr
    assert 'bot → {"type":"hello","id":1,"protocol":1,"game":"sipa"' in shown
    assert 'bot ← {"id": 2, "move": "play ' in shown


@pytest.mark.parametrize(
    ("habit", "kinds"), [([], []), (["greedy", "200"], ["memory"]), (["crash"], ["crash"])]
)
def test_bots_play_without_what_only_linux_has(monkeypatch, habit, kinds):
    monkeypatch.setattr(linux, "IS_LINUX", False)
    limits = Limits(move_ms=0, start_ms=60_000, memory_mb=100)
    bot = Program(run=(sys.executable, str(TROUBLE), *habit), dir=os.getcwd(), limits=limits)
    block = Block(
        conditions=Conditions("sipa", 2, {"max_rounds": 1}),
        dealing=Dealing("x"),
        stage=1,
        table_id=1,
        bots=(Ready("bot", bot), Ready("house", House("simple"))),
        seating=0,
        first_deal=1,
        last_deal=1,
    )
    (game,) = play_block(block).games
    assert [each.fault.kind for each in game.faults] == kinds


@pytest.mark.clock
@pytest.mark.parametrize("cheat", ["waker", nightly("forker")])
@pytest.mark.parametrize(("habit", "is_late"), [(("sleepy", 0.8), True), (("thinker", 0.15), False)])
def test_a_bot_that_fights_its_pause_gains_nothing_and_stops_no_clock(tmp_path, cheat, habit, is_late):
    if not linux.IS_LINUX:
        lacking("the cheats need Linux")
    bots = {"cheat": trouble(cheat, tmp_path), "other": trouble(*habit)}
    league = League(tmp_path, bots, deals=1, limits={"move_ms": 400, "bank_ms": 0})
    league.run("--jobs", 1)
    assert league.standings()["other"]["faults"] == ({"timeout": 2} if is_late else {})
    assert processes_naming(tmp_path) == []
    if cheat == "waker" and not is_late:  # What it took of the other's turns is on its own clock.
        times = next(row for row in league.summary()["move_times"] if row["name"] == "cheat")
        assert times["typical_ms"] > 100 or "timeout" in league.standings()["cheat"]["faults"]


def test_away_from_linux_a_bot_is_seen_working_by_its_processor_time(monkeypatch):
    monkeypatch.setattr(linux, "IS_LINUX", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)  # As on macOS.
    trees = [
        ProcessTree(Launch(words, {}, "/"))
        for words in (["/bin/cat"], ["/bin/sh", "-c", "while :; do :; done"])
    ]
    idle, busy = (Supervised(tree, 100) for tree in trees)
    try:
        wait_for(lambda: busy.pause_if_working(0.01))
        assert not any(idle.pause_if_working(0.01) for _ in range(5))
    finally:
        for tree in trees:
            tree.kill()


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "250000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_a_containers_quota_is_seen_under_either_kind_of_cgroup(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(linux, "cores", lambda: range(8))
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert linux.core_count(tmp_path) == cores
