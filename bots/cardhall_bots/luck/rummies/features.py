"""What the network sees of a table at which a seat is about to draw. A change here needs it fitted again."""

import numpy as np

from cardhall_bots.house.experts.gin_rummy.hands import each_card, near, without_highest
from cardhall_bots.house.experts.network import Array, sigmoid
from cardhall_bots.luck.habits import Habits, likings
from cardhall_bots.luck.rummies.tables import Tables, ends, laid_off, loose, wanted, worth
from cardhall_bots.luck.rummies.turns import discards
from cardhall_bots.luck.tricks import size

# How ready a seat is to show its hand is judged at these features of `showings`.
_GIN_CASES = np.array([(1, 0, 8, 5, 0), (1, 0, 8, 12, 8), (1, 0, 3, 12, 3)]).T
_RUMMY_CASES = np.array([(1, 1, 6, 6), (1, 1, 3, 6), (1, 1, 6, 3)]).T


def features(game: str, at: Tables, habits: Habits) -> Array:
    """As [table, seat, feature], beginning with the seat whose turn it is."""
    hands, is_gin = at.hands, game == "gin-rummy"
    stock, pile, opens, limit = (each[:, None] for each in (at.stock, at.pile, at.opens, at.limit))
    left = loose(game, hands)
    in_melds, own_ends = hands ^ left, ends(game, hands ^ left)
    if is_gin:
        theirs = own_ends[:, ::-1]
    else:  # A seat's melds will soon be open to all.
        opens = opens | own_ends
        left = left ^ laid_off(left, opens)
        theirs = np.bitwise_or.reduce(own_ends, axis=1, keepdims=True)
    idle, rest = left & ~near(left), without_highest(left)
    deadwood, count, stock_size = worth(game, left), size(left), np.maximum(size(stock), 1)
    outs = wanted(game, left) | own_ends | opens
    next_throws = _next_throws(game, at, left, habits)

    # What the seat before is likely to throw.
    spare, spare_idle = np.roll(left, 1, axis=1), np.roll(idle, 1, axis=1)
    throws = [*(np.roll(each, 1, axis=1) for each in next_throws), spare_idle, spare]
    gains = _Gains(game, hands, opens, deadwood, limit, outs & (stock | spare))
    show = habits["show"][at.origin[:, None], at.seats()] @ (_GIN_CASES if is_gin else _RUMMY_CASES)
    columns = [
        *(np.minimum(deadwood, most) for most in (1, 5, 12, 25, 130)),
        *(np.minimum(count, most) for most in (1, 2, 3, 5, 13)),
        *(np.minimum(worth(game, rest), most) for most in (10, 20, 60)),
        worth(game, left ^ laid_off(left, theirs)),
        size(left & theirs),
        *(each for cards in (idle, in_melds, hands) for each in (worth(game, cards), size(cards))),
        size(near(left) & stock) / stock_size,
        *(gains.of(stock) / stock_size),
        *(column for cards in throws for column in gains.of(cards)[:3]),
        *(worth(game, each) for each in next_throws),
        *(gains.of(stock & wanted(game, left ^ next_throws[0]))[:3] / stock_size),
        *sigmoid(show).transpose(2, 0, 1),
        np.arange(hands.shape[1]),
        stock_size,
        np.minimum(at.turns[:, None], 40),
        worth(game, stock) / stock_size,
    ]
    if is_gin:
        columns += [deadwood <= limit, (deadwood <= limit) * deadwood, limit]
    else:
        columns += [size(opens & stock), hands.shape[1]]
    if game == "rummy-500":
        columns += [at.melded, size(pile)]
        for depth in 4, 7:  # What a dig could bring, now or with the next card.
            top = np.bitwise_or.reduce(at.tops[:, :depth], axis=1, keepdims=True)
            together = left | top
            still = loose(game, together)
            soon = wanted(game, still) & ~wanted(game, left)
            columns += [worth(game, together ^ still), worth(game, soon & stock) / stock_size]
            columns += [worth(game, soon & spare), worth(game, soon & spare_idle)]
    return np.stack(np.broadcast_arrays(*columns), axis=2, dtype=np.float32)


def _next_throws(game: str, at: Tables, left: Array, habits: Habits) -> list[Array]:
    """The card that each seat likes least, and then the two after it."""
    players = left.shape[1]
    each_seat = at.pick(np.arange(len(left)).repeat(players))._replace(hands=at.hands.reshape(-1, 1))
    among, cards = discards(game, each_seat, left.ravel())
    liked = likings(among, habits["discard"][each_seat.origin, at.seats().ravel()])
    thrown = np.take_along_axis(cards, np.argsort(-liked, axis=1, kind="stable")[:, :3], axis=1)
    return [thrown[:, 0].reshape(left.shape), thrown[:, 1:].sum(axis=1).reshape(left.shape)]


class _Gains:
    """What each of some cards would do for each hand."""

    def __init__(
        self, game: str, hands: Array, opens: Array, deadwood: Array, limit: Array, cards: Array
    ) -> None:
        self.shape, (self.hand, out) = hands.shape, each_card(cards.ravel())
        self.card = 1 << out
        held, opens, deadwood, limit = (
            np.broadcast_to(each, hands.shape).ravel()[self.hand] for each in (hands, opens, deadwood, limit)
        )
        left = loose(game, held | self.card)
        kept = without_highest(left ^ laid_off(left, opens))
        after, count, gain = worth(game, kept), size(kept), worth(game, self.card)
        self.results = [deadwood - after, after <= limit, count <= 1, count >= 0, count == 0, count <= 2]
        self.results += [after <= 20, gain]

    def of(self, cards: Array) -> Array:
        """Summed over those that are among these, as [result, table, seat]."""
        among = np.broadcast_to(cards, self.shape).ravel()[self.hand] & self.card != 0
        sums = [np.bincount(self.hand[among], each[among], np.prod(self.shape)) for each in self.results]
        return np.reshape(sums, (len(sums), *self.shape))
