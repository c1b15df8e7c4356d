import tracemalloc

import choix
import numpy as np
import pytest

from benchmarks.statistics.simulations import FOUR, INDEPENDENT, SEAT_LUCK, play, round_robin
from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_SPREAD, fit
from cardhall_tournament.ratings.intervals import rate
from cardhall_tournament.ratings.results import Games, head_to_head

pytestmark = pytest.mark.quick

WIN, TIE, LOSS = (1, 2), (1, 1), (2, 1)


def match(results, bot_count=2):
    """Bot 0 against bot 1, with each result standing for both seatings of a deal."""
    places = np.array([seating for result in results for seating in (result, result[::-1])], dtype=int)
    bots = np.tile([[0, 1], [1, 0]], (len(results), 1))
    deal = np.arange(len(results)).repeat(2) + 1
    return Games(bot_count, bots, places.reshape(-1, 2), np.zeros_like(deal), deal)


def league(world, bots, deals, tables=None, spread=150):
    rng = np.random.default_rng(3)
    tables = round_robin(bots, world.seats) if tables is None else tables
    return play(world, rng.normal(0, spread, bots), tables, deals, rng)


def pick(games, rows):
    return Games(games.bot_count, games.bots[rows], games.places[rows], games.table[rows], games.deal[rows])


def sound(games):
    ratings = rate(games)
    assert np.isfinite([ratings.low, ratings.rating, ratings.high]).all()
    assert (ratings.low <= ratings.rating).all() and (ratings.rating <= ratings.high).all()
    assert (ratings.low < ratings.high).all()
    assert ratings.rating.sum() == pytest.approx(0, abs=1e-6)
    return ratings


def one_game(bots, places):
    return Games(3, np.array([bots]), np.array([places]), np.array([0]), np.array([1]))


def test_head_to_head_goes_by_bot_and_counts_a_tie_as_half():
    points, meetings = head_to_head(one_game([2, 0, 1], [1, 2, 2]))
    assert points.tolist() == [[0, 0.5, 0], [0.5, 0, 0], [1, 1, 0]]
    assert meetings.tolist() == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]


def test_a_bot_in_several_seats_does_not_meet_itself():
    points, _ = head_to_head(one_game([0, 1, 1], [2, 1, 3]))
    assert points.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("bots, places", [([0, 3], [1, 2]), ([0, -1], [1, 2]), ([0, 1], [1, 2, 3])])
def test_games_that_make_no_sense_are_refused(bots, places):
    with pytest.raises(ValueError, match="bot"):
        one_game(bots, places)


@pytest.mark.parametrize("world, spread", [(INDEPENDENT, 150), (INDEPENDENT, 1500), (FOUR, 300)])
def test_the_fit_agrees_with_choix(world, spread):
    points, meetings = head_to_head(league(world, 6, 4, spread=spread))
    wins = [pair for pair in np.ndindex(6, 6) for _ in range(int(points[pair]))]
    theirs = choix.opt_pairwise(6, wins, alpha=PRIOR_SPREAD**-2 / 2, tol=1e-9)
    assert fit(points, meetings) == pytest.approx(ELO * theirs, abs=0.1)


def test_odds_of_ten_to_one_are_400_elo():
    points = np.array([[0, 1e7], [1e6, 0]])
    assert fit(points, points + points.T) == pytest.approx([200, -200], abs=0.01)


def test_two_bots_get_the_textbook_interval():
    ratings = sound(match([WIN] * 3000 + [LOSS] * 2000))
    margin = 1.96 * ELO * np.sqrt(1 / 3000 + 1 / 2000) / 2
    assert ratings.rating[0] == pytest.approx(200 * np.log10(1.5), abs=0.1)
    assert ratings.high[0] - ratings.rating[0] == pytest.approx(margin, rel=0.15)
    assert ratings.rating[0] - ratings.low[0] == pytest.approx(margin, rel=0.15)


