"""What the experts think of other bots' moves."""

from math import isfinite
from random import Random

import pytest

import cardhall
from cardhall_bots.house import assess, choose
from tests.house.games import TABLES, position
from tests.house.test_every_game import odd_options

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_any_legal_move_has_a_cost_wherever_careless_play_leads(game, players):
    rng = Random(f"{game}/{players}")
    for number in range(3):
        state = cardhall.start(game, players=players, options=odd_options(game, rng), seed=f"odd-{number}")
        while not state.outcome and state.step < 60:
            seat = rng.choice(state.acting_seats)
            observation = cardhall.observe(state, seat)
            move = rng.choice(observation.legal)
            if len(observation.legal) == 1:
                state = cardhall.apply(state, seat, move)
                continue
            _, better, cost = assess(observation, move)
            assert isfinite(cost) and abs(cost) < 500
            assert assess(observation, better[0]).cost == 0
            # SIPA's expert searches longer for an opinion than for a move.
            assert game == "sipa" or better[0] == choose("expert", observation, 0)
            state = cardhall.apply(state, seat, rng.choice([move, better[0]]))


def gin(hand, drawn, **options):
    return position("gin-rummy", [hand, ""], f"KC {drawn}", ["draw"], upcard_offer=False, **options)


def test_passing_up_gin_costs_more_with_a_higher_bonus():
    hand = "AS 2S 3S 4S 7H 7D 7C 9D TD QH"
    usual, high = (assess(gin(hand, "JD", gin_bonus=bonus), "discard QH") for bonus in (25, 200))
    assert usual[:2] == ("knock", ("knock QH",)) and 0 < usual.cost < high.cost - 100


def test_gin_in_place_of_big_gin_costs_the_difference_of_the_bonuses():
    opinion = assess(gin("AS 2S 3S 4S 7H 7D 7C 9D TD QD", "JD"), "knock QD")
    assert opinion.better == ("big-gin",) and opinion.cost == pytest.approx(31 - 25, abs=2)


def test_a_knock_is_charged_for_the_melds_that_it_fails_to_name():
    seen = gin("AS 2S 3S 7H 7D 7C 9D TD AH QH", "JD")
    whole, short = (f"knock QH 7C,7D,7H 9D,TD,JD{more}" for more in (" AS,2S,3S", ""))
    assert assess(seen, short).cost - assess(seen, whole).cost == pytest.approx(6)


def test_a_discard_is_blamed_on_the_choice_that_cost_more():
    moves = ["draw", "meld 2H,3H,4H,5H,6H", "discard KD", "draw"]
    hands = ["2H 3H 4H 5H 6H 2C KD", "JS QS KS 9H 4D 2D QH", ""]
    seen = position("rummy-500", hands, "8C 3C 7S", moves)
    own = assess(seen, "meld JS,QS,KS").better
    kept_meld, broke_meld = assess(seen, own[-1]), assess(seen, "discard QS")
    assert (kept_meld.kind, broke_meld.kind) == ("meld", "discard")
    assert kept_meld.cost > 0 and broke_meld.cost > 0


@pytest.mark.parametrize("others", [2, 3])
def test_failing_to_go_out_is_dear_but_the_order_of_plays_is_free(others):
    seen = position("rummy", ["4S 5S 6S 9H 9D 9C QH", *[""] * others], "KC 7S", ["draw"])
    kind, better, cost = assess(seen, "discard QH")
    assert (kind, better[-1]) == ("meld", "discard QH") and 10 < cost < 150
    assert assess(seen, "meld 9C,9D,9H").cost == assess(seen, "meld 4S,5S,6S").cost == 0


def test_any_card_will_do_for_a_hand_that_is_ready_to_go_out():
    moves = ["draw", "discard QH", "draw", "discard 2C", "draw", "discard 2D"]
    seen = position("rummy", ["4S 5S 6S 9H 9D 9C QH", "2C", "2D"], "KC 7S", moves)
    assert assess(seen, "draw").cost == assess(seen, "take").cost == 0
