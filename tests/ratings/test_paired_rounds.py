from functools import cache

import pytest

from benchmarks.statistics import toy_game
from cardhall_tournament.ratings.gain import gain_of
from cardhall_tournament.ratings.paired_rounds import PairedRounds, Round, WinChances

pytestmark = pytest.mark.quick


def seatings(before, *points, number=1, forfeits=()):
    """One round. The candidate sits in seat 0 for the first `points`, in seat 1 for the next, and so on."""
    forfeits = dict(forfeits)
    return [
        Round(number, 0, before, each, 1, seat, frozenset(forfeits.get(seat, ())))
        for seat, each in enumerate(points)
    ]


@pytest.mark.parametrize("dealer", [0, 1])
@pytest.mark.parametrize("scores", [(0, 0), (3, 1), (2, 4), (4, 4)])
def test_win_chances_are_those_of_exact_sums_where_the_dealer_has_an_edge(scores, dealer):
    # The dealer wins three rounds in four, and the winner deals next.
    rounds = [Round(1, 1, (0, 0), (0, 1), 1, 0)] * 3 + [Round(1, 0, (0, 0), (0, 1), 1, 0)]

    @cache
    def exact(own, other, deals):
        wins = 0.75 if deals else 0.25
        if 5 in (own, other):
            return own == 5
        return wins * exact(own + 1, other, True) + (1 - wins) * exact(own, other + 1, False)

    chances = WinChances(rounds, 5, 200).after(Round(1, 0, scores, (0, 0), dealer, 0))
    assert chances[1] == pytest.approx(exact(*scores, dealer == 0), abs=0.035)


def test_a_game_ends_as_it_stands_after_its_last_round_and_goes_on_after_a_tie():
    chances = WinChances([Round(1, 0, (0, 0, 0), (9, 0, 0), 1, 0)], target=10, max_rounds=3)
    assert chances.after(Round(3, 0, (2, 1, 2), (0, 0, 0), 1, 0)).tolist() == [0.5, 1, 0.5]
    assert chances.after(Round(1, 0, (10, 10, 0), (0, 0, 0), 1, 0)).tolist() == [0.5, 0, 1]


def test_a_round_that_goes_alike_adds_nothing_and_one_that_decides_the_game_adds_a_half():
    paired = PairedRounds(5, 200)
    alike = seatings((0, 0), (4, 4), (4, 4))
    assert paired.score([alike]) == 0.5
    assert paired.score([alike, seatings((4, 4), (1, 0), (0, 1), number=2)]) == 1
    assert paired.score([alike, seatings((4, 4), (0, 1), (1, 0), number=2)]) == 0


def test_a_score_is_never_clipped():
    paired = PairedRounds(5, 200)
    deal = [seatings((4, 4), (1, 0), (0, 1), number=number) for number in (1, 2)]
    assert paired.score(deal) == 1.5


@pytest.mark.parametrize(
    ("forfeits", "score"),
    [({0: {0}, 1: {1}, 2: {2}}, 0), ({0: {1}}, 5 / 6 - 1 / 3), ({0: {0, 1}}, 1 / 4), ({1: {0}}, 2 / 3)],
)
def test_a_forfeit_is_a_last_place(forfeits, score):
    deal = [seatings((0, 0, 0), *[(9, 5, 1)] * 3, forfeits=forfeits)]
    assert PairedRounds(5, 200).score(deal) == pytest.approx(score)


@pytest.mark.nightly
def test_the_estimate_is_near_the_truth_and_the_gate_seldom_errs():
    change = toy_game.CHANGES[0]
    assert toy_game.measured_lead(change, 60, 4000) == pytest.approx(60, abs=10)
    assert toy_game.wrong_verdicts(toy_game.CHANGES[1], 0, 60) <= 0.07


def test_a_gain_has_an_interval_even_after_ties_or_sweeps():
    assert gain_of(100, 0.64, 4).elo == pytest.approx(100, abs=0.1)
    assert gain_of(61, 0.5, 0) == pytest.approx((0, -15.8, 15.8), abs=0.1)
    for gain in gain_of(10, 1.2, 0.3), gain_of(10, 0, 0), gain_of(0, 0.5, 0):
        assert -1200 < gain.low <= gain.elo <= gain.high < 1200