def test_the_intervals_agree_with_picking_deals_with_replacement():
    """With enough deals and bots that the deals are bundled, and tallied in several passes."""
    games, rng = league(SEAT_LUCK, 60, 4), np.random.default_rng(4)
    seatings = np.arange(len(games.deal)).reshape(-1, 2)
    draws = [fit(*head_to_head(pick(games, rng.choice(seatings, len(seatings)).ravel()))) for _ in range(200)]
    ratings = sound(games)
    assert (ratings.high - ratings.low).mean() == pytest.approx(3.92 * np.std(draws, axis=0).mean(), rel=0.05)


@pytest.mark.parametrize("deals", [5, 300])
def test_the_order_of_the_games_does_not_matter(deals):
    games = league(FOUR, 5, deals)
    first, second = rate(games), rate(pick(games, np.random.default_rng(0).permutation(len(games.deal))))
    assert np.array_equal([first.low, first.rating, first.high], [second.low, second.rating, second.high])


@pytest.mark.parametrize("result", [WIN, TIE, LOSS])
@pytest.mark.parametrize("deals, apart", [(1, False), (2, False), (6, True), (100, True), (50_000, True)])
def test_the_same_result_every_time(result, deals, apart):
    ratings = sound(match([result] * deals))
    assert ratings.apart(0, 1) is ratings.apart(1, 0) is (apart and result != TIE)
    assert np.sign(ratings.rating[0]) == result[1] - result[0]
    assert not ratings.apart(0, 0)


def test_ties_narrow_the_interval_only_as_they_mount_up():
    one, ten, thousand = (sound(match([TIE] * deals)).high[0] for deals in (1, 10, 1000))
    assert one > 100 > ten > 20 and thousand < 1


@pytest.mark.parametrize("bot_count", [1, 3])
@pytest.mark.parametrize("shape", [(0,), (0, 0), (0, 2)])
def test_no_games_say_nothing(bot_count, shape):
    seats, rows = np.zeros(shape, dtype=int), np.zeros(0, dtype=int)
    ratings = sound(Games(bot_count, seats, seats, rows, rows))
    assert not ratings.rating.any() and (ratings.high > 1000).all() and (ratings.low < -1000).all()


def test_a_bot_without_games_keeps_its_doubt_to_itself():
    ratings = sound(match([WIN, WIN, LOSS] * 100, bot_count=3))
    assert ratings.high[0] - ratings.low[0] < 50 and ratings.high[2] - ratings.low[2] > 2000
    assert ratings.apart(0, 1) and not ratings.apart(0, 2)


@pytest.mark.parametrize("deals", [1, 200])
def test_bots_that_no_games_link_cannot_be_told_apart(deals):
    ratings = sound(league(INDEPENDENT, 60, deals, np.arange(60).reshape(30, 2), spread=50))
    assert (ratings.high - ratings.low > 1000).all()
    assert not any(ratings.apart(0, other) for other in range(2, 60))


def test_tables_may_have_different_numbers_of_deals():
    games = league(INDEPENDENT, 3, 400)
    ratings = sound(pick(games, (games.table == 0) | (games.deal == 1)))
    width = ratings.high - ratings.low
    assert width[2] > 1.5 * width[:2].max()


def test_a_long_ladder_of_clean_sweeps_keeps_its_order():
    points = 1e9 * np.eye(130, k=1)  # the ends are further apart than `exp` can reach
    assert (np.diff(fit(points, points + points.T)) < 0).all()


def test_narrow_integers_give_the_same_answer():
    games = league(INDEPENDENT, 12, 100)
    small = Games(12, *(a.astype(np.int8) for a in (games.bots, games.places, games.table, games.deal)))
    assert np.array_equal(rate(small).low, rate(games).low)


def test_a_long_match_needs_little_memory():
    games = league(SEAT_LUCK, 2, 50_000)
    tracemalloc.start()
    rate(games)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
