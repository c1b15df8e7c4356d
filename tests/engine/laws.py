"""What holds in every game, at every step. The tests and the soak both run these."""

from functools import cache
from itertools import permutations

from google.protobuf import json_format
from msgspec import json

import cardhall
from cardhall.engine.validation import check_state
from cardhall.serialization.codec import from_message, to_message
from tests.engine import explanation_laws, secrecy, slow
from tests.engine.playing import play_out, steps

MOST_STATE_BYTES = 2000  # With no prepared deals, however long the game has run.


def check_game(state, rng, keenness, share, stored_share=1):
    """Plays a game out under the laws, and returns how many moves that took.

    The costly laws run on `share` of the moves, and the trip through protobuf on `stored_share`.
    """
    hidden = secrecy.face_down(state)
    # A turn has at most a card taken, 52 put on the table, and a discard; a trick game has at most 45 moves.
    most = state.options["max_rounds"] * (54 * state.options.get("max_turns", 1) + 2)
    for before, seat, move, state in steps(state, rng, keenness):  # noqa: B020
        assert state.step == before.step + 1 <= most, "the game does not end"
        check_cheap_laws(before)
        if state.last_round != before.last_round or "rummy" not in state.game:
            explanation_laws.check_move(before, seat, move)
        if rng.random() < stored_share:
            survives_protobuf(before)
        if rng.random() < share or (state.last_round != before.last_round and rng.random() < 4 * share):
            check_costly_laws(before, hidden, rng)
            secrecy.check_events(before, seat, move, any_viewer(before, rng), hidden, rng)
        hidden = secrecy.face_down(state, hidden if state.round == before.round else None)
    assert state.outcome
    check_cheap_laws(state)
    survives_protobuf(state)
    if rng.random() < 10 * share:
        check_costly_laws(state, hidden, rng)
    return state.step


def any_viewer(state, rng):
    return rng.choice([None, *range(len(state.scores)), *state.acting_seats[:1]])


def check_cheap_laws(state):
    every_card_is_in_one_place(state)
    seats_that_act_have_moves(state)


def check_costly_laws(state, hidden, rng):
    attempts = every_move(state.game, len(getattr(state.table, "melds", ())))
    only_listed_moves_apply(state, attempts, rng)
    survives_json(state)
    order_changes_nothing(state, rng)
    viewer = any_viewer(state, rng)
    secrecy.check_position(state, viewer, hidden, rng.sample(attempts, min(len(attempts), 60)), rng)
    a_sample_passes_for_the_state(state, viewer, rng)


def every_card_is_in_one_place(state):
    table = state.table
    cards = secrecy.in_hands(table) + secrecy.in_piles(table) + secrecy.face_up(table)
    ranks = "789TJQK" + "A" * state.options["aces"] if state.game == "sipa" else slow.RANKS
    assert sorted(cards) == _sorted_pack(ranks)


@cache
def _sorted_pack(ranks):
    return sorted(card for card in slow.PACK if card[0] in ranks)


def seats_that_act_have_moves(state):
    assert bool(state.acting_seats) == (state.outcome is None)
    for seat in range(len(state.scores)):
        legal = cardhall.legal(state, seat)
        assert bool(legal) == (seat in state.acting_seats)
        assert len(set(legal)) == len(legal)


def survives_protobuf(state):
    message = to_message(state)
    stored = message.SerializeToString()
    opened = from_message(cardhall.State, type(message).FromString(stored))
    assert opened == state
    check_state(opened)
    assert state.deals or len(stored) <= MOST_STATE_BYTES


def survives_json(state):
    message = to_message(state)
    text = json_format.MessageToJson(message, preserving_proto_field_name=True)
    assert from_message(cardhall.State, json_format.Parse(text, type(message)())) == state


@cache
def every_move(game, melds_on_table):
    """All moves of the game in the engine's spelling, named knocks aside, and some that are never legal."""
    verbs = {"gin-rummy": ["discard", "knock"], "rummy": ["discard"], "rummy-500": ["discard", "dig"]}
    moves = ["draw", "take", "pass", "big-gin", *(f"bid {bid}" for bid in range(-1, 15))]
    moves += [f"{verb} {card}" for verb in verbs.get(game, ["play"]) for card in slow.PACK]
    if game in ("rummy", "rummy-500"):
        moves += [f"meld {','.join(meld)}" for meld in slow.MELDS_ACE_HIGH.values()]
        moves += [f"meld {','.join(slow.PACK[at : at + 2])}" for at in range(51)]
        moves += [f"meld K{suit},A{suit},2{suit}" for suit in "CDHS"]
        moves += [f"layoff {card} {number}" for card in slow.PACK for number in range(-1, melds_on_table + 1)]
    return moves


def only_listed_moves_apply(state, attempts, rng):
    kept = json.encode(state, enc_hook=dict)
    for seat in range(len(state.scores)):
        legal = set(cardhall.legal(state, seat))
        assert legal <= set(attempts)
        for move in attempts if seat in state.acting_seats[:1] else [*legal, *rng.sample(attempts, 5)]:
            log, answer = cardhall.Log(), secrecy.answer(state, seat, move)
            try:
                after = cardhall.apply(state, seat, move, log)
            except cardhall.GameError as error:
                assert move not in legal and not log
                assert answer == (error.reason, error.rule, str(error))
                assert bool(error.rule) == (error.reason == "ILLEGAL_MOVE")
            else:
                assert move in legal and answer == move and log
                every_card_is_in_one_place(after)
    assert json.encode(state, enc_hook=dict) == kept


def order_changes_nothing(state, rng):
    if len(state.acting_seats) < 2:
        return
    moves = [(seat, rng.choice(cardhall.legal(state, seat))) for seat in state.acting_seats]
    ends = set()
    for order in permutations(moves):
        end, log = state, cardhall.Log()
        for seat, move in order:
            assert end.table == state.table
            end = cardhall.apply(end, seat, move, log)
        ends.add((end, tuple(event for event in log.seen_by(0) if event.kind != "moved")))
    assert len(ends) == 1


def a_sample_passes_for_the_state(state, viewer, rng):
    observation = cardhall.observe(state, viewer)
    (sample,) = cardhall.sample(observation, seed=str(rng.random()))
    check_cheap_laws(sample)
    survives_protobuf(sample)
    assert sample.seed != state.seed
    assert cardhall.observe(sample, viewer) == observation
    assert play_out(sample, rng).outcome
