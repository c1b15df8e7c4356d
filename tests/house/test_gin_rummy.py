"""Gin Rummy's house bots, on the real engine."""

from random import Random

import numpy as np
import pytest

import cardhall
from cardhall.engine.cards import BIT, PACK, card_set
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import melds_in, points
from cardhall_bots.house import choose
from cardhall_bots.house.experts.gin_rummy import expert
from cardhall_bots.house.experts.gin_rummy.hands import loose_cards, outs, same_rank
from cardhall_bots.house.experts.gin_rummy.reading import READER, Reading
from cardhall_bots.house.experts.network import stored

pytestmark = pytest.mark.quick

NINE_MELDED = "AC 2C 3C 7D 7H 7S JS QS KS"
SCATTERED = "AC 2C 3C 7D 7H 4S 9S JH QD KC"


def dealt(hand, upcard, stock="", **options):
    """A game in which seat 0 has this hand and is about to take or draw."""
    named = [*hand.split(), upcard, *stock.split()]
    others = [card for card in PACK if card not in named]
    deal = {"hands": [{"cards": hand.split()}, {"cards": others[::4][:10]}], "rest": [upcard, *stock.split()]}
    return cardhall.start("gin-rummy", seed="1", deals=[deal], options={"upcard_offer": False, **options})


def moves(level, state):
    """All that the bot may play here, whatever its seed."""
    seen = cardhall.observe(state, state.acting_seats[0])
    return {choose(level, seen, seed) for seed in range(30)}


def play(levels, seed, **options):
    state = cardhall.start("gin-rummy", seed=seed, options=options)
    while not state.outcome:
        seat = state.acting_seats[0]
        seen = cardhall.observe(state, seat)
        move = choose(levels[seat], seen, seat)
        assert move in seen.legal
        state = cardhall.apply(state, seat, move)
    return state


@pytest.mark.parametrize(("upcard", "move"), [("7S", "take"), ("4C", "take"), ("AH", "draw"), ("8S", "draw")])
def test_simple_takes_only_what_joins_a_meld(upcard, move):
    assert moves("simple", dealt(SCATTERED, upcard)) == {move}


def test_simple_leaves_the_least_deadwood_with_ties_at_random():
    state = cardhall.apply(dealt(SCATTERED, "7S"), 0, "take")
    assert moves("simple", state) == {"discard JH", "discard QD", "discard KC"}


def test_simple_knocks_as_soon_as_it_may():
    state = cardhall.apply(dealt(f"{NINE_MELDED} TD", "5H", "QH"), 0, "draw")
    assert moves("simple", state) == {"knock TD", "knock QH"}


def test_only_the_expert_calls_big_gin_and_only_when_it_pays():
    hand = f"{NINE_MELDED} 4C"
    state = cardhall.apply(dealt(hand, "5H", "7C"), 0, "draw")
    assert {move.split()[0] for move in moves("simple", state)} == {"knock"}
    assert moves("expert", state) == {"big-gin"}
    state = cardhall.apply(dealt(hand, "5H", "7C", big_gin_bonus=0), 0, "draw")
    assert cardhall.apply(state, 0, *moves("expert", state)).last_round.reason == "gin"


def test_the_expert_takes_the_card_that_makes_gin():
    assert moves("expert", dealt(f"{NINE_MELDED} 9H", "TS")) == {"take"}


def test_the_expert_reads_what_the_opponent_took():
    state = cardhall.apply(dealt("AC 2C 3C 7D 7H 4S 9S 9H QD 5H", "AS", "JH"), 0, "draw")
    state = cardhall.apply(state, 0, "discard QD")
    wanted = {}
    for opening in "take", "draw":
        later = cardhall.apply(state, 1, opening)
        later = cardhall.apply(later, 1, cardhall.legal(later, 1)[0])
        guesses = Reading([cardhall.view(later, 0)]).guesses(stored(READER))
        wanted[opening] = guesses.held[0, PACK.index("QS")]
    assert wanted["take"] > 2 * wanted["draw"]


def test_loose_cards_and_outs_agree_with_the_engine():
    rng = Random(1)
    # Five ranks, so that runs and sets overlap.
    near = [[card for at, card in enumerate(PACK) if 0 <= at % 13 - low < 5] for low in range(9)]
    hands = [card_set(rng.sample(rng.choice(near), rng.choice([10, 11, 12]))) for _ in range(1500)]
    assert [points(loose) for loose in loose_cards(np.array(hands)).tolist()] == list(map(deadwood, hands))
    for _ in range(100):
        hand = card_set(rng.sample(PACK, 10))
        joining = [bit for bit in BIT.values() if any(meld & bit for meld in melds_in(hand | bit))]
        assert outs(hand) == sum(joining) & ~hand
        others = [
            sum(BIT[each] & hand > 0 for each in PACK if each[0] == card[0] and each != card) for card in PACK
        ]
        at_least = [
            sum(BIT[card] for card, count in zip(PACK, others) if count >= least) for least in (1, 2, 3)
        ]
        assert np.concatenate(same_rank(np.array([hand]))).tolist() == at_least


@pytest.mark.parametrize(
    "options",
    [
        {"oklahoma": True},
        {"knock_limit": 0, "big_gin": False},
        {"max_turns": 1},
        {"max_turns": 9, "upcard_offer": False},
        {"gin_bonus": 1000, "big_gin_bonus": 0, "undercut_bonus": 0, "target": 5000},
        {"target": 1},
    ],
    ids=str,
)
def test_every_move_is_legal_under_odd_options(options):
    for levels in ("expert", "random"), ("simple", "expert"), ("expert", "expert"):
        assert play(levels, "odd", max_rounds=2, **options).outcome


def test_the_expert_has_a_move_wherever_random_play_leads():
    rng = Random(2)
    state = cardhall.start("gin-rummy", seed="wander", options={"max_rounds": 3})
    while not state.outcome:
        seat = state.acting_seats[0]
        seen = cardhall.observe(state, seat)
        move = expert.choose(seen, 0)
        assert move in seen.legal
        state = cardhall.apply(state, seat, rng.choice(seen.legal))
