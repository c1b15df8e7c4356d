"""Change what a seat cannot know, and demand that all it is told stays the same.

What is hidden is worked out here from where the cards have lain. The engine's own idea of it is never asked.
"""

from msgspec import json
from msgspec.structs import replace

import cardhall
from cardhall.engine.cards import card_set, names
from cardhall.engine.state import SeatMove

FACE_DOWN_PILES = ("stock", "rest", "center", "spare")


def face_up(table):
    cards = [*getattr(table, "discards", ()), getattr(table, "lead", None)]
    for meld in getattr(table, "melds", ()):
        cards += meld.cards
    for trick in filter(None, [*getattr(table, "tricks", ()), getattr(table, "trick", None)]):
        cards += [trick.lead, *(trick.cards if hasattr(trick, "cards") else [trick.reply])]
    return [card for card in cards if card]


def in_piles(table):
    return [card for pile in FACE_DOWN_PILES for card in getattr(table, pile, ())]


def in_hands(table):
    return [card for hand in table.hands for card in names(hand)]


def face_down(state, earlier=None):
    """The cards not shown since they were shuffled, each with the step of that shuffle.

    `earlier` is this function's answer one move ago in the same round.
    """
    table = state.table
    if earlier is None:
        earlier = dict.fromkeys(in_hands(table), state.step)
    shown = {*face_up(table), getattr(table, "trump_card", None)}
    if state.outcome and state.last_round.reason not in ("void", "stalemate"):
        shown.update(in_hands(table))
    cards = dict.fromkeys(in_piles(table), state.step) | earlier
    return {card: step for card, step in cards.items() if card not in shown}


def disguise(state, viewer, hidden, rng):
    """The state with another seed, other deals to come, and the hidden cards changing places."""
    table = state.table
    own = () if viewer is None else names(table.hands[viewer])
    swap = {}
    for shuffle in set(hidden.values()):
        cards = [card for card, step in hidden.items() if step == shuffle and card not in own]
        swap.update(zip(cards, rng.sample(cards, len(cards))))
    piles = {
        pile: tuple(swap.get(card, card) for card in getattr(table, pile))
        for pile in FACE_DOWN_PILES
        if hasattr(table, pile)
    }
    hands = tuple(card_set([swap.get(card, card) for card in names(hand)]) for hand in table.hands)
    return replace(state, seed=f"other {rng.random()}", deals=(), table=replace(table, hands=hands, **piles))


def with_other_held_moves(state, viewer, rng):
    free = replace(state, acting_seats=tuple(range(len(state.scores))))
    held = [
        each if each.seat == viewer else SeatMove(each.seat, rng.choice(cardhall.legal(free, each.seat)))
        for each in state.held_moves
    ]
    return replace(state, held_moves=tuple(held))


def answer(state, seat, move):
    try:
        return cardhall.check_move(state, seat, move)
    except cardhall.GameError as error:
        return error.reason, error.rule, str(error)


def check_position(state, viewer, hidden, attempts, rng):
    """The view, its explanation, the legal moves, and the answer to each attempted move."""
    twin = disguise(state, viewer, hidden, rng)
    if center := getattr(twin.table, "center", None):  # Nobody knows where in it the trump card lies.
        twin = replace(twin, table=replace(twin.table, center=tuple(rng.sample(center, len(center)))))
    twin = with_other_held_moves(twin, viewer, rng)
    seen = [json.encode([cardhall.observe(each, viewer), cardhall.explain(each)]) for each in (state, twin)]
    assert seen[0] == seen[1], "the observation leaks"
    if viewer is not None:
        for move in attempts:
            assert answer(state, viewer, move) == answer(twin, viewer, move), "an error leaks"


def check_events(state, seat, move, viewer, hidden, rng):
    """The events of one move and their explanation, with all changed that is still hidden after it."""
    # As the last round, so that no new deal follows. Deals have a test of their own.
    state = replace(state, options={**state.options, "max_rounds": state.round})
    log, twin_log = cardhall.Log(), cardhall.Log()
    after = cardhall.apply(state, seat, move, log)
    own = () if viewer is None else names(after.table.hands[viewer])
    still = face_down(after, hidden)
    twin = disguise(
        state, viewer, {c: step for c, step in hidden.items() if c in still and c not in own}, rng
    )
    if after.held_moves:
        twin = with_other_held_moves(twin, viewer, rng)
        move = move if seat == viewer else rng.choice(cardhall.legal(twin, seat))
    elif move not in cardhall.legal(twin, seat):
        # Failing to follow suit, or digging, rightly tells something about a hand.
        assert seat != viewer, "the legal moves leak"
        return
    twin_after = cardhall.apply(twin, seat, move, twin_log)
    seen = [
        json.encode([cardhall.observe(end, viewer, told), cardhall.explain(end, told)])
        for end, told in ((after, log), (twin_after, twin_log))
    ]
    assert seen[0] == seen[1], "the events leak"
