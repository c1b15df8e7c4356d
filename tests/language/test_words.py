"""What a language model is told, and how its answer is read."""

import re
from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from cardhall_bots import describe, rules
from cardhall_bots.language.bot import move_in, why_refused

pytestmark = pytest.mark.quick
CARD = re.compile(r"\b[A2-9TJQK][CDHS]\b")


def turns(game, **start):
    """Those of a random game, each with the state, and the observation with all the seat's new events."""
    log, rng = cardhall.Log(), Random(1)
    state = cardhall.start(game, seed="words", log=log, **start)
    told = [0] * len(state.scores)
    while state.acting_seats:
        seat = state.acting_seats[0]
        observation, told[seat] = cardhall.observe(state, seat, log, told[seat]), len(log)
        yield state, observation
        state = cardhall.apply(state, seat, rng.choice(observation.legal), log)


@pytest.mark.parametrize("game", GAMES)
def test_the_words_have_the_hand_and_the_moves_and_no_card_that_the_observation_lacks(game):
    short = {"max_rounds": 2} | ({"max_turns": 20} if "rummy" in game else {})
    for state, observation in turns(game, options=short):
        text, bare = describe(observation), describe(observation, legal=False)
        assert {*observation.view.hand} <= {*CARD.findall(bare)} <= {*CARD.findall(repr(observation))}
        assert all(move in text.removeprefix(bare) for move in observation.legal)
        assert not re.search(r"None|[][{}]", text), text
        for move in "draw", "play 2C", "bid 99", "discard AS", "knock KD", "fold":
            try:
                cardhall.check_move(state, observation.view.seat, move)
                assert not why_refused(move, observation)
            except cardhall.GameError as error:
                assert why_refused(move, observation) == str(error)


def test_the_rules_have_the_pack_and_the_deal():
    assert (
        "28 cards" in rules("sipa") and "ten cards" in rules("gin-rummy") and "thirteen" in rules("rummy-500")
    )


@pytest.mark.parametrize("game", GAMES)
def test_every_option_that_is_changed_changes_the_rules(game):
    usual = rules(game)
    assert "](" not in usual
    for option in GAMES[game].options:
        value = not option.default if option.is_switch else option.most - (option.most == option.default)
        line = f"{option.name} is {str(value).lower()} "
        assert line in rules(game, {option.name: value}) and line not in usual
    assert ("stands for" in rules("rummy", {"jokers": 2})) and "joker" not in rules("rummy")


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("draw", "draw"),
        ("My first move: take? No.\n\nMOVE: discard 7H.", "discard 7H"),
        ("**Move:** `meld 4H,5H,6H`", "meld 4H,5H,6H"),
        ('```json\n{"reasoning": "take it", "move": "draw"}\n```', "draw"),
        ("<think>MOVE: take</think>\nSo I will meld 4H,5H,6H,7H now.", "meld 4H,5H,6H,7H"),
        ("draw or take", "draw or take"),
        ("", ""),
    ],
)
def test_a_move_is_found_as_models_write_it(answer, move):
    assert move_in(answer, ("draw", "take", "discard 7H", "meld 4H,5H,6H", "meld 4H,5H,6H,7H")) == move
