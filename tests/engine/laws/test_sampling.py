"""What samples keep to, and how they vary. That they pass for the real state is among the laws."""

from collections import Counter
from random import Random

import pytest

import cardhall
from cardhall.engine.cards import names
from cardhall.engine.games import GAMES
from cardhall.testing.hidden import hidden_cards
from tests.engine.playing import TABLES, after, dealt, steps

pytestmark = pytest.mark.quick


def hands_of(seat, state, count=100, viewer=0):
    samples = cardhall.sample(cardhall.observe(state, viewer), count, seed="samples")
    return [set(names(sample.table.hands[seat])) for sample in samples]


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_repeats_the_samples_and_each_has_a_new_seed(game):
    observation = cardhall.observe(cardhall.start(game, seed="real"), 0)
    samples = cardhall.sample(observation, 20, seed="a")
    assert samples == cardhall.sample(observation, 20, seed="a")
    samples += cardhall.sample(observation, 20, seed="b") + cardhall.sample(observation, 20)
    assert len({sample.seed for sample in samples} - {"real", "a", "b"}) == 60
    assert len({sample.table for sample in samples}) == 60


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_at_the_deal_each_unseen_card_is_as_likely_as_any_other(game, players):
    state, count = cardhall.start(game, players=players, seed="even"), 400
    unseen = {each.card for each in hidden_cards(state) if each.place != 0}
    hands = hands_of(1, state, count)
    held = Counter(card for hand in hands for card in hand)
    assert set(held) == unseen
    chance = len(hands[0]) / len(unseen)
    spread = (count * chance * (1 - chance)) ** 0.5
    assert all(abs(times - count * chance) < 4.5 * spread for times in held.values())


@pytest.mark.parametrize("game", ["gin-rummy", "rummy", "rummy-500"])
def test_a_card_taken_from_the_pile_stays_in_that_hand(game):
    state = after(dealt(game, "2C", rest="KH"), "take", "discard 2C")
    assert set.intersection(*hands_of(0, state, viewer=1)) == {"KH"}


def test_a_seat_that_has_dug_holds_what_it_needs_for_the_meld():
    state = dealt("rummy-500", "", "9C 9D", rest="9S 2D")
    for hand in hands_of(1, after(state, "draw", "discard 2D", "dig 9S"), viewer=None):
        pairs = ["9C 9D", "9C 9H", "9D 9H", "7S 8S", "8S TS", "TS JS"]
        assert hand >= {"9S", "2D"} and any(hand >= set(pair.split()) for pair in pairs)


def test_a_reshuffled_stock_holds_only_cards_of_the_old_pile():
    state = cardhall.start("rummy", seed="again")
    before, state = next(
        (old, new) for old, _, _, new in steps(state, Random(0), 0) if new.table.reshuffles_used
    )
    samples = cardhall.sample(cardhall.observe(state, 0), 20)
    assert {frozenset(sample.table.stock) for sample in samples} == {frozenset(before.table.discards)}
    assert len({sample.table.stock for sample in samples}) == 20


@pytest.mark.parametrize(("game", "players"), [table for table in TABLES if "rummy" not in table[0]])
def test_no_seat_is_given_a_suit_that_it_failed_to_follow(game, players):
    state = cardhall.start(game, players=players, options={"max_rounds": 4}, seed="void")
    lacks, checked = set(), 0
    for before, seat, move, after_it in steps(state, Random(0)):
        lead = getattr(cardhall.view(before, None), game).lead
        if lead and move[-1] != lead[1]:
            lacks.add((seat, lead[1]))
        if after_it.round > before.round:
            lacks.clear()
        if not after_it.held_moves:
            for sample in cardhall.sample(cardhall.observe(after_it, 0), 5, seed=move):
                assert not [
                    card
                    for seat, suit in lacks
                    for card in names(sample.table.hands[seat])
                    if card[1] == suit
                ]
                checked += bool(lacks)
    assert checked > 50


def test_a_held_move_is_kept_for_the_viewer_and_drawn_anew_for_others():
    state = after(cardhall.start("syncd", seed="held"), "bid 3", "bid 4")
    samples = cardhall.sample(cardhall.observe(state, 0), 200, seed="bids")
    assert {sample.held_moves[0].move for sample in samples} == {"bid 3"}
    assert {sample.held_moves[1].move for sample in samples} == {f"bid {bid}" for bid in range(14)}


def test_a_sample_brings_no_prepared_deals():
    state = cardhall.start("sipa", deals=[{}, {"hands": [{"cards": ["7H"]}]}])
    assert state.deals and not cardhall.sample(cardhall.observe(state, 0))[0].deals
