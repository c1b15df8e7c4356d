"""A league that changes between sittings, and its secret seeds."""

import hashlib
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.runner.support import League, records, trouble
from tests.support import cardhall, need, wait_for

HOUSE = {"simple": "house:simple", "random": "house:random"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def seed_of(game, league_seed):
    return sha256(
        "".join(f"{line}\n" for line in [league_seed, game["stage"], game["deal"], *sorted(game["bots"])])
    )


@pytest.mark.parametrize("format", ["round-robin", "gauntlet"])
def test_only_missing_games_are_played_and_none_is_lost(tmp_path, format):
    league = League(tmp_path / "grown", dict(HOUSE), format=format)
    league.run()
    first = league.games()
    league.bots["new"], league.keys["deals"] = trouble(), 3
    league.run()
    fresh = League(tmp_path / "fresh", league.bots, format=format, deals=3)
    fresh.run()
    assert (league.games(), league.stored()) == (fresh.games(), fresh.stored())
    del league.bots["new"]
    league.keys["deals"] = 2
    league.run()
    assert (league.games(), league.standings().keys(), league.stored()) == (
        first,
        HOUSE.keys(),
        fresh.stored(),
    )


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = League(tmp_path_factory.mktemp("played"), HOUSE)
    league.run()
    return league


@pytest.mark.parametrize(
    ("bots", "keys", "message"),
    [
        (HOUSE, {"game": "rummy"}, "its game is sipa"),
        (HOUSE, {"options": {"max_rounds": 2}}, "its option max_rounds is 1"),
        (HOUSE, {"seed": "other"}, "another seed"),
        (HOUSE, {"seed": None}, "another seed"),
        (HOUSE, {"sandbox": True}, "played outside the sandbox"),
        (HOUSE, {"format": "swiss"}, "its format is round-robin"),
        ({"x": "house:simple", "y": "house:random"}, {}, "none of these bots"),
    ],
)
def test_another_run_in_the_same_folder_is_refused(played, bots, keys, message):
    before = {path: path.read_bytes() for path in played.out.glob("*.*") if path.suffix != ".sqlite"}
    assert message in League(played.home, bots, **keys).run(code=2).stderr
    assert played.stored() == 4
    assert before == {path: path.read_bytes() for path in before}


def test_somebodys_files_are_never_overwritten(tmp_path):
    league = League(tmp_path, HOUSE)
    league.out.mkdir()
    for name, message in ("report.html", "not a run's"), ("results.sqlite", "not a database"):
        (league.out / name).write_text("mine, and long enough not to pass for an empty database")
        assert message in league.run(code=2).stderr
        assert (league.out / name).read_text().startswith("mine")


def test_a_store_from_a_later_version_is_refused(tmp_path):
    league = League(tmp_path, HOUSE)
    league.run()
    with pytest.raises(TypeError):  # It gives no row.
        league.query("PRAGMA user_version = 99")
    assert "has format 99" in league.run(code=2).stderr


def test_a_random_seed_is_promised_then_revealed_and_never_used_again(tmp_path):
    league = League(tmp_path, dict(HOUSE), seed=None)
    done = league.run()
    (promise,) = re.findall(r"SHA-256 is (\w+)", done.stderr)
    (first,) = league.summary()["seeds"]
    assert sha256(first["seed"]) == first["sha256"] == promise
    assert first["seed"] in done.stdout
    assert first["seed"] not in done.stderr
    assert "SHA-256" not in league.run().stderr, "with nothing to play there is no new seed"
    league.keys["deals"] = 3
    (promise,) = re.findall(r"SHA-256 is (\w+)", league.run().stderr)
    old, new = league.summary()["seeds"]
    assert old == first
    assert sha256(new["seed"]) == promise != first["sha256"]
    for game in league.games():
        assert game["seed"] == seed_of(game, (old if game["deal"] <= 2 else new)["seed"])


def test_an_unfinished_run_keeps_its_seed_secret_and_a_changed_bot_gets_another(tmp_path):
    league = League(tmp_path, {"bot": trouble("sleepy", 0.01), **HOUSE}, seed=None, deals=100_000)
    with league.started() as run:
        wait_for(lambda: league.stored() >= 12)
        run.terminate()
        run.wait()
    seen = {game["seed"] for game in league.games("--bot", "bot")}
    secret = league.query("SELECT seed FROM seeds")
    assert league.summary()["seeds"] == [{"sha256": sha256(secret)}]
    league.bots["bot"], league.keys["deals"] = trouble(), 3
    league.run()
    assert seen
    assert not seen & {game["seed"] for game in league.games()}
    assert all(game["seed"] == seed_of(game, secret) for game in league.games() if "bot" not in game["bots"])


def test_without_duplicate_play_each_seating_has_its_own_deal(tmp_path):
    league = League(tmp_path, HOUSE, duplicate=False)
    league.run()
    for game in league.games():
        lines = ["test", game["stage"], game["deal"], *sorted(game["bots"]), game["seating"]]
        assert game["seed"] == sha256("".join(f"{line}\n" for line in lines))
    assert len({game["seed"] for game in league.games()}) == 4
    assert league.summary()["duplicate"] is False
    League(tmp_path, HOUSE).run(code=2)


def test_no_sandboxed_league_plays_a_deal_twice_unless_it_says_so_or_began_so(tmp_path):
    need("bwrap")
    new, old = (League(tmp_path / name, HOUSE, sandbox=True) for name in ("new", "old"))
    old.keys["duplicate"] = True
    old.run()
    del old.keys["duplicate"]
    old.keys["deals"] = 3
    for league, seeds in (new, 4), (old, 3):
        league.run()
        assert len({game["seed"] for game in league.games()}) == seeds
    cardhall("match", "sipa", *HOUSE.values(), "--sandbox", "--deals", 1, "--out", tmp_path / "match")
    assert len({game["seed"] for game in records(tmp_path / "match")}) == 2


def test_a_swiss_ranks_a_win_above_a_bye_unless_it_began_otherwise(tmp_path):
    league = League(tmp_path, HOUSE | {"other": "house:random"}, format="swiss")
    league.run()
    assert "played_points" in league.standings()["simple"]["ranked_by"]
    with closing(sqlite3.connect(league.out / "results.sqlite")) as db, db:
        db.execute("UPDATE meta SET value = replace(value, '\"played\"', 'null') WHERE key = 'league'")
    league.run()
    assert "played_points" not in league.standings()["simple"]["ranked_by"]


def test_with_the_same_deals_every_opponent_of_a_gauntlet_gets_the_same_cards(tmp_path):
    league = League(tmp_path, HOUSE | {"other": "house:simple"}, format="gauntlet", same_deals=True)
    league.run()
    assert len(league.games()) == 8
    assert {(game["deal"], game["seed"]) for game in league.games()} == {
        (deal, sha256(f"test\n1\n{deal}\n")) for deal in (1, 2)
    }


def test_a_record_says_who_played_when_and_a_crash_can_be_seen_after_the_mend(tmp_path):
    league = League(tmp_path, {"bot": trouble("crash"), "house": "house:simple"}, seed=None, deals=1)
    league.run()
    crash = league.games()[0]
    words = "transcript", league.out, crash["id"], "--seat", crash["bots"].index("bot")
    sent = cardhall(*words).stdout
    league.bots["bot"] = {"run": trouble("sleepy", 0.05), "limits": {"move_ms": 12_345}}
    began = datetime.now(UTC)
    league.run()
    assert cardhall(*words).stdout == sent
    for game in records(league.out):
        assert (
            game["versions"]
            == [league.standings()[name]["version"] for name in game["bots"]]
            != crash["versions"]
        )
        assert began < datetime.fromisoformat(game["played_at"]) < datetime.now(UTC)
        own = [
            ms
            for move, ms in zip(game["moves"], game["move_ms"], strict=True)
            if game["bots"][move["seat"]] == "bot"
        ]
        assert min(own) > 30
    cardhall("replay", "-", stdin=cardhall("export", league.out, "--all").stdout)
