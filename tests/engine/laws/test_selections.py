"""What the engine says of the cards that a player selects."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import cardhall
from cardhall.engine.cards import PACK
from cardhall.engine.errors import GameError, InvalidHand
from cardhall.engine.explaining.selections import attempts
from cardhall.engine.games import GAMES
from cardhall.engine.play import check_move
from tests.engine.playing import HOUSE_TABLES

pytestmark = pytest.mark.quick
USUAL_TABLES = [(game.id, None, {}) for game in GAMES.values() if not game.is_plugin]


def dealt(game, hand, *moves, rest="2D", **options):
    deal = {"hands": [{"cards": hand.split()}], "rest": rest.split()}
    state = cardhall.start(game, seed="1", deals=[deal], options=options)
    for move in moves:
        state = cardhall.apply(state, state.acting_seats[0], move)
    return state


def verdicts(state, cards):
    """By verb, or by the number of the meld for a lay-off on one: the moves, or else the rule."""
    found = attempts(cardhall.observe(state, state.acting_seats[0]), cards.split())
    assert all(bool(each.moves) != bool(each.message) for each in found)
    return {each.verb if each.meld is None else each.meld: set(each.moves) or each.rule for each in found}


def test_a_long_meld_with_a_joker_goes_down_whole():
    state = dealt("rummy-500", "KC KD KH XX", "draw", jokers=2)
    assert "meld KC,KD,KH,XX=KS" not in cardhall.legal(state, 0)
    assert verdicts(state, "XX KH KC KD") == {
        "meld": {"meld KC,KD,KH,XX=KS"},
        "layoff": "number-of-cards",
        "discard": "number-of-cards",
    }


@pytest.mark.parametrize("cards", ["QH KH XX", "QH XX XX", "JH KH XX XX", "QH KC XX", "XX XX", "QH QH XX"])
@pytest.mark.parametrize("options", [{}, {"ace_high": True, "first_meld": 38}])
def test_the_melds_are_those_of_every_way_to_name_the_jokers(cards, options):
    state = dealt("rummy", "JH QH QH KH KC XX XX", "draw", jokers=2, packs=2, **options)
    taken = set()
    ways = ([f"XX={face}" for face in PACK] if card == "XX" else [card] for card in cards.split())
    for laid in product(*ways):
        with suppress(GameError):
            taken.add(check_move(state, 0, f"meld {','.join(laid)}"))
    found = verdicts(state, cards)["meld"]
    assert found == taken if taken else found in ("not-a-meld", "first-meld-too-low")


def test_a_lay_off_is_judged_on_each_meld_and_on_any():
    hand = "4H 5H 6H 9C 9D 9H 9S XX KC"
    state = dealt("rummy-500", hand, "draw", jokers=1)
    assert verdicts(state, "KC")["layoff"] == "no-such-meld"
    state = dealt("rummy-500", hand, "draw", "meld 4H,5H,6H", "meld 9C,9D,9H,9S", jokers=1)
    ends = {"layoff XX=3H 0", "layoff XX=7H 0"}
    assert verdicts(state, "XX").items() >= {"layoff": ends, 0: ends, 1: "does-not-fit"}.items()
    assert verdicts(state, "KC")["layoff"] == verdicts(state, "KC")[0] == "does-not-fit"


def test_a_refusal_has_the_rule_of_the_game():
    assert verdicts(dealt("gin-rummy", "KC", "take"), "2D") == dict.fromkeys(
        ("discard", "knock"), "card-just-taken"
    )
    assert verdicts(dealt("rummy", "KC"), "KC")["discard"] == "must-draw-first"


def test_a_game_with_its_own_reader_gives_its_reasons_too(monkeypatch):
    sipa = GAMES["sipa"]
    monkeypatch.setitem(GAMES, "sipa", replace(sipa, read=lambda text: sipa.read(text)))
    deal = {"hands": [{"cards": ["7C"]}, {"cards": ["8C", "8D"]}]}
    state = cardhall.apply(cardhall.start("sipa", seed="1", deals=[deal]), 0, "play 7C")
    found = [verdicts(state, cards)["play"] for cards in ("8C", "8D", "8C 8D")]
    assert found == [{"play 8C"}, "must-follow-suit", "number-of-cards"]


@pytest.mark.parametrize("cards", ["", "KC KC", "XX", "king", "KC " * 1000])
def test_only_cards_of_the_hand_can_be_selected(cards):
    with pytest.raises(InvalidHand):
        verdicts(dealt("rummy", "KC", "draw"), cards)


@pytest.mark.parametrize(("game", "players", "options"), [*USUAL_TABLES, *HOUSE_TABLES])
def test_each_legal_move_is_found_from_its_cards_and_all_that_is_found_is_legal(game, players, options):
    rng, tried = Random(1), 0
    state = cardhall.start(game, players=players, seed="1", options=options)
    for _ in range(30):
        seat = state.acting_seats[0]
        move = rng.choice(cardhall.legal(state, seat))
        if (cards := re.findall(r"(?<=[ ,])(?:XX|\w[CDHS])", move)) and not move.startswith("dig"):
            found = verdicts(state, " ".join(cards)).values()
            moves = {text for each in found if isinstance(each, set) for text in each}
            assert move in moves and all(check_move(state, seat, text) == text for text in moves)
            tried += 1
        state = cardhall.apply(state, seat, move)
    assert tried
