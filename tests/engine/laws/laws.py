"""Runs the laws of `cardhall.testing` on the built-in games, with players that meld, and three laws more."""

from functools import cache, partial
from random import Random

import cardhall
from cardhall.serialization.codec import to_message
from cardhall.testing.laws import CHEAP, COSTLY, states_survive_protobuf
from cardhall.testing.trial import Trial
from tests.engine.laws import explanation_laws
from tests.engine.playing import choose
from tests.engine.references import slow

MOST_STATE_BYTES = 2000  # For each pack, with no prepared deals, however long the game has run.


def check_game(state, rng, keenness, share, stored_share=1):
    """Plays a game out under the laws, and returns how many moves that took.

    The costly laws run on `share` of the moves, and the trip through protobuf on `stored_share`.
    """
    shares = dict.fromkeys([*CHEAP, moves_are_explained], 1)
    shares |= dict.fromkeys([states_survive_protobuf, states_stay_small], stored_share)
    shares |= dict.fromkeys([*COSTLY, every_legal_move_is_attempted], share)
    return Trial(rng, shares, partial(choose, keenness=keenness), attempts).play(state).step


def moves_are_explained(at):
    state = at.state
    if at.move and (
        "rummy" not in state.game or cardhall.apply(state, *at.move).last_round != state.last_round
    ):
        explanation_laws.check_move(state, *at.move)


def states_stay_small(at):
    assert at.state.deals or to_message(at.state).ByteSize() <= MOST_STATE_BYTES * at.state.options.get(
        "packs", 1
    )


def every_legal_move_is_attempted(at):
    for seat in at.state.acting_seats:
        assert set(cardhall.legal(at.state, seat)) <= set(attempts(at.state))


def attempts(state):
    moves = every_move(state.game, len(getattr(state.table, "melds", ())))
    return [*moves, *moves_with_twins(state)] if state.options.keys() & {"packs", "jokers"} else moves


def moves_with_twins(state):
    """Deeper digs, and some moves with jokers. No long meld, as that may be legal though unlisted."""
    table, rng = state.table, Random(state.step)
    moves = ["discard XX", "dig XX", *(f"dig {card} {twin}" for card in table.discards for twin in (2, 3))]
    moves += [f"layoff XX={card} {at}" for at in range(len(table.melds)) for card in rng.sample(slow.PACK, 8)]
    for trio in rng.sample([meld for meld in slow.MELDS_ACE_HIGH.values() if len(meld) == 3], 50):
        moves.append("meld " + ",".join(rng.choice(["", "XX="]) + card for card in trio))
    listed = [move for seat in state.acting_seats for move in cardhall.legal(state, seat)]
    return moves + [move for move in listed if "XX" in move]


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
