"""Rounds of Gin Rummy, move by move in both Cardhall and OpenSpiel.

Where the two rightly differ:
- OpenSpiel lets the card just taken be discarded, so we leave that move out of its list.
- It has no Big Gin, and offers one last knock with two cards in the stock: there we pass.
- It scores nothing for equal deadwood, which is our undercut.
- Its players lay melds and lay-offs themselves: we name its knocker's melds, and search its defender's moves.
- Its deadwood of eleven cards is sometimes too high, so that it withholds a knock: we ask about each ten.
- It calls a round off at the fiftieth card taken from the pile: we draw before that.
"""

from collections import Counter
from functools import cache
from random import Random

import pytest

import cardhall
from tests.engine.playing import after, choose
from tests.support import need_module

ROUNDS = 2000
CARDS = [rank + suit for suit in "SCDH" for rank in "A23456789TJQK"]  # In OpenSpiel's order.
TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
WORDS = {TAKE: "take", DRAW: "draw", PASS: "pass"}
ACTIONS = {word: action for action, word in WORDS.items()} | {card: at for at, card in enumerate(CARDS)}


def their_legal_moves(peer, utils, taken, seen):
    actions = peer.legal_actions()
    if actions[0] >= TAKE:
        return {WORDS[action] for action in actions}
    hand = peer.hands()[peer.current_player()]
    knocks = [card for card in hand if utils.min_deadwood(list({*hand} - {card})) <= peer.knock_card()]
    if KNOCK in actions:
        assert sorted(knocks) == peer.child(KNOCK).legal_actions()
    elif knocks:
        seen["knock withheld"] += 1
    moves = [("discard", action) for action in actions if action != KNOCK] + [
        ("knock", card) for card in knocks
    ]
    return {f"{verb} {CARDS[card]}" for verb, card in moves if CARDS[card] != taken}


def lay_melds(peer, utils, rng):
    """Lets the knocker lay melds at random until it passes, and names them as in our move."""
    melds = []
    while True:
        actions = peer.legal_actions()
        action = actions[-1] if rng.random() < 0.7 else rng.choice(actions)
        peer.apply_action(action)
        if action == PASS:
            return melds
        melds.append(",".join(CARDS[card] for card in utils.int_to_meld[action - FIRST_MELD]))


def best_defence(peer, defender, searched):
    """What the defender gets by its best lay-offs and melds."""
    if peer.is_terminal():
        return peer.returns()[defender]
    position = frozenset(peer.hands()[defender]), peer.finished_layoffs()
    if position not in searched:
        children = map(peer.child, peer.legal_actions())
        searched[position] = max(best_defence(child, defender, searched) for child in children)
    return searched[position]


@cache
def undealt(pyspiel, **parameters):
    """To make a state takes OpenSpiel much longer than to copy one."""
    return pyspiel.load_game("gin_rummy", parameters).new_initial_state()


def play_round(pyspiel, utils, rng, seen):
    options = {
        "oklahoma": rng.random() < 0.2,
        "gin_bonus": rng.choice([25, 20]),
        "undercut_bonus": rng.choice([25, 10]),
    }
    limit = rng.choice([10, 10, 10, 5])
    peer = undealt(pyspiel, **options, knock_card=limit).clone()
    options |= {"knock_limit": limit, "big_gin": False, "max_rounds": 1, "target": 1000}
    state = cardhall.start("gin-rummy", options=options, seed=str(rng.random()))
    for card in [*cardhall.view(state, 0).hand, *cardhall.view(state, 1).hand, *state.table.discards]:
        peer.apply_action(ACTIONS[card])
    taken, takes, keenness = None, 0, rng.choice([1, 1, 1, 0.9, 0])
    while state.acting_seats:
        seat = peer.current_player()
        assert state.acting_seats == (seat,)
        assert set(cardhall.legal(state, seat)) == their_legal_moves(peer, utils, taken, seen)
        move = choose(state, seat, rng, keenness)
        if move.startswith("knock") and KNOCK not in peer.legal_actions():
            move = move.replace("knock", "discard")
        if move == "take" and (takes := takes + 1) >= 50:
            move = "draw"
        if move.startswith("knock"):
            peer.apply_action(KNOCK)
        peer.apply_action(ACTIONS[move.split()[-1]])
        if move == "draw":
            peer.apply_action(ACTIONS[state.table.stock[0]])
        if move.startswith("knock"):
            move = " ".join([move, *lay_melds(peer, utils, rng)])
        taken = state.table.discards[-1] if move == "take" else None
        state = after(state, move)
    result = state.last_round
    seen[result.reason] += 1
    if result.reason == "void":
        assert peer.current_phase() == pyspiel.gin_rummy.Phase.WALL
        peer.apply_action(PASS)
        assert peer.is_terminal() and peer.returns() == list(state.scores) == [0, 0]
        return
    seen["lay-offs"] += bool(result.seats[1 - seat].layoffs)
    points = best_defence(peer, 1 - seat, {})
    if points == 0:
        seen["equal deadwood"] += 1
        points = options["undercut_bonus"]
    assert (state.scores[seat], state.scores[1 - seat]) == (max(-points, 0), max(points, 0))


@pytest.mark.nightly
def test_legal_moves_and_scores_agree_with_open_spiel():
    pyspiel = need_module("pyspiel")
    utils, rng, seen = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10), Random(0), Counter()
    for _ in range(ROUNDS):
        play_round(pyspiel, utils, rng, seen)
    print(dict(seen))
    assert all(
        seen[kind] >= 10 for kind in ("knock", "gin", "undercut", "void", "lay-offs", "equal deadwood")
    )
