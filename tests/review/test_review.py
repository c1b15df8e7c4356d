"""`cardhall review`, on real runs."""

import json
import shlex
import shutil
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

from benchmarks.bots.review import HABITS
from cardhall import Start, apply, legal, observe, start
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove
from cardhall_bots.house import choose
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.results import Results
from cardhall_tournament.review.judging import decisions
from cardhall_tournament.review.reviewing import review
from cardhall_tournament.review.saved import marks_in
from cardhall_tournament.store.folder import reading
from tests.runner.support import League
from tests.support import ROOT, cardhall, nightly

HABIT = Path(__file__).with_name("habit.py")


def stored(folder):
    with reading(folder) as store:
        records = store.records()
        return {record.id: record for record in (records.load(row).record for row in records.rows())}


def saved(folder, entrant=None):
    """The reviews that a page may show."""
    with reading(folder) as store:
        return Facts(Results(store, folder), bool(entrant), entrant).reviews


def shown(folder, bot):
    """The review on this bot's page, and the games that the report holds for it."""
    with reading(folder) as store:
        facts = Facts(Results(store, folder), public=False)
        return facts.review(bot), {record.id for record in facts.reviewed_games()}


def reviewed(folder, bot, *flags, **how):
    return json.loads(cardhall("review", folder, "--bot", bot, "--json", *flags, **how).stdout)


@pytest.mark.parametrize(
    ("game", "players", "number", "deals"),
    [
        ("gin-rummy", 2, 3, 4),
        nightly("rummy", 3, 2, 2),
        nightly("rummy-500", 2, 0, 2),
        nightly("sipa", 2, 1, 5),
        nightly("syncd", 4, 0, 3),
    ],
)
def test_it_names_a_planted_habit_first(tmp_path, game, players, number, deals):
    name = "../<b>habit</b>"
    bots = {name: shlex.join([sys.executable, str(HABIT), game, str(number)]), "expert": "house:expert"}
    bots |= {f"simple {seat}": "house:simple" for seat in range(2, players)}
    league = League(tmp_path, bots, game=game, players=players, deals=deals)
    league.run("--jobs", 1)
    found, records = reviewed(league.out, name), stored(league.out)

    assert (found["games"], found["forfeits"]) == (deals * players, 0)
    assert found["kinds"][0]["kind"] == HABITS[game][number].kind
    assert review(game, "expert", records.values(), 0, 1).cost_per_round < found["cost_per_round"] / 4
    costs = [each["cost"] for each in found["costliest"]]
    assert costs == sorted(costs, reverse=True) and costs[-1] > 0
    reviews, (_, linked) = saved(league.out), shown(league.out, name)
    assert saved(league.out, "expert") == []
    for each in found["costliest"]:
        assert bool(each["taken"]) == (each["better"] == "take")
        record, index, seat = records[each["game_id"]], each["move_index"], each["seat"]
        assert record.bots[seat] == name and record.moves[index] == SeatMove(seat, each["move"])
        state = record.first_state()
        for made in record.moves[:index]:
            state = apply(state, made.seat, made.move)
        assert each["better"] in set(legal(state, seat)) - {each["move"]}
        link = parse_qs(urlsplit(each["link"]).fragment)
        assert link == {"game": [record.id], "seat": [str(seat)], "move": [str(index + 1)]}
        assert index in [mark.move_index for mark in marks_in(record, reviews)]
        assert record.id in linked


@pytest.fixture
def old_run(tmp_path):
    """Of release 1.0. The bot `clumsy` forfeits one of its six games."""
    return shutil.copytree(ROOT / "tests/fixtures/run-1/out", tmp_path / "out")


@pytest.mark.quick
def test_the_moves_that_the_house_made_after_a_forfeit_are_not_the_bots(old_run):
    before = (old_run / "results.sqlite").read_bytes()
    found, own, all_moves = reviewed(old_run, "clumsy"), 0, 0
    for record in stored(old_run).values():
        seat, state = record.bots.index("clumsy"), record.first_state()
        for index, made in enumerate(record.moves):
            if made.seat == seat and len(legal(state, seat)) > 1:
                all_moves += 1
                own += all(index < fault.move_index for fault in record.result.faults)
            state = apply(state, made.seat, made.move)
    assert (found["games"], found["forfeits"]) == (6, 1)
    assert found["decisions"] == own < all_moves
    assert (old_run / "results.sqlite").read_bytes() == before and (old_run / "report.html").exists()


@pytest.mark.quick
def test_it_reviews_some_games_and_prints_even_where_it_cannot_save(old_run):
    (old_run / "reviews").write_text("in the way")
    done = cardhall("review", old_run, "--bot", "steady", "--games", 2, "--top", 3)
    assert "2 of its 6" in done.stdout and "opinion" in done.stdout and done.stdout.count("#game=") == 3
    assert "2/2" in done.stderr and (old_run / "reviews").read_text() == "in the way"


@pytest.mark.quick
def test_an_unknown_bot_is_refused(old_run):
    assert "steady" in cardhall("review", old_run, "--bot", "stedy", code=2).stderr


