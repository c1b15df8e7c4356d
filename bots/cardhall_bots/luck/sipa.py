"""What the value function sees of SIPA, whose only chance is the deal."""

from itertools import product

import numpy as np

from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck.tricks import BIT as BIT
from cardhall_bots.luck.tricks import CLUBS, by_rank, first_of, higher, highest, lowest, place, size, suit_of

# A habit is how a seat leads (low, high, in the same suit, or from its longest), and whether it ducks early.
_HABITS = np.array([(0, 0), (0, 1), (1, 0), (2, 0), (3, 0)])
_MEETINGS = np.array([*product(_HABITS, repeat=2)]).transpose(1, 2, 0)  # [seat, part of the habit, meeting]
_SUITS = CLUBS << np.arange(4)


def chance(before: State, move: str, after: State) -> None:
    return None


def row(state: State) -> list[int]:
    return [state.table.turn, *map(by_rank, state.table.hands)]


def features(game: str, rows: Array, card: Array) -> Array:
    """As [row, seat, feature]."""
    leads = np.arange(2) == rows[:, :1]
    hands = rows[:, 1:]
    own = hands[:, :, None] & _SUITS
    order = np.argsort(-(size(own) * 64 + place(own)), axis=2)
    own, other = (np.take_along_axis(each, order, axis=2) for each in (own, own[:, ::-1]))
    suits = [size(own), size(other), size(np.where(other, higher(own, highest(other)), own))]
    suits += [place(each) // 4 for each in (own, other, lowest(own), lowest(other))]
    won_last, tricks = _played_out(hands, leads)
    # Each seat's own habit comes first.
    by_seat = [
        each.reshape(len(rows), len(_HABITS), -1) for each in (won_last, tricks, 1 - won_last, 5 - tricks)
    ]
    first, second = np.hstack(by_seat[:2]), np.hstack([each.swapaxes(1, 2) for each in by_seat[2:]])
    played = np.stack([first, second], axis=1).reshape(len(rows), 2, -1)
    sevens = size(hands & 15 * BIT["7C"])
    return np.dstack([leads, sevens, *suits, played]).astype(np.float32)


def _played_out(hands: Array, leads: Array) -> tuple[Array, Array]:
    """For each meeting of two habits: whether seat 0 takes the last trick, and how many it takes."""
    held = [np.repeat(hand[:, None], _MEETINGS.shape[2], axis=1) for hand in hands.T]
    on_lead, tricks, suit = np.broadcast_to(leads[:, :1], held[0].shape), np.zeros_like(held[0]), held[0] * 0
    for trick in range(5):
        leader, follower = np.where(on_lead, *held), np.where(on_lead, *held[::-1])
        way, ducks = np.where(on_lead, *_MEETINGS[:, 0]), np.where(on_lead, *_MEETINGS[::-1, 1])
        suits = leader[..., None] & _SUITS
        longest = np.take_along_axis(suits, (size(suits) * 64 + place(suits)).argmax(2)[..., None], 2)[..., 0]
        ways = lowest(leader), highest(leader), lowest(first_of(leader & suit, leader)), highest(longest)
        lead = np.choose(way, ways)
        suit = suit_of(lead)
        winners = higher(follower & suit, lead) * ((ducks == 0) | (trick > 2))
        reply = lowest(first_of(winners, follower & suit, follower))
        on_lead = on_lead ^ (higher(reply & suit, lead) != 0)
        tricks += on_lead
        held = [hand & ~(lead | reply) for hand in held]
    return on_lead.astype(np.int64), tricks
