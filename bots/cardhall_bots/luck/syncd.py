"""The value function of Sync'd.

It plays the round out by the seats' habits, with a few Centers, and its network smooths what those show.
"""

import numpy as np

from cardhall.engine.cards import PACK, Card
from cardhall.engine.dealing import shuffle
from cardhall.engine.games.tricks import STRENGTH
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.house.simple.syncd import AS_PLAIN, AS_TRUMP
from cardhall_bots.luck.forecasts import by_network
from cardhall_bots.luck.habits import Choices, Habits, Options, likings, options
from cardhall_bots.luck.tricks import BIT as BIT
from cardhall_bots.luck.tricks import by_rank, first_of, fixed_noise, higher, highest, lowest, size, suit_of

# A play is three questions: whether to go for the trick, and whether to play high when winning, and when
# losing. Each has a weight for four cases: whether the seat needs tricks, and whether it can follow.
_QUESTIONS, _CASES = 3, 4
SPREADS = {"syncd": {"bid": np.array([4, 4, 0.7, 0.7]), "play": np.full(_QUESTIONS * _CASES, 4)}}

# The unseen cards come in these fixed orders, so that a value depends on nothing but the position.
_ORDERS = np.array([[BIT[card] for card in shuffle(PACK, "luck", order, "center")] for order in range(8)])
_BITS = np.array([BIT[card] for card in PACK])
_CHANCES = np.array([[each[STRENGTH[card]] for card in PACK] for each in (AS_PLAIN, AS_TRUMP)])
_BIDS = np.arange(14)
NOISES = len(_BIDS) + 2 * _QUESTIONS * _CASES
_NOISE = fixed_noise(len(_ORDERS), 5, NOISES)


def chance(before: State, move: str, after: State) -> tuple[list[int], tuple[Card, ...]] | None:
    """If the move turns a card up: the table without it, and all that it might have been, itself first."""
    table = after.table
    if after.round != before.round or len(table.center) == len(before.table.center):
        return None
    return [0, *row(after)[1:]], (table.trick.lead, *table.center, *table.spare[1:])


def row(state: State) -> list[int]:
    """The lead, the unseen cards with it, and the trump card; then the hands, bids and tricks by seat."""
    table, seats = state.table, range(len(state.scores))
    lead = BIT[table.trick.lead] if table.trick else 0
    return [
        lead,
        lead + sum([BIT[card] for card in (*table.center, *table.spare[1:])]),
        BIT[table.trump_card],
        *map(by_rank, table.hands),
        *(table.bids or [-1 for _ in seats]),
        *map([trick.winner for trick in table.tricks].count, seats),
    ]


def _likely(hands: Array, trumps: Array) -> Array:
    """The tricks that a hand may expect."""
    held, is_trump = hands[..., None] & _BITS != 0, trumps[..., None] & _BITS
    tricks: Array = (held * np.where(is_trump, *_CHANCES[::-1])).sum(axis=-1)
    return tricks


def _bids(hand: Array, trumps: Array) -> Options:
    over, held = _BIDS - _likely(hand, trumps)[:, None], size(hand)[:, None]
    strengths = [size(hand & cards)[:, None] - held / 4 for cards in (trumps, -BIT["QC"])]
    return options([over**2, over, *(over * each for each in strengths)], held >= _BIDS)


def _plays(hand: Array, needs: Array, lead: Array, trumps: Array) -> tuple[Array, Array, Array]:
    """The cards that beat the lead, the other legal ones, and the number of the seat's case."""
    follows = hand & suit_of(lead)
    winners = np.where(follows, higher(follows, lead), hand & trumps)
    return winners, first_of(follows, hand) & ~winners, (needs > 0) * 2 + (follows != 0)


def choices(game: str, rows: Array, seats: Array, moves: list[str]) -> dict[str, Choices]:
    hand, bid, won = (each[np.arange(len(rows)), seats] for each in np.hsplit(rows[:, 3:], 3))
    trumps, named = suit_of(rows[:, 2]), [move.split()[1] for move in moves]
    card = np.array([BIT.get(each, 0) for each in named])
    winners, losers, case = _plays(hand, bid - won, rows[:, 0], trumps)
    answers = [(losers, winners), *((lowest(each), highest(each)) for each in (winners, losers))]
    either = np.concatenate([np.column_stack(each) for each in answers])
    asked = np.eye(_QUESTIONS * _CASES)[np.concatenate([case + _CASES * each for each in range(_QUESTIONS)])]
    plays = Options(asked[:, None] * [[0], [1]], (either != 0) & (either != either[:, ::-1]))
    return {
        "bid": Choices(_bids(hand, trumps), np.array(named)[:, None] == _BIDS.astype(str), seats),
        "play": Choices(plays, either & np.tile(card, _QUESTIONS)[:, None] != 0, np.tile(seats, _QUESTIONS)),
    }


