"""Seatings, tables and ranks."""

import random
from collections import Counter
from itertools import combinations, permutations
from math import comb

import pytest

from cardhall_tournament.config.league import BotSpec
from cardhall_tournament.config.league import League as Described
from cardhall_tournament.match import schedule
from cardhall_tournament.scheduling.formats import scheduler_for
from cardhall_tournament.scheduling.scheduler import Match
from cardhall_tournament.stop import Stop
from tests.runner.support import League, trouble
from tests.runner.test_growth import seed_of
from tests.support import cardhall


def tables_for(league, played, stored):
    return scheduler_for(league).tables(played, stored, Stop())


def described(count, players=2, **keys):
    bots = tuple(BotSpec(name=f"bot {number:02}") for number in range(count))
    return Described(game="rummy", players=players, options={}, bots=bots, deals=1, **keys)


@pytest.mark.parametrize("players", range(2, 7))
def test_each_bot_holds_each_seat_and_follows_each_other_equally(players):
    follows = Counter()
    for deal in range(1, 2 * (players - 1) + 1):
        seatings = [schedule.seats(players, deal, seating) for seating in range(players)]
        for holders in zip(*seatings):
            assert sorted(holders) == list(range(players))
        follows.update(zip(seatings[0], seatings[1]))
    assert len(follows) == players * (players - 1)
    assert set(follows.values()) == {2}


def test_a_league_is_in_schedule_order_with_the_promised_seeds(tmp_path):
    names = ["é", "Z", "a|b", "../x", "<script>"]
    league = League(
        tmp_path, dict.fromkeys(names, "house:random") | {"../x": trouble("chatty")}, game="syncd"
    )
    league.run()
    games = league.games()
    tables = list(combinations(sorted(names, key=str.encode), 3))
    assert [(game["deal"], tuple(sorted(game["bots"]))) for game in games] == [
        (deal, table) for deal in (1, 2) for table in tables for _ in range(3)
    ]
    assert all(game["seed"] == seed_of(game, "test") for game in games)
    assert len(list((league.out / "logs").glob("*.log"))) == 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["league.toml", "out"]

    for name, row in league.standings().items():
        own = [(game["result"]["places"], game["bots"].index(name)) for game in games if name in game["bots"]]
        ahead = sum(
            sum((other > places[seat]) + (other == places[seat]) / 2 for other in places) - 0.5
            for places, seat in own
        )
        assert (row["games"], row["score"]) == (36, pytest.approx(ahead / 72))
        assert row["wins"] == sum(places[seat] == 1 and places.count(1) == 1 for places, seat in own)
        assert row["rank"] == 1 + sum(other["score"] > row["score"] for other in league.standings().values())


@pytest.mark.parametrize(
    ("count", "players", "tables"), [(11, 4, None), (11, 4, 20), (60, 4, None), (60, 2, 200), (9, 6, 5)]
)
def test_a_choice_of_tables_seats_everyone_evenly(count, players, tables):
    league = described(count, players, tables=tables)
    chosen = tables_for(league, [], [])
    assert len(set(chosen)) == len(chosen) == scheduler_for(league).table_count
    seated = Counter(name for table in chosen for name in table)
    assert len(seated) == count
    assert len(set(seated.values())) == 1
    met = Counter(pair for table in chosen for pair in combinations(table, 2))
    mean = met.total() / comb(count, 2)
    assert all(abs(met[pair] - mean) < 3 for pair in combinations(league.names, 2))


def test_a_choice_of_tables_keeps_those_played_when_a_bot_joins():
    before = tables_for(described(20, 4, tables=50), [], [])
    after = tables_for(described(21, 4, tables=50), [], before)
    seated = Counter(name for table in after for name in table).values()
    assert set(before) < set(after)
    assert max(seated) - min(seated) <= 1
    assert tables_for(described(21, 4, tables=50), [], after) == after


def test_the_challenger_sits_at_every_table_of_a_gauntlet():
    tables = tables_for(described(5, 3, format="gauntlet", challenger="bot 02"), [], [])
    assert len(tables) == 6
    assert all("bot 02" in table for table in tables)


@pytest.mark.parametrize(("count", "rounds"), [(7, 4), (8, 4), (33, 6)])
def test_swiss_has_no_rematch_and_no_second_bye(count, rounds):
    league, rng = described(count, format="swiss", rounds=rounds), random.Random(1)
    for _ in range(10):
        played, byes = [], []
        for _ in range(rounds):
            tables = tables_for(league, played, [])
            assert len({name for table in tables for name in table}) == count - count % 2
            byes += set(league.names).difference(*tables)
            played.append([Match(table, rng.choice((-1, 0, 1)), 0) for table in tables])
        met = [match.table for stage in played for match in stage]
        assert len(set(met)) == len(met)
        assert len(set(byes)) == len(byes)


def test_swiss_pairs_winners_and_breaks_ties_by_opponents():
    league = described(4, format="swiss")
    a, b, c, d = league.names
    played = [[Match((a, b), 1, 0), Match((c, d), -1, 0)]]
    assert tables_for(league, played, []) == [(a, d), (b, c)]
    played.append([Match((a, d), 0, 0), Match((b, c), 1, 0)])
    results = scheduler_for(league).ranked_by(played)
    assert [tuple(results[name].values()) for name in (a, d, b, c)] == [
        (1.5, 2.5),
        (1.5, 1.5),
        (1, 1.5),
        (0, 2.5),
    ]


