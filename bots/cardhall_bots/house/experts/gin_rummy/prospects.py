"""Describes the hands that the expert might keep. A change here needs its network fitted again."""

from collections.abc import Sequence

import numpy as np

from cardhall.engine.games import View
from cardhall_bots.house.experts.gin_rummy.hands import (
    VALUES,
    each_card,
    flags,
    how_many,
    loose_cards,
    near,
    outs,
    points,
    without_highest,
)
from cardhall_bots.house.experts.gin_rummy.reading import Guesses, Reading
from cardhall_bots.house.experts.network import Array

HIGHEST_BONUS = 50  # The network has met no higher one.
_HIGHEST_FIRST = np.argsort(-(np.arange(52) % 13), kind="stable")
_AT_MOST = (VALUES[:, None] <= np.arange(11)).astype(np.float32)
_LISTED = 4  # So many of the highest loose cards are described one by one.


def _rules_and_score(view: View) -> tuple[float, ...]:
    shown, seat, options = view.gin_rummy, view.seat, view.options
    assert shown is not None and seat is not None
    turns_left = min(shown.stock_size - 2, options["max_turns"] - shown.turns_played - 1)
    mine, theirs = (options["target"] - view.scores[each] for each in (seat, 1 - seat))
    return (
        shown.knock_limit,
        min(turns_left, 8),
        min(turns_left, 2),
        min(mine, 100),
        min(mine, 25),
        min(theirs, 100),
        min(theirs, 25),
        min(options["gin_bonus"], HIGHEST_BONUS),
        min(options["undercut_bonus"], HIGHEST_BONUS),
    )


def _two_away(drawn: Array) -> Array:
    """For each card, the chance that the next two draws make a meld with it."""
    suits = drawn.reshape(-1, 4, 13)
    wide = np.zeros((len(suits), 4, 17), suits.dtype)
    wide[:, :, 2:-2] = suits
    a, b, c, d = (wide[:, :, start : start + 13] for start in (0, 1, 3, 4))
    others, squares = (each.sum(axis=1, keepdims=True) - each for each in (suits, suits * suits))
    chances: Array = a * b + b * c + c * d + (others * others - squares) / 2
    return chances.reshape(-1, 52)


