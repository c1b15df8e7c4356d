"""The value function of SIPA, whose only chance is the deal. It plays the deal out by the seats' habits."""

import numpy as np

from cardhall.engine.cards import SUITS
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck.forecasts import certain
from cardhall_bots.luck.habits import Choices, Habits, Options, likings, one_by_one, options
from cardhall_bots.luck.tricks import BIT as BIT
from cardhall_bots.luck.tricks import CLUBS, by_rank, fixed_noise, higher, place, size, suit_of

_KINDS = "lead", "follow", "discard"
_SPREAD = np.array([1.5, 2, 2.5, 2.5, 2, 4, 1.5, 0.5])
# By the cards in the hand: whether each of a habit's three parts counts.
_STAGES = np.array([(1, size <= 2, size == 5) for size in range(6)], np.float32)
SPREADS = {"sipa": dict.fromkeys(_KINDS, np.outer([1, 0.7, 0.3], _SPREAD).ravel())}
_NOISE = fixed_noise(10, 32, 5)  # As [move, play-out, option].
_SEVENS, _KING = 15 * BIT["7C"], BIT["KC"]


def chance(before: State, move: str, after: State) -> None:
    return None


def row(state: State) -> list[int]:
    """The seat to move, its hand, the other's, the lead, the last lead, and the other's void suits."""
    table, turn = state.table, state.table.turn
    leads = [(trick.lead, trick.reply) for trick in table.tricks if trick.leader == turn]
    lacks = {CLUBS << SUITS.index(lead[1]) for lead, reply in leads if lead[1] != reply[1]}
    last = BIT[table.tricks[-1].lead] if table.tricks else 0
    hands = by_rank(table.hands[turn]), by_rank(table.hands[1 - turn])
    return [turn, *hands, BIT.get(table.lead, 0), last, sum(lacks)]


def _options(hand: Array, lead: Array, last: Array, lacks: Array, most: int) -> tuple[Options, Array, Array]:
    """With the card of each option, and the number of the kind of choice."""
    cards, hand, lead = one_by_one(hand, most), hand[:, None], lead[:, None]
    follows, order = hand & suit_of(lead) * (lead != 0), place(cards)
    of_suit = hand & suit_of(cards)
    features = [
        order >> 2,
        cards & _SEVENS != 0,
        cards >= _KING,
        size(of_suit),
        higher(of_suit, cards) != 0,
        cards & np.where(lead, higher(follows, lead), lacks[:, None]) != 0,  # It is sure to take the trick.
        of_suit & suit_of(last[:, None]) * (last[:, None] != 0) != 0,
        order & 3,
    ]
    kind = np.where(lead, np.where(follows, 1, 2), 0)[:, 0]
    return options(features, cards & np.where(follows, follows, hand) != 0), cards, kind


def choices(game: str, rows: Array, seats: Array, moves: list[str]) -> dict[str, Choices]:
    _, hand, _, lead, last, lacks = rows.T
    (features, allowed), cards, kind = _options(hand, lead, last, lacks, 5)
    staged = _STAGES[size(hand), None, :, None] * features[:, :, None]
    among = Options(staged.reshape(*allowed.shape, -1), allowed)
    chosen = cards == np.array([[BIT[move[-2:]]] for move in moves])
    return {name: Choices(among, chosen & (kind == each)[:, None], seats) for each, name in enumerate(_KINDS)}


def forecast(game: str, rows: Array, cards: Array, habits: Habits) -> Array:
    origin, play_out = np.divmod(np.arange(len(rows) * _NOISE.shape[1]), _NOISE.shape[1])
    weights = np.stack([habits[kind] for kind in _KINDS], axis=2).reshape(len(rows), 2, 3, -1, len(_SPREAD))
    leader, each = rows[origin, 0], np.arange(len(origin))
    hands = np.where(leader[:, None], rows[origin, 2:0:-1], rows[origin, 1:3])
    lacks, bars, won = np.zeros((3, *hands.shape), np.int64)
    sevens = lead = nothing = leader * 0

    def play(seat: Array, to: Array, held: int, noise: Array) -> Array:
        among, cards, kind = _options(hands[each, seat], to, lead, lacks[each, 1 - seat], held)
        liked = likings(among, (_STAGES[held] @ weights)[origin, seat, kind]) + noise[play_out, :held]
        card: Array = cards[each, liked.argmax(axis=1)]
        hands[each, seat] ^= card
        return card

    for trick in range(5):
        lead = play(leader, nothing, 5 - trick, _NOISE[2 * trick])
        reply = play(1 - leader, lead, 5 - trick, _NOISE[2 * trick + 1]) & suit_of(lead)
        lacks[each, 1 - leader] |= suit_of(lead) * (reply == 0)
        sevens = (sevens + 1) * ((lead & _SEVENS != 0) & (reply < lead))
        leader = leader ^ (reply > lead)
        takes = leader[:, None] == np.arange(2)
        bars, won = np.where(takes, bars + 1, np.maximum(bars - 1, 0)), won + takes
    points, bars = np.maximum(2 * sevens, 1), bars[each, leader]
    points += np.select([bars == 5, bars == 4, bars == 3, won[each, leader] == 1], [points, 2, 1, 1])
    found: Array = certain(game, takes * points[:, None]).reshape(len(rows), _NOISE.shape[1], 2, -1).mean(1)
    return found