def test_a_knockout_gives_byes_to_the_top_seeds_and_breaks_ties_by_points_then_seed():
    league = described(5, format="knockout")
    a, b, c, d, e = league.names
    assert tables_for(league, [], []) == [(d, e)]
    assert [each["stages_passed"] for each in scheduler_for(league).ranked_by([]).values()] == [1, 1, 1, 0, 0]
    played = [[Match((d, e), 0, -3)]]
    assert tables_for(league, played, []) == [(a, e), (b, c)]
    played.append([Match((a, e), -1, 50), Match((b, c), 0, 0)])
    assert tables_for(league, played, []) == [(b, e)]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_tied_knockout_goes_to_the_bot_that_did_not_forfeit(tmp_path, seat):
    # On this seed the same seat wins both seatings, so a crash in the other one leaves the match tied.
    league = League(tmp_path, {"crasher": trouble("crash-in-seat", seat), "steady": trouble()}, deals=1)
    league.keys["format"] = "knockout"
    league.run()
    assert league.standings()["steady"]["ranked_by"] == {"stages_passed": 1}


@pytest.mark.parametrize(
    ("format", "games", "key", "column"),
    [
        ("swiss", 3 * 3 * 40, "match_points", "match points"),
        ("knockout", 6 * 40, "stages_passed", "matches won"),
    ],
)
def test_the_strong_bot_wins_a_format_with_stages(tmp_path, format, games, key, column):
    bots = {f"random {number}": "house:random" for number in range(6)} | {"simple": "house:simple"}
    league = League(tmp_path, bots, game="gin-rummy", format=format, deals=20)
    assert f"{games} games" in league.run("--dry-run").stdout
    assert not league.out.exists()
    shown = league.run().stdout
    assert (league.summary()["games"], league.standings()["simple"]["rank"]) == (games, 1)
    assert league.standings()["simple"]["ranked_by"][key] == 3
    for text in shown, *((league.out / name).read_text() for name in ("summary.md", "report.html")):
        assert column in text.lower()
    assert {game["stage"] for game in league.games()} == {1, 2, 3}
    league.bots["late"] = "house:random"
    for flags in [], ["--dry-run"]:
        assert format in league.run(*flags, code=2).stderr


@pytest.mark.parametrize("bots", [["house:random", "house:random"], ["house:simple", trouble("no-move")]])
def test_one_deal_of_ties_or_losses_has_an_honest_interval(tmp_path, bots):
    cardhall("match", "sipa", *bots, "--deals", 1, "--out", tmp_path / "out")
    for row in League(tmp_path, {}).standings().values():
        assert row["rating_high"] - row["rating_low"] > 100


@pytest.mark.parametrize(
    ("early", "late", "players", "tables"), [(20, 5, 2, 60), (10, 10, 4, 50), (30, 3, 3, 100)]
)
def test_late_entrants_meet_the_same_field_as_the_others(early, late, players, tables):
    league = described(early + late, players, tables=tables)
    before = tables_for(described(early, players, tables=tables), [], [])
    after = tables_for(league, [], before)
    assert set(before) < set(after)
    assert tables_for(league, [], after) == after
    newcomers = {*league.names[early:]}
    for group, others in (newcomers, late - 1), ({*league.names[:early]}, late):
        met = [other for table in after for name, other in permutations(table, 2) if name in group]
        assert sum(other in newcomers for other in met) / len(met) == pytest.approx(
            others / (early + late - 1), abs=0.03
        )


@pytest.mark.parametrize(("tie_break", "bye_is_ahead"), [(None, True), ("played", False)])
def test_a_bye_is_no_edge_when_played_points_break_ties(tie_break, bye_is_ahead):
    league = described(5, format="swiss", tie_break=tie_break)
    a, b, c, d, e = league.names
    # e has a bye and a loss to the leader. c has won a match and lost one.
    played = [[Match((a, b), 1, 0), Match((c, d), 1, 0)], [Match((a, e), 1, 0), Match((b, c), 1, 0)]]
    figures = {name: tuple(each.values()) for name, each in scheduler_for(league).ranked_by(played).items()}
    assert figures[e][0] == figures[c][0]
    assert (figures[e] >= figures[c]) == bye_is_ahead


@pytest.mark.parametrize(
    ("players", "keys"),
    [
        (2, {}),
        (3, {}),
        (3, {"tables": 20}),
        (2, {"format": "gauntlet"}),
        (2, {"format": "swiss", "rounds": 5}),
    ],
)
def test_a_teams_bots_never_share_a_table(players, keys):
    bots = tuple(BotSpec(name=f"{team}{number}", team=team) for team in "abcd" for number in range(3))
    league = Described(game="rummy", players=players, options={}, bots=bots, deals=1, **keys)
    played = []
    for _ in range(scheduler_for(league).stage_count):
        played.append([Match(table, 1, 0) for table in tables_for(league, played, [])])
    tables = [match.table for stage in played for match in stage]
    assert len(tables) == scheduler_for(league).table_count
    assert all(len({name[0] for name in table}) == players for table in tables)


def test_a_teams_best_entry_gives_its_rank(tmp_path):
    bots = {"best": "house:simple", "worst": trouble("no-move"), "solo": "house:random"}
    league = League(
        tmp_path, bots | {name: {"run": bots[name], "team": "reds"} for name in ("best", "worst")}
    )
    league.keys |= {"game": "gin-rummy", "deals": 2, "options": {}}
    league.run()
    ranks = {name: (row["rank"], row["team_rank"]) for name, row in league.standings().items()}
    assert ranks == {"best": (1, 1), "solo": (2, 2), "worst": (3, 1)}
    league.keys["format"] = "knockout"
    assert "team" in league.run("--dry-run", code=2).stderr
