"""What the value function sees of Sync'd. It plays the round out in a plain way, with several Centers."""

import numpy as np

from cardhall.engine.cards import PACK, Card
from cardhall.engine.dealing import shuffle
from cardhall.engine.games.tricks import STRENGTH
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.house.simple.syncd import AS_PLAIN, AS_TRUMP
from cardhall_bots.luck.tricks import BIT as BIT
from cardhall_bots.luck.tricks import by_rank, first_of, higher, highest, lowest, size, suit_of

# The unseen cards come in these fixed orders, so that a value depends on nothing but the position.
_ORDERS = np.array([[BIT[card] for card in shuffle(PACK, "luck", order, "center")] for order in range(8)])
_BITS = np.array([BIT[card] for card in PACK])
_CHANCES = np.array([[each[STRENGTH[card]] for card in PACK] for each in (AS_PLAIN, AS_TRUMP)])


def chance(before: State, move: str, after: State) -> tuple[list[int], tuple[Card, ...]] | None:
    """If the move turns a card up: the table without it, and all that it might have been, itself first."""
    table = after.table
    if after.round != before.round or len(table.center) == len(before.table.center):
        return None
    return row(after), (table.trick.lead, *table.center, *table.spare[1:])


def row(state: State) -> list[int]:
    table, seats = state.table, range(len(state.scores))
    unseen = [*table.center, *table.spare[1:], *([table.trick.lead] if table.trick else [])]
    return [
        sum([BIT[card] for card in unseen]),
        BIT[table.trump_card],
        *map(by_rank, table.hands),
        *(table.bids or [-1 for _ in seats]),
        *map([trick.winner for trick in table.tricks].count, seats),
    ]


def features(game: str, rows: Array, card: Array) -> Array:
    """As [row, seat, feature]. `card` leads the trick in play, or is 0 at the deal."""
    unseen, trumps = rows[:, :1], suit_of(rows[:, 1:2])
    hands, bids, won = np.hsplit(rows[:, 2:], 3)
    players, left, lead = hands.shape[1], size(hands), card[:, None]
    likely = (((hands[..., None] & _BITS) != 0) * np.where(trumps[..., None] & _BITS, *_CHANCES[::-1])).sum(2)
    needs = np.where(bids < 0, likely.round(), bids - won).astype(np.int64)
    leads = _leads(unseen, lead)

    misses, takes = _played_out(hands, needs, trumps, leads)
    distance = np.abs(misses)
    points = (distance[..., None] <= distance[..., None, :]).sum(axis=3)
    leads_by = points - (points.sum(axis=2, keepdims=True) - points) / (players - 1)
    played = [leads_by, leads_by > 0, leads_by < 0, misses.clip(-3, 3), distance.clip(0, 3), takes]
    played += [misses == 0, misses == 1, misses == -1, misses < -1]
    can_follow = hands & suit_of(lead)
    columns = [
        *(each.mean(axis=1) for each in played),
        *(needs.clip(*bounds) for bounds in ((-3, 0), (0, 1), (0, 6))),
        likely,
        (likely - needs).clip(-3, 3),
        size(hands & trumps),
        size(can_follow),
        higher(can_follow, lead) != 0,
        *(left, np.minimum(left, 3), bids < 0, players),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=2, dtype=np.float32)


def _leads(unseen: Array, lead: Array) -> Array:
    """As [row, order, trick]: the card that leads now, if any, and then the other unseen ones."""
    cards = _ORDERS & unseen[..., None]
    rank = np.where(cards == 0, 2, cards != lead[..., None]).astype(np.int8)
    return np.take_along_axis(cards, np.argsort(rank, axis=2, kind="stable")[..., :13], axis=2)


def _played_out(hands: Array, needs: Array, trumps: Array, leads: Array) -> tuple[Array, Array]:
    """As [row, order, seat]: the tricks that a seat takes beyond its bid, and whether it takes the first."""
    hands, needs = (np.repeat(each[:, None], len(_ORDERS), axis=1) for each in (hands, needs))
    left, first = size(hands[:, 0, 0]), np.zeros(hands.shape, bool)
    for trick in range(left.max()):
        on = np.flatnonzero(left > trick)
        held, lead, trump = hands[on], leads[on, :, trick, None], trumps[on, None]
        suit = suit_of(lead)
        follows = held & suit
        winners = np.where(follows, higher(follows, lead), held & trump)
        losers = first_of(follows, held) & ~winners
        to_win = first_of(np.where(follows, highest(winners), lowest(winners)), lowest(losers))
        played = np.where(needs[on] > 0, to_win, first_of(highest(losers), lowest(winners)))
        good = played & winners
        best = np.bitwise_or.reduce(good, axis=2, keepdims=True)
        takes = (good == highest(first_of(best & trump, best))) & (good != 0)
        hands[on], needs[on] = held ^ played, needs[on] - takes
        if not trick:
            first[on] = takes
    return -needs, first