class Prospects:
    """Hands of ten cards. Each belongs to one view, and is kept after a discard, or with -1 before a draw."""

    def __init__(
        self, views: Sequence[View], reading: Reading, guesses: Guesses, view: Array, hand: Array, card: Array
    ) -> None:
        self.reading, self.guesses, self.view, self.hand, self.card = reading, guesses, view, hand, card
        self.rules = np.array([_rules_and_score(each) for each in views], np.float32)
        self.limit = self.rules[view, 0].astype(int)
        in_stock = (1 - guesses.held) * flags(reading.unseen)
        self.drawn = in_stock / in_stock.sum(axis=1, keepdims=True)
        self.loose = loose_cards(hand)
        self.deadwood, self.count = points(self.loose), how_many(self.loose)

        # From here on, a row for each unseen card that would join a meld of each hand.
        of, out = each_card(outs(hand) & reading.unseen[view])
        after = loose_cards(hand[of] | 1 << out)
        joins = after >> out & 1 == 0
        self.of, self.out, self.after = of[joins], out[joins], after[joins]
        self.chance = self.drawn[view[self.of], self.out]
        self.offer = guesses.spare[view[self.of], self.out]  # The opponent may throw it.

    def features(self) -> Array:
        """A row for each hand."""
        deadwood, count = self.deadwood, self.count
        own = [
            *(np.minimum(deadwood, most) for most in (1, 5, 12, 25, 100)),
            deadwood <= self.limit,
            *(np.minimum(count, most) for most in (1, 2, 3, 4, 5, 7, 10)),
            how_many(self.hand & self.reading.exposed[self.view]),
            self.card < 0,
            *(guess[self.view, self.card] * (self.card >= 0) for guess in self.guesses[2:]),
            *self._next_card(),
            *self._two_cards(),
            *self._loose_cards(),
        ]
        return np.hstack([np.array(own).T, self._opponent()[self.view], self.rules[self.view]])

    def _opponent(self) -> Array:
        reading, guesses = self.reading, self.guesses
        spare = guesses.spare * flags(reading.unseen | reading.known)
        guessed = [
            spare @ VALUES,
            spare.sum(axis=1),
            spare @ (VALUES > 5),
            points(reading.known),
            (self.drawn * guesses.gin).sum(axis=1),
            (self.drawn * guesses.gain).sum(axis=1),
            (self.drawn * guesses.wanted).sum(axis=1),
            self.drawn @ VALUES,
        ]
        return np.hstack([np.array(guessed).T, reading.numbers])

    def _totals(self, of: Array, *columns: Array) -> list[Array]:
        return [np.bincount(of, column, len(self.hand)) for column in columns]

    def _next_card(self) -> list[Array]:
        """What one more card may do, from the stock or from the opponent."""
        of, chance, offer, view = self.of, self.chance, self.offer, self.view
        kept = without_highest(self.after)
        left, count = points(kept), how_many(kept)
        gain, margin = self.deadwood[of] - left, self.limit[of] - left
        extends = self.after == self.loose[of]
        shunned = near(self.reading.exposed)[view[of]] >> self.out & 1
        baited = near(self.reading.gave[view] | (self.card >= 0) << self.card.clip(0))[of] >> self.out & 1
        from_stock = (1, extends, gain, self.count[of] - count, margin >= 0, margin.clip(0), left <= 4)
        from_stock_too = (count == 0, count <= 1, count <= 2, count <= 3)
        offered = (1, gain, margin >= 0, count == 0, VALUES[self.out], shunned, baited)
        laid_off = (extends, extends * VALUES[self.out])  # If this hand knocks.
        rest = points(without_highest(self.loose))
        at_most = self.drawn @ _AT_MOST  # The chance to draw this value or a lower one.
        return [
            *self._totals(of, *(chance * each for each in (*from_stock, *from_stock_too))),
            *self._totals(of, *(offer * each for each in (*offered, *laid_off))),
            *self._totals(of, count == 0, extends * self.guesses.held[view[of], self.out]),
            rest,
            np.minimum(rest, 10),
            at_most.cumsum(axis=1)[view, (self.deadwood - rest - 1).clip(0)],
            at_most[view, (self.limit - rest).clip(0)],
        ]

    def _two_cards(self) -> list[Array]:
        """What two lucky cards may do together."""
        of, first = self.of, 1 << self.out
        longer = self.hand[of] | first
        # Each pair comes once: of two cards that could come in either order, the higher is second.
        either_order = outs(self.hand)[of] & first - 1
        row, second = each_card(outs(longer) & self.reading.unseen[self.view[of]] & ~either_order)
        of, view = of[row], self.view[of[row]]
        after = loose_cards(longer[row] | 1 << second)
        chance = (self.chance + self.offer / 30)[row] * self.drawn[view, second]
        chance = chance * (after & (first[row] | 1 << second) == 0)
        kept = without_highest(without_highest(after))
        left, count = points(kept), how_many(kept)
        results = (1, self.deadwood[of] - left, left <= self.limit[of], count == 0, count <= 1, count <= 3)
        return self._totals(of, *(chance * each for each in results))

    def _loose_cards(self) -> list[Array]:
        """The loose cards: how likely each is to stay loose, and to suit the opponent."""
        order = np.argsort(1 - flags(self.loose)[:, _HIGHEST_FIRST], axis=1, kind="stable")
        cards, is_loose = _HIGHEST_FIRST[order[:, :10]], np.arange(10) < self.count[:, None]
        row, place = np.nonzero((self.loose[self.of] & ~self.after)[:, None] >> cards[self.of] & 1)
        chance = (self.chance + self.offer / 30)[row]
        one_away = np.bincount(self.of[row] * 10 + place, chance, cards.size).reshape(cards.shape)
        value = VALUES[cards] * is_loose
        two_away, wanted, fits, gin, gain = (
            each[self.view[:, None], cards] * is_loose for each in (_two_away(self.drawn), *self.guesses[2:])
        )
        idle, stays = is_loose & (one_away == 0), is_loose / (1 + 12 * one_away + 40 * two_away)
        summed = (idle, idle * value, value / (1 + 4 * one_away), stays, stays * value, two_away)
        summed_too = (
            two_away * value,
            two_away * idle,
            wanted,
            wanted * stays,
            fits,
            fits * value,
            gin,
            gain,
        )
        idle_values = np.sort(idle * value, axis=1)
        return [
            *np.array([*summed, *summed_too]).sum(axis=2),
            *(np.minimum(idle.sum(axis=1), most) for most in (1, 2)),
            idle_values[:, -1],
            idle_values[:, -2],
            np.where(idle, wanted, 1).min(axis=1),  # Whether a safe discard is in store.
            *(column for each in (value, one_away, two_away, wanted) for column in each.T[:_LISTED]),
        ]
