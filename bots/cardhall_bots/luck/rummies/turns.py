"""The three choices of a turn, and where they may lead before the next card is drawn from the stock."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardhall_bots.house.experts.gin_rummy.hands import (
    above,
    below,
    in_runs,
    near,
    points,
    same_rank,
    without_highest,
)
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck.habits import Habits, Options, likings, one_by_one, options
from cardhall_bots.luck.rummies.tables import TOPS, Tables, ends, laid_off, loose, wanted, worth
from cardhall_bots.luck.tricks import place, size

MOST_DISCARDS = 13
_TAKES_FORESEEN = 4  # In a row. After those, the seat is taken to draw.
_GIN_BONUS = _UNDERCUT_BONUS = 25

# From log odds as [table, option] and the chance of each table, a share for each option that is followed.
Follow = Callable[[Array, Array], Array]


def pickups(game: str, at: Tables) -> Options:
    """An option is how many cards to take from the pile. With none, the seat draws."""
    hand, deepest = at.hands[:, :1], TOPS if game == "rummy-500" else 1
    cards = np.column_stack([at.turn * 0, at.tops[:, :deepest]])
    depth, taken = np.arange(deepest + 1), np.bitwise_or.accumulate(cards, axis=1)
    fits = (wanted(game, hand | taken ^ cards) | at.opens[:, None]) & cards != 0
    if game == "rummy-500":
        own = [depth > 1, depth > 3, depth > 5, depth]
    else:
        before, after = loose(game, hand | taken).T
        gain = np.outer(worth(game, before) - worth(game, without_highest(after)), depth)
        own = [cards & ~after[:, None] != 0, gain > 0, gain.clip(-3, 6), cards & near(before)[:, None] != 0]
    allowed = (depth == 0) | (cards != 0) & (fits | (depth == 1))
    return options([depth > 0, fits, worth(game, cards) * ~fits, *own], allowed)


def showings(game: str, at: Tables, left: Array) -> Options:
    """Whether to knock, or else to put down all that the hand allows. `left` is its loose cards."""
    if game == "gin-rummy":
        deadwood, turns = worth(game, without_highest(left)), np.minimum(at.turns, 16)
        can, signs = deadwood <= at.limit, [deadwood == 0, deadwood, turns, deadwood * (turns > 7)]
    else:
        has_meld, nearest = left != at.hands[:, 0], size(at.hands[:, 1:]).min(axis=1)
        can = has_meld | (left & at.opens != 0)
        signs = [has_meld * each for each in (1, size(left).clip(2, 6), nearest.clip(2, 6))]
    return options([np.outer(each, [0, 1]) for each in (can, *signs)], np.column_stack([can | True, can]))


def discards(game: str, at: Tables, left: Array, least: int = 1) -> tuple[Options, Array]:
    """With the card of each option. Only loose cards are thought of."""
    most = min(size(left).max(initial=least), MOST_DISCARDS)
    cards, hand, left = one_by_one(left, most), at.hands[:, :1], left[:, None]
    dead, value, order = (at.pile | at.down)[:, None], points(cards), place(cards)
    of_rank, next_door = same_rank(cards)[0], above(cards) | below(cards)
    features = [
        value,
        value * np.minimum(at.turns[:, None], 16) / 16,
        size(wanted(game, hand ^ cards) & ~dead & ~cards),
        size(wanted(game, left ^ cards)),
        size(of_rank & left),
        size(next_door & left),
        size((of_rank | next_door) & dead),
        order / 13,
        order % 13,
        order % 13 == 0,
    ]
    return options(features, cards != 0), cards


class Ahead(NamedTuple):
    drawing: Tables  # Where a seat is about to draw.
    ended: Tables  # Where the round is over. `melded` holds its points.


class Turns:
    """Plays on by each seat's habits."""

    def __init__(self, game: str, habits: Habits, follow: Follow) -> None:
        self.game, self.habits, self.follow = game, habits, follow
        self.ended: list[Tables] = []

    def after(self, at: Tables, cards: Array) -> Ahead:
        """Each of the cards has just been drawn, or is 0 at the deal."""
        drew = at._replace(stock=at.stock & ~cards).holding(at.hands[:, 0] | cards).pick(cards != 0)
        self.ended, drawing = [], []
        at = Tables.joined([at.pick(cards == 0), self._finish(drew)])
        for _ in range(_TAKES_FORESEEN):
            if not len(at.turn):
                break
            took, at = self._pick_up(at)
            if self.game == "gin-rummy" and (first := at.turns == 0).any():  # The dealer is asked too.
                also, passed = self._pick_up(at.pick(first).passed_on())
                took, at = Tables.joined([took, also]), Tables.joined([at.pick(~first), passed.passed_on()])
            drawing.append(at)
            at = self._finish(took)
        at = Tables.joined([*drawing, at])
        if self.game == "rummy-500":
            at = self._end(at, at.stock == 0)
        return Ahead(at, Tables.joined(self.ended))

    def _choose(self, at: Tables, kind: str, among: Options) -> tuple[Tables, Array, Array]:
        """The tables that follow, the place in `at` that each came from, and the option that led to it."""
        shares = self.follow(likings(among, self.habits[kind][at.origin, at.turn]), at.chance)
        which, option = np.nonzero(shares)
        return at.pick(which)._replace(chance=at.chance[which] * shares[which, option]), which, option

    def _pick_up(self, at: Tables) -> tuple[Tables, Tables]:
        """Those where the seat takes from the pile, with that done, and those where it does not."""
        at, _, depths = self._choose(at, "pickup", pickups(self.game, at))
        took, depth = at.pick(depths > 0), depths[depths > 0, None]
        cards = np.bitwise_or.reduce(took.tops * (np.arange(TOPS) < depth), axis=1)
        tops = np.take_along_axis(np.hstack([took.tops, took.tops * 0]), np.arange(TOPS) + depth, axis=1)
        took = took._replace(pile=took.pile & ~cards, tops=tops).holding(took.hands[:, 0] | cards)
        return took, at.pick(depths == 0)

    def _finish(self, at: Tables) -> Tables:
        """The rest of a turn, once the seat has its card."""
        left = loose(self.game, at.hands[:, 0])
        at, which, shows = self._choose(at, "show", showings(self.game, at, left))
        left, shows = left[which], (shows == 1) | (left[which] == 0)
        if self.game == "gin-rummy":
            self._knock(at.pick(shows), left[shows])
            at, left = at.pick(~shows), left[~shows]
        else:
            at = self._put_down(at, left, shows)
            left = (left & at.hands[:, 0])[size(at.hands[:, 0]) > 1]
            is_out = size(at.hands[:, 0]) <= 1
            at = self._end(at.holding(at.hands[:, 0] * ~is_out), is_out)

        among, cards = discards(self.game, at, left)
        at, which, option = self._choose(at, "discard", among)
        card = cards[which, option]
        at = at._replace(pile=at.pile | card, tops=np.column_stack([card, at.tops[:, :-1]]))
        at = at._replace(turns=at.turns + 1).holding(at.hands[:, 0] ^ card).passed_on()
        if self.game == "gin-rummy":
            self.ended.append(at.pick(size(at.stock) <= 2))
            return at.pick(size(at.stock) > 2)
        if self.game == "rummy":
            shuffled = (at.pile ^ card) * (at.stock == 0)
            return at._replace(stock=at.stock | shuffled, pile=at.pile ^ shuffled)
        return at

    def _knock(self, at: Tables, left: Array) -> None:
        deadwood, theirs = worth(self.game, without_highest(left)), loose(self.game, at.hands[:, 1])
        theirs ^= laid_off(theirs, ends(self.game, at.hands[:, 0] ^ left)) * (deadwood > 0)
        lead = worth(self.game, theirs) - deadwood
        lead += np.where(deadwood == 0, _GIN_BONUS, -_UNDERCUT_BONUS * (lead <= 0))
        self.ended.append(at._replace(melded=np.outer(lead, [1, 0])))

    def _put_down(self, at: Tables, left: Array, shows: Array) -> Tables:
        melds = (at.hands[:, 0] ^ left) * shows
        opens = at.opens | ends(self.game, melds)
        laid = laid_off(left, opens) * shows
        down, melded = at.down | melds | laid, at.melded.copy()
        on_runs = laid & in_runs(down)
        melded[:, 0] += worth(self.game, melds | laid)
        at = at._replace(down=down, opens=(opens | above(on_runs) | below(on_runs)) & ~down, melded=melded)
        return at.holding(at.hands[:, 0] ^ melds ^ laid)

    def _end(self, at: Tables, over: Array) -> Tables:
        """Scores the rounds that are over, and gives the others."""
        ended = at.pick(over)
        held = worth(self.game, ended.hands)
        if self.game == "rummy":
            scored = held.sum(axis=1, keepdims=True) * (np.arange(held.shape[1]) == 0)
        else:
            scored = ended.melded - held
        self.ended.append(ended._replace(melded=scored))
        return at.pick(~over)
