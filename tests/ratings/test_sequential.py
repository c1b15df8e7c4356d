import math
import subprocess
import sys
from itertools import cycle

import numpy as np
import pytest

from cardhall_tournament.ratings.sequential import LEAST_DEALS, SequentialTest

pytestmark = pytest.mark.quick


def decide(scores, **settings):
    test = SequentialTest(**settings)
    for _, score in zip(range(10_000), cycle(scores)):
        test.add(score)
    return test


def test_it_starts_undecided_between_walds_bounds():
    test = SequentialTest(alpha=0.01, beta=0.1)
    assert (test.deals, test.llr, test.score, test.verdict) == (0, 0, 0.5, None)
    assert (test.lower, test.upper) == pytest.approx((math.log(0.1 / 0.99), math.log(0.9 / 0.01)))


@pytest.mark.parametrize("elo0, elo1, verdict", [(0, 20, False), (-20, 0, True)])
def test_identical_bots_get_a_quick_answer(elo0, elo1, verdict):
    test = decide([0.5], elo0=elo0, elo1=elo1)
    assert (test.verdict, test.deals) == (verdict, 61)


@pytest.mark.parametrize("score", [0, 1])
def test_a_rout_ends_quickly_but_not_before_the_least_deals(score):
    assert decide([score]).deals <= 12
    test = decide([score], elo1=400)
    assert test.verdict is bool(score) and test.deals == LEAST_DEALS


def test_a_verdict_and_its_figures_stay():
    test = decide([1])
    figures = dict(vars(test))
    for _ in range(1000):
        test.add(0)
    assert test.verdict is True and vars(test) == figures


def test_wins_and_losses_alone_give_the_binomial_ratio():
    test = SequentialTest(alpha=1e-9, beta=1e-9)
    for score in [1, 0] * 2000:
        test.add(score)
    chance = 1 / (1 + 10 ** (-20 / 400))
    assert (test.deals, test.score) == (4000, pytest.approx(0.5))
    assert test.llr == pytest.approx(2000 * math.log(4 * chance * (1 - chance)), rel=0.01)


def test_the_ratio_does_not_depend_on_the_order_of_the_deals():
    scores = [0.45] * 45 + [1] * 3
    ratios = []
    for seed in range(3):
        test = SequentialTest(alpha=1e-9, beta=1e-9)
        for score in np.random.default_rng(seed).permutation(scores):
            test.add(score)
        ratios.append(test.llr)
    assert ratios == pytest.approx([ratios[0]] * 3) and ratios[0] < 0


@pytest.mark.parametrize(
    "settings",
    [
        {"elo0": 20},
        {"elo0": 30},
        {"elo1": math.inf},
        {"elo0": math.nan},
        {"elo0": 1e6, "elo1": 1e300},
        {"alpha": 0},
        {"beta": -0.1},
        {"beta": math.nan},
        {"alpha": 0.5, "beta": 0.5},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match="|".join(settings)):
        SequentialTest(**settings)


@pytest.mark.parametrize("score", [math.inf, math.nan])
def test_a_bad_score_is_refused_and_not_counted(score):
    test = SequentialTest()
    with pytest.raises(ValueError, match="score"):
        test.add(score)
    assert test.deals == 0


def test_it_does_not_import_numpy():
    code = "import sys, cardhall_tournament.ratings.sequential; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
