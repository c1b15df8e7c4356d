import pytest
from cardhall_hearts.game import GAME

import cardhall
from cardhall.testing import check_game


def dealt(*hands, **options):
    deal = {"hands": [{"cards": hand.split()} for hand in hands]}
    return cardhall.start("hearts", options={"passing": False, **options}, seed="test", deals=[deal])


def whole(suit):
    return " ".join(rank + suit for rank in "23456789TJQKA")


def test_the_laws_hold():
    check_game(GAME)


def test_the_first_trick_takes_no_points():
    state = dealt(whole("C"), "QS 2H " + whole("D")[6:])
    with pytest.raises(cardhall.IllegalMove) as refusal:
        cardhall.apply(state, 1, "play QS")
    assert refusal.value.rule == "no-points-on-first-trick"


def test_cards_are_passed_to_the_left():
    state = dealt(*map(whole, "CDHS"), passing=True)
    for rank in "AKQ":
        for seat, suit in enumerate("CDHS"):
            state = cardhall.apply(state, seat, f"pass {rank}{suit}")
    assert cardhall.view(state, 1).hand[:3] == ("AC", "QC", "KC")


def test_shooting_the_moon_costs_the_others_26_and_may_end_the_game():
    state = dealt(*map(whole, "CDHS"), target=26)
    while not state.last_round:
        [seat] = state.acting_seats
        state = cardhall.apply(state, seat, cardhall.legal(state, seat)[0])
    assert (state.outcome.scores, state.outcome.places) == ((0, -26, -26, -26), (1, 2, 2, 2))
