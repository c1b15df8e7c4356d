"""What the value function sees of the three rummy games. A change here needs their networks fitted again."""

import numpy as np

from cardhall.engine.cards import ALL_CARDS, ANY_BIT, ONE_JOKER, Card, card_set
from cardhall.engine.games.rummy_500 import melded_points
from cardhall.engine.rummy.melding import openings
from cardhall.engine.state import State
from cardhall_bots.house.experts.gin_rummy.hands import (
    VALUES,
    above,
    below,
    each_card,
    how_many,
    in_runs,
    in_sets,
    loose_cards,
    near,
    outs,
    points,
    same_rank,
    without_highest,
)
from cardhall_bots.house.experts.network import Array

# Twins and jokers are not seen, which costs some tightness under those house rules, and no bias.
BIT = {card: bit % ONE_JOKER for card, bit in ANY_BIT.items()}


def chance(before: State, move: str, after: State) -> tuple[list[int], tuple[Card, ...]] | None:
    """If the move turns a card up: the table without it, and all that it might have been, itself first."""
    return (row(before), before.table.stock) if move == "draw" else None


def row(state: State) -> list[int]:
    table, players = state.table, len(state.scores)
    melds = getattr(table, "melds", ())
    melded = melded_points(melds, players) if melds else (0,) * players
    sets = card_set(table.stock), card_set(table.discards), openings(melds, state.game == "rummy-500")[0]
    return [
        *(cards & ALL_CARDS for cards in sets),
        BIT[table.discards[-1]] if table.discards else 0,
        table.turn,
        min(table.turns_played, 40),
        getattr(table, "knock_limit", 0),
        *(hand & ALL_CARDS for hand in table.hands),
        *melded,
    ]


def _ends(melded: Array) -> Array:
    """The cards that could be laid off on these melds."""
    runs = in_runs(melded)
    ends: Array = (above(runs) | below(runs) | same_rank(in_sets(melded))[2]) & ~melded
    return ends


def _laid_off(loose: Array, opens: Array) -> Array:
    laid = loose & opens
    both: Array = laid | loose & (above(laid) | below(laid)) & ~same_rank(opens)[0]
    return both


def _loose(hands: Array) -> Array:
    return loose_cards(hands.ravel()).reshape(hands.shape)


def features(game: str, rows: Array, card: Array) -> Array:
    """As [row, seat, feature]. `card` has just been drawn by the seat to move, or is 0 at the deal."""
    stock, pile, opens, top, turn, turns, limit = (column[:, None] for column in rows.T[:7])
    hands, melded = np.hsplit(rows[:, 7:], 2)
    players, card = hands.shape[1], card[:, None]
    wait = (np.arange(players) - turn) % players
    drew = (wait == 0) & (card != 0)
    hands, stock = hands | card * drew, stock & ~card
    loose = _loose(hands)
    in_melds, ends = hands ^ loose, _ends(hands ^ loose)
    theirs = np.roll(ends, 1, axis=1)
    if game == "gin-rummy":
        opens = np.zeros_like(hands)
    else:  # A seat's melds will soon be open to all.
        opens = opens | ends
        loose = loose ^ _laid_off(loose, opens)
        theirs = np.bitwise_or.reduce(ends, axis=1, keepdims=True)
    idle = loose & ~near(loose)
    kept, rest = (np.where(drew, without_highest(each), each) for each in (loose, without_highest(loose)))
    deadwood, count, size = points(kept), how_many(kept), np.maximum(how_many(stock), 1)
    wanted = outs(hands) | opens

    # What the seat before is likely to throw.
    highest, highest_idle = (np.roll(each ^ without_highest(each), 1, axis=1) for each in (loose, idle))
    spare, spare_idle = np.roll(loose, 1, axis=1), np.roll(idle, 1, axis=1)
    on_top = top * ((wait == 0) & ~drew)
    with_pile = (in_runs(hands | pile) | in_sets(hands | pile) | opens) & (hands | pile) & ~in_melds
    columns = [
        *(np.minimum(deadwood, most) for most in (1, 5, 12, 25, 130)),
        *(np.minimum(count, most) for most in (1, 2, 3, 5, 13)),
        deadwood <= limit,
        (deadwood <= limit) * deadwood,
        *(np.minimum(points(rest), most) for most in (10, 20, 60)),
        points(kept ^ _laid_off(kept, theirs)),
        how_many(kept & theirs),
        *(each(cards) for cards in (idle, in_melds, hands) for each in (points, how_many)),
        *(each(with_pile & cards) for cards in (pile, hands) for each in (points, how_many)),
        how_many(near(kept) & stock) / size,
        how_many(outs(kept) & stock) / size,
        how_many(wanted & spare),
        *_gains(hands, opens, drew, deadwood, limit, wanted & stock, 1 / size),
        *(
            column
            for cards in (highest | on_top, highest_idle, spare_idle, spare)
            for column in _gains(hands, opens, drew, deadwood, limit, wanted & cards, 1)[:3]
        ),
        melded,
        wait,
        drew,
        *(size, turns, limit, how_many(pile), points(stock) / size, how_many(opens & stock), players),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=2, dtype=np.float32)


def _gains(
    hands: Array, opens: Array, drew: Array, deadwood: Array, limit: Array, cards: Array, weight: Array | int
) -> list[Array]:
    """What these cards would do for each hand, summed."""
    of, out = each_card(cards.ravel())
    opens, drew, deadwood, limit = (
        np.broadcast_to(each, hands.shape).ravel()[of] for each in (opens, drew, deadwood, limit)
    )
    loose = loose_cards(hands.ravel()[of] | 1 << out)
    kept = without_highest(loose ^ _laid_off(loose, opens))
    kept = np.where(drew, without_highest(kept), kept)
    left, count = points(kept), how_many(kept)
    results = (
        deadwood - left,
        left <= limit,
        count <= 1,
        None,
        count == 0,
        count <= 2,
        left <= 20,
        VALUES[out],
    )
    return [weight * np.bincount(of, each, hands.size).reshape(hands.shape) for each in results]
