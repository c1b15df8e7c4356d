"""Short, seeded runs of benchmarks/statistics/simulations.py."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.statistics import simulations as sim
from cardhall_tournament.ratings.bradley_terry import fit
from cardhall_tournament.ratings.results import head_to_head
from cardhall_tournament.ratings.sequential import expected_score


def every_night_but(daily, cases):
    """The cases take the same path through the code, and each takes seconds."""
    assert daily in cases
    return [pytest.param(case, marks=[] if case == daily else [pytest.mark.nightly]) for case in cases]


@pytest.mark.parametrize("world", sim.WORLDS, ids=lambda world: world.name)
def test_long_play_arrives_at_the_truth(world):
    elo = np.array([250.0, 50, -100, -200])
    games = sim.play(world, elo, sim.round_robin(4, world.seats), 20_000, np.random.default_rng(0))
    assert fit(*head_to_head(games)) == pytest.approx(sim.true_ratings(world, elo), abs=4)


@pytest.mark.parametrize("name", sim.GATES)
def test_a_simulated_candidate_has_the_lead_it_is_given(name):
    scores = list(islice(sim.GATES[name](20, np.random.default_rng(0)), 50_000))
    assert np.mean(scores) == pytest.approx(expected_score(20), abs=0.004)


@pytest.mark.parametrize(
    "world", every_night_but(sim.SEAT_LUCK, sim.WORLDS[1:]), ids=lambda world: world.name
)
def test_the_intervals_cover_the_truth(world):
    assert 0.93 <= sim.coverage(world, bots=6, deals=25, leagues=160) <= 0.97


@pytest.mark.nightly
def test_a_bootstrap_by_game_would_miss_the_band_on_both_sides():
    assert sim.coverage(sim.BOT_LUCK, bots=6, deals=25, leagues=40, method=sim.by_game) < 0.93
    assert sim.coverage(sim.SEAT_LUCK, bots=6, deals=25, leagues=40, method=sim.by_game) > 0.97


# The two cases left out take the most deals, and only the long run has time for them.
SHORT_GATES = [name for name in sim.GATES if name not in (sim.INDEPENDENT.name, sim.BOT_LUCK.name)]


@pytest.mark.parametrize("name", every_night_but(sim.RARE.name, SHORT_GATES))
def test_the_gate_is_seldom_wrong(name):
    wrong_yes, wrong_no, _ = sim.gate_errors(sim.GATES[name], gates=1500)
    assert max(wrong_yes, wrong_no) <= 0.07


def test_no_worse_is_seldom_wrong_about_a_change_to_few_deals():
    wrong_yes, wrong_no, _ = sim.gate_errors(sim.GATES[sim.RARE.name], gates=1500, elo0=-20, elo1=0)
    assert max(wrong_yes, wrong_no) <= 0.07


@pytest.mark.nightly
def test_a_gate_that_counted_each_seating_would_be_wrong_too_often():
    def by_game(lead, rng):
        for score in sim.GATES[sim.RARE.name](lead, rng):
            yield from (score, score)

    assert max(sim.gate_errors(by_game, gates=300)[:2]) > 0.07