@pytest.mark.quick
def test_damage_costs_only_what_is_damaged(tmp_path):
    league = League(tmp_path, {"a": "house:random", "b": "house:simple"})
    league.run("--jobs", 1)
    records = stored(league.out)
    with closing(sqlite3.connect(league.out / "results.sqlite")) as db, db:
        db.execute("UPDATE plays SET moves = x'00' WHERE game_id = 1")
    found = reviewed(league.out, "a", code=1)
    assert (found["games"], found["games_played"]) == (3, 4)

    (league.out / "reviews/cut.json").write_bytes(b'{"format_version": 1, "bot": "\xff')
    reviews, record = saved(league.out), records[found["costliest"][0]["game_id"]]
    assert [each.bot for each in reviews] == ["a"] and marks_in(record, reviews)
    assert marks_in(replace(record, moves=record.moves[::-1]), reviews) == []


def test_a_review_belongs_to_the_version_that_played(tmp_path):
    def play(run):
        League(tmp_path, {"a": run, "b": "house:simple"}).run("--jobs", 1)

    out = tmp_path / "out"
    play("house:random")
    first = reviewed(out, "a")
    play("house:simple")
    assert shown(out, "a") == (None, set())
    second = reviewed(out, "a")
    assert shown(out, "a")[0].version == second["version"] != first["version"]
    play("house:random")
    review, games = shown(out, "a")
    assert (review.version, review.cost_per_round) == (first["version"], first["cost_per_round"])
    assert games == {mark["game_id"] for mark in first["costliest"]}


def test_a_review_of_format_2_opens(tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/run-3.tar.xz") as fixture:
        fixture.extractall(tmp_path, filter="data")
    [path] = tmp_path.glob("out/reviews/*.json")
    then = json.loads(shutil.copyfile(ROOT / "tests/fixtures/review-2.json", path).read_text())
    review, games = shown(tmp_path / "out", "clumsy")
    assert (review.version, review.cost_per_round) == (then["version"], then["cost_per_round"])
    assert games == {mark["game_id"] for mark in then["costliest"]}


def test_a_review_of_format_1_opens_as_that_of_its_version(tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/run-3.tar.xz") as fixture:
        fixture.extractall(tmp_path, filter="data")
    out = tmp_path / "out"
    [then] = [json.loads(path.read_text()) for path in out.glob("reviews/*.json")]
    rows = json.loads((out / "standings.json").read_text())["standings"]
    review, games = shown(out, "clumsy")
    assert (then["format_version"], review.cost_per_round) == (1, then["cost_per_round"])
    assert games == {mark["game_id"] for mark in then["costliest"]}
    assert review.version == {row["name"]: row["version"] for row in rows}["clumsy"]

    reviewed(out, "clumsy", "--games", 1)
    assert [each.games for each in saved(out)] == [1]
    next(path for path in out.glob("reviews/*.json") if '"version"' in path.read_text()).unlink()
    text = (tmp_path / "league.toml").read_text()
    (tmp_path / "league.toml").write_text(text.replace("deals = 3", "deals = 1"))
    with (tmp_path / "bot.py").open("a") as bot:
        bot.write("# Changed.\n")
    cardhall("run", "league.toml", "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert shown(out, "clumsy")[0] is None
    assert [each.version for each in saved(out)] == [review.version]


def one_round(**how):
    """Of Gin Rummy between simple bots, whose moves stop when the round does."""
    state, moves = start("gin-rummy", seed="later", **how), []
    while not state.last_round:
        seat = state.acting_seats[0]
        moves.append(SeatMove(seat, choose("simple", observe(state, seat), 1)))
        state = apply(state, seat, moves[-1].move)
    fields = {
        "game": "gin-rummy",
        "players": 2,
        "seed": "later",
        "options": {},
        "deals": (),
        "bots": ("a", "b"),
    }
    return Record(format_version=RECORD_VERSION, moves=tuple(moves), **fields, **how)


@pytest.mark.quick
def test_a_record_may_hold_one_later_round():
    record = one_round(start=Start(round=4, scores=(40, 12), rounds_won=(2, 1), dealer=0))
    found = review("gin-rummy", "a", [record], 1, 5)
    assert found.rounds == 1 and {mark.round for mark in found.costliest} == {4}


@pytest.mark.quick
def test_hidden_cards_change_no_verdict():
    def verdict(seed):
        deal = {
            "hands": [{"cards": ["AS", "2S", "3S", "7H", "7D", "9C", "JD", "QH", "KC", "KD"]}],
            "rest": ["7C"],
        }
        state = start("gin-rummy", seed=seed, deals=[deal])
        record = replace(one_round(), seed=seed, deals=(deal,), moves=(SeatMove(0, "pass"),))
        return state.table.hands[1], *decisions(record, 0)

    (hand, mark), (other_hand, other_mark) = verdict("one"), verdict("another")
    assert hand != other_hand and mark == other_mark and (mark.better, mark.cost > 0) == ("take", True)
