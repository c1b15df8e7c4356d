"""The ladder's ratings and its choice of tables."""

import numpy as np
import pytest

from benchmarks.statistics.pairing import coverage, games_to_reach, worst_error_after_a_lucky_start
from cardhall_tournament.ratings.bradley_terry import Pairs, fit
from cardhall_tournament.ratings.ladder import rate_ladder
from cardhall_tournament.scheduling.ladder import Contender, Ladder
from tests.support import nightly

pytestmark = pytest.mark.quick


def test_it_is_the_leagues_own_fit_and_leaving_out_former_players_never_narrows_an_interval():
    rng = np.random.default_rng(0)
    first, second = np.triu_indices(12, 1)
    games = rng.integers(1, 50, len(first)).astype(float)
    pairs = Pairs(first, second, rng.binomial(games.astype(int), 0.3).astype(float), games)
    points = np.zeros((12, 12))
    points[first, second], points[second, first] = pairs.points, games - pairs.points
    everybody, some = (
        rate_ladder(pairs, np.zeros(12), present, 2) for present in (np.arange(12), np.arange(6))
    )
    dense = fit(points, points + points.T)
    assert everybody.rating == pytest.approx(dense - dense[0], abs=0.01)
    assert (everybody.errors[1:6] <= some.errors[1:]).all()
    assert (some.errors[1:] < 1.2 * everybody.errors[1:6]).all()


@pytest.mark.nightly
@pytest.mark.parametrize("seats", [pytest.param(2, marks=pytest.mark.nightly), 4])
def test_the_intervals_hold_the_true_ratings(seats):
    assert 0.88 < coverage(seats, 12, 600, 25) < 0.99


def test_the_ladder_orders_a_hundred_bots_in_half_the_games_of_random_pairing():
    at_random, ladder = (games_to_reach(0.025, 600, each, repeats=1) for each in (True, False))
    assert ladder <= at_random / 2


def test_a_new_version_comes_first_and_never_sits_with_its_team():
    old = [Contender(id, f"team {id % 3}", False, 10.0 * id, 500, 100, 500) for id in range(6)]
    ladder = Ladder([*old, Contender(6, "team 0", False, 0, 0, 0, 0)], 3, np.random.default_rng(0))
    for _ in range(20):
        table = ladder.next_table()
        assert (table[0], sorted(id % 3 for id in table)) == (6, [0, 1, 2])
    assert Ladder(old, 4, np.random.default_rng(0)).next_table() is None


@pytest.mark.parametrize("far_off", [-1500, 1200])
def test_a_bot_far_from_all_others_neither_takes_every_table_nor_is_forgotten(far_off):
    bots = [
        Contender(id, str(id), id == 0, rating, 500, 5 if rating == far_off else 80, 50)
        for id, rating in enumerate([0, -300, -280, -100, 20, far_off])
    ]
    ladder, seated = Ladder(bots, 2, np.random.default_rng(0)), 0
    for _ in range(500):
        ladder.count_in(table := ladder.next_table(), 4)
        seated += 5 in table
    assert 0 < seated < 150


@pytest.mark.parametrize(("longest_block", "ladders"), [(4, 3), nightly(200, 20)])
def test_a_lucky_start_leaves_no_bot_far_off(longest_block, ladders):
    assert max(worst_error_after_a_lucky_start(seed, longest_block) for seed in range(ladders)) < 100


def test_a_pair_that_has_drifted_off_together_meets_the_anchor_next():
    anchor, neighbour = Contender(0, "0", True, 0, 900, 200, 0), Contender(1, "1", False, 10, 896, 200, 896)
    pair = [Contender(id, str(id), id == 3, 350, 1650, 400, 4 * (id == 2)) for id in (2, 3)]
    ladder, tables = Ladder([anchor, neighbour, *pair], 2, np.random.default_rng(0)), []
    for _ in range(2):
        ladder.count_in(table := ladder.next_table(), 500)
        tables.append(sorted(table))
    assert sorted(tables) == [[0, 2], [0, 3]]


def test_a_resting_bot_sits_at_no_table():
    bots = [Contender(id, str(id), id == 0, 0, 500 * (id != 1), 100 * (id != 1), 500) for id in range(4)]
    ladder = Ladder(bots, 2, np.random.default_rng(0))
    assert 1 in ladder.next_table()
    assert not any(1 in ladder.next_table(resting={1}) for _ in range(20))


def test_in_a_small_field_the_anchor_leaves_most_tables_to_the_others():
    bots = [Contender(id, str(id), id < 3, 0, 0, 0, 0) for id in range(5)]
    ladder, tables = Ladder(bots, 2, np.random.default_rng(0)), []
    for _ in range(300):
        ladder.count_in(table := ladder.next_table(), 4)
        tables.append(sorted(table))
    assert 75 < sum(0 in table for table in tables) < 150
    assert [3, 4] in tables