def forecast(game: str, rows: Array, cards: Array, habits: Habits) -> Array:
    return by_network(game, features(rows, cards, habits))


def features(rows: Array, card: Array, habits: Habits) -> Array:
    """As [row, seat, feature]. `card` leads the trick in play, or is 0 at the deal."""
    trumps, (hands, bids, _) = suit_of(rows[:, 2:3]), np.hsplit(rows[:, 3:], 3)
    players, left, lead = hands.shape[1], size(hands), card[:, None]
    needs, ways = intentions(rows, habits, _NOISE[None, :, :players])
    leads = in_order(_ORDERS, rows[:, 1:2], lead)
    held = np.repeat(hands[:, None], len(_ORDERS), axis=1)
    first_needs = needs.mean(axis=1)
    takes = play_out(held, needs, ways, trumps, leads, left[:, 0])

    distance, points = np.abs(needs), round_points(needs)
    leads_by = points - (points.sum(axis=2, keepdims=True) - points) / (players - 1)
    played = [leads_by, leads_by > 0, leads_by < 0, needs.clip(-3, 3), distance.clip(0, 3), takes]
    played += [needs == 0, needs == 1, needs == -1, needs > 1]
    can_follow, likely = hands & suit_of(lead), _likely(hands, trumps)
    columns = [
        *(each.mean(axis=1) for each in played),
        *(first_needs.clip(*bounds) for bounds in ((-3, 0), (0, 1), (0, 6))),
        likely,
        (likely - first_needs).clip(-3, 3),
        size(hands & trumps),
        size(can_follow),
        higher(can_follow, lead) != 0,
        *(left, np.minimum(left, 3), bids < 0, players),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=2, dtype=np.float32)


def intentions(rows: Array, habits: Habits, noise: Array) -> tuple[Array, Array]:
    """As [row, order, seat]: the tricks that a seat needs, and its answers, with a bit for each weight."""
    hands, bids, won = np.hsplit(rows[:, 3:], 3)
    for_bids, for_no, for_yes = np.split(noise, [len(_BIDS), len(_BIDS) + _QUESTIONS * _CASES], axis=3)
    needs, dealt = np.repeat((bids - won)[:, None], noise.shape[1], axis=1), bids[:, 0] < 0
    among = _bids(hands[dealt].ravel(), suit_of(rows[dealt, 2]).repeat(hands.shape[1]))
    liked = likings(among, habits["bid"][dealt].reshape(-1, among.features.shape[2]))
    needs[dealt] = (liked.reshape(-1, 1, hands.shape[1], len(_BIDS)) + for_bids).argmax(axis=3)
    answers = habits["play"][:, None] + for_yes > for_no
    return needs, answers @ (1 << np.arange(_QUESTIONS * _CASES))


def in_order(orders: Array, unseen: Array, lead: Array) -> Array:
    """As [row, order, trick]: the card that leads now, if any, and then the other unseen ones."""
    cards = orders & unseen[..., None]
    rank = np.where(cards == 0, 2, cards != lead[..., None]).astype(np.int8)
    return np.take_along_axis(cards, np.argsort(rank, axis=2, kind="stable")[..., :13], axis=2)


def play_out(hands: Array, needs: Array, ways: Array, trumps: Array, leads: Array, tricks: Array) -> Array:
    """Plays so many tricks of each row, and changes `hands` and `needs`. It gives who takes the first."""
    first = np.zeros(hands.shape, bool)
    for trick in range(tricks.max()):
        on = np.flatnonzero(tricks > trick)
        held, trump = hands[on], trumps[on, None]
        winners, losers, case = _plays(held, needs[on], leads[on, :, trick, None], trump)
        way = ways[on] >> case
        wins = (losers == 0) | (winners != 0) & (way & 1 != 0)
        among, goes_high = np.where(wins, winners, losers), way >> np.where(wins, _CASES, 2 * _CASES) & 1
        played = np.where(goes_high, highest(among), lowest(among))
        good = played * wins
        best = np.bitwise_or.reduce(good, axis=2, keepdims=True)
        takes = (good == highest(first_of(best & trump, best))) & wins
        hands[on], needs[on] = held ^ played, needs[on] - takes
        if not trick:
            first[on] = takes
    return first


def round_points(needs: Array) -> Array:
    """From the tricks that each seat still needed at the end, on the last axis."""
    distance = np.abs(needs)
    points: Array = (distance[..., None] <= distance[..., None, :]).sum(axis=-1) - 1
    return points
