"""Python refuses to print a number of more than 4,300 digits, so no message may try."""

import pytest

import cardhall
from cardhall.engine.errors import GameError, quote

pytestmark = pytest.mark.quick

HUGE = 16**4000
STATE = cardhall.start("sipa", seed="huge")


def test_anything_can_be_quoted():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    assert all(len(quote(value)) <= 61 for value in (HUGE, -HUGE, [HUGE], {"a": (HUGE,)}, nested))


@pytest.mark.parametrize(
    "call",
    [
        lambda: cardhall.start("sipa", players=HUGE),
        lambda: cardhall.start("sipa", options={"target": HUGE}),
        lambda: cardhall.start("sipa", options={HUGE: 1}),
        lambda: cardhall.start("sipa", start=cardhall.Start(round=HUGE)),
        lambda: cardhall.start("sipa", start=cardhall.Start(dealer=HUGE)),
        lambda: cardhall.start("sipa", start=cardhall.Start(scores=(HUGE, 0))),
        lambda: cardhall.start("sipa", start=cardhall.Start(rounds_won=(HUGE, 0))),
        lambda: cardhall.start("sipa", deals=[{"hands": [[HUGE], []]}]),
        lambda: cardhall.observe(STATE, HUGE),
        lambda: cardhall.apply(STATE, HUGE, "play AS"),
        lambda: cardhall.apply(cardhall.start("syncd"), 0, "bid " + "9" * 5000),
        lambda: cardhall.arrange("rummy", [HUGE]),
    ],
)
def test_a_huge_number_is_refused_like_any_other_mistake(call):
    with pytest.raises(GameError):
        call()
