"""Deals keep their secrets, and the secrecy law does catch a leak. The law itself runs in test_laws.py."""

import dataclasses
from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

import cardhall
from cardhall.engine.cards import BIT, names
from cardhall.engine.games import GAMES
from cardhall.testing import secrecy
from cardhall.testing.hidden import hidden_cards
from tests.engine.playing import TABLES, steps

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_deal_shows_a_seat_only_its_hand_and_the_card_turned_up(game, players):
    for viewer in (None, *range(players)):
        log, twin_log = cardhall.Log(), cardhall.Log()
        state = cardhall.start(game, players=players, seed="one", log=log)
        table = state.table
        rest = list(getattr(table, "discards", ()))
        if game == "syncd":
            # With four or five the trump card lies under the Center: the twin's is the same, upside down.
            rest = [*(reversed(table.center) if table.spare else ()), table.trump_card]
        hands = [{"cards": names(hand) if seat == viewer else ()} for seat, hand in enumerate(table.hands)]
        deals = [{"hands": hands, "rest": rest}]
        twin = cardhall.start(game, players=players, seed="two", deals=deals, log=twin_log)
        assert twin.table.hands != table.hands
        seen = json.encode(cardhall.observe(state, viewer, log))
        assert seen == json.encode(cardhall.observe(twin, viewer, twin_log))


def shows_the_other_hand(game):
    return {"show": lambda round, options: game.show(replace(round, known=sum(round.hands)), options)}


def remembers_a_drawn_card(game):
    def apply(round, seat, move, state):
        drawn = BIT[round.stock[0]] if move.verb == "draw" else 0
        round, result = game.apply(round, seat, move, state)
        return replace(round, known=round.known | drawn), result

    return {"apply": apply}


def tells_all_what_is_drawn(game):
    return {"tell_move": lambda log, before, seat, *_: log.tell_all("draw", seat, *before.stock[:1])}


def orders_the_moves_by_the_stock(game):
    def legal(round, seat, options):
        return game.legal(round, seat, options)[:: 1 if round.stock[0] < round.stock[1] else -1]

    return {"legal": legal}


def says_where_a_card_is(game):
    def check(round, seat, move, options):
        if move.card in round.stock:
            raise cardhall.IllegalMove("that card is in the stock", rule="card-not-held")
        game.check(round, seat, move, options)

    return {"check": check}


def play_under_the_secrecy_law(state, viewer, keenness=0.9):
    rng, hidden = Random(0), hidden_cards(state)
    for before, seat, move, after in steps(state, rng, keenness):
        secrecy.check_position(before, viewer, hidden, [f"discard {card}" for card in BIT], rng)
        secrecy.check_events(before, seat, move, viewer, hidden, rng)
        hidden = hidden_cards(after, hidden)
    return after


@pytest.mark.parametrize("viewer", [None, 0])
def test_a_reshuffle_does_not_tell_the_order_of_the_new_stock(viewer):
    state = cardhall.start("rummy", players=6, options={"max_rounds": 1, "reshuffles": 2}, seed="again")
    assert play_under_the_secrecy_law(state, viewer, keenness=0).table.reshuffles_used == 2


@pytest.mark.parametrize(
    ("leak", "viewer", "caught"),
    [
        (shows_the_other_hand, 0, "the observation leaks"),
        (shows_the_other_hand, None, "the observation leaks"),
        (remembers_a_drawn_card, 1, "the events leak"),
        (tells_all_what_is_drawn, 1, "the events leak"),
        (tells_all_what_is_drawn, None, "the events leak"),
        (orders_the_moves_by_the_stock, 0, "leak"),
        (says_where_a_card_is, 0, "an error leaks"),
    ],
)
def test_a_planted_leak_is_caught(monkeypatch, leak, viewer, caught):
    state, game = cardhall.start("gin-rummy", options={"max_rounds": 1}, seed="leak"), GAMES["gin-rummy"]
    play_under_the_secrecy_law(state, viewer)
    monkeypatch.setitem(GAMES, game.id, dataclasses.replace(game, **leak(game)))
    with pytest.raises(AssertionError, match=caught):
        play_under_the_secrecy_law(state, viewer)


@pytest.mark.parametrize(
    "secret", [lambda state: state.seed, lambda state: " ".join(held.move for held in state.held_moves)]
)
def test_a_planted_leak_of_the_seed_or_a_held_move_is_caught(monkeypatch, secret):
    state, observe = cardhall.start("syncd", options={"max_rounds": 1}, seed="leak"), cardhall.observe
    play_under_the_secrecy_law(state, None)
    monkeypatch.setattr(cardhall, "observe", lambda state, *more: (observe(state, *more), secret(state)))
    with pytest.raises(AssertionError, match="leak"):
        play_under_the_secrecy_law(state, None)
