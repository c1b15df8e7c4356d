"""Scoring a deal that was played by rounds. docs/statistics.md explains the method."""

from collections.abc import Sequence
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall_tournament.ratings.results import Floats, Ints

_LAST_DEAL_TO_LEARN_FROM = 512
_CELLS = 40_000  # Playouts, times their rounds, times the seats. It sets the cost of valuing a position.
_LEAST_PLAYOUTS, _MOST_PLAYOUTS = 50, 2000


class Round(NamedTuple):
    """One round, as it went in one seating."""

    number: int
    dealer: int
    before: tuple[int, ...]  # The scores. This and `points` are by seat.
    points: tuple[int, ...]
    next_dealer: int
    candidate: int  # Its seat.
    forfeited: frozenset[int] = frozenset()


class WinChances:
    """Values a position by playing the game on many times, with rounds drawn at random from `rounds`.

    Every position meets the same draws, so most of their luck cancels in the difference between two.
    """

    def __init__(self, rounds: Sequence[Round], target: int, max_rounds: int) -> None:
        """A target below 0 is reached by the lowest score, in a game of penalties."""
        self._target, self._max_rounds = target, max_rounds
        self._known: dict[tuple[tuple[int, ...], int, int], Floats] = {}
        players = len(rounds[0].points)
        # Seats are counted from the dealer here, so that a round can be used whoever deals.
        points = np.array(
            [each.points[each.dealer :] + each.points[: each.dealer] for each in rounds], np.int32
        )
        passes = np.array([each.next_dealer - each.dealer for each in rounds])
        rng, length = np.random.default_rng(len(rounds)), min(8, max_rounds)
        while True:
            playouts = min(max(_CELLS // (length * players), _LEAST_PLAYOUTS), _MOST_PLAYOUTS)
            drawn = rng.integers(len(rounds), size=(playouts, length))
            dealers = passes[drawn].cumsum(axis=1) - passes[drawn]
            seats = (np.arange(players)[:, None, None] - dealers) % players
            self._gained = points[drawn, seats].cumsum(axis=2, dtype=np.int32)  # [seat, playout, round]
            if length == max_rounds or self._is_won(self._gained).any(axis=1).mean() >= 0.99:
                break
            length = min(length * 3 // 2, max_rounds)

    def _is_won(self, scores: Ints) -> NDArray[np.bool_]:
        top = scores.max(axis=0)
        reached = top >= self._target if self._target > 0 else scores.min(axis=0) <= self._target
        is_won: NDArray[np.bool_] = reached & ((scores == top).sum(axis=0) == 1)
        return is_won

    def after(self, round: Round) -> Floats:
        """For each seat, the chance that the candidate finishes ahead of it. A tie counts half."""
        rounds_left = min(self._max_rounds - round.number, self._gained.shape[2])
        position = tuple(map(add, round.before, round.points)), round.next_dealer, rounds_left
        if position not in self._known:
            self._known[position] = self._play_on(*position)
        chances: Floats = self._known[position][round.candidate].copy()
        return chances

    def _play_on(self, scores: tuple[int, ...], dealer: int, rounds_left: int) -> Floats:
        finals = np.array(scores, np.int32)[:, None]
        if rounds_left and not self._is_won(finals):
            ahead = np.roll(self._gained[:, :, :rounds_left], dealer, axis=0) + finals[:, None]
            ends = self._is_won(ahead)
            ends[:, -1] = True
            finals = ahead[:, np.arange(len(ends)), ends.argmax(axis=1)]
        chances: Floats = (1 + np.sign(finals[:, None] - finals).mean(axis=2)) / 2
        return chances


class PairedRounds:
    """Give it the deals in schedule order. A score then depends on nothing but that deal and earlier ones."""

    def __init__(self, target: int, max_rounds: int) -> None:
        self._target, self._max_rounds = target, max_rounds
        self._deals = 0
        self._seen: list[Round] = []
        self._chances: WinChances

    def score(self, deal: Sequence[Sequence[Round]]) -> float:
        """Of a deal's rounds, each in all its seatings. It may lie outside 0 to 1."""
        self._deals += 1
        if self._deals <= _LAST_DEAL_TO_LEARN_FROM:
            self._seen += [round for seatings in deal for round in seatings]
            if self._deals.bit_count() == 1:
                self._chances = WinChances(self._seen, self._target, self._max_rounds)
        return 0.5 + sum(map(self._gain, deal))

    def _gain(self, seatings: Sequence[Round]) -> float:
        # The seats' values in one position average a half, so a round that always went alike adds nothing.
        outcomes = {(round.points, round.next_dealer) for round in seatings}
        if len(outcomes) == 1 and not any(round.forfeited for round in seatings):
            return 0.0
        return sum(map(self._value, seatings)) / len(seatings) - 0.5

    def _value(self, round: Round) -> float:
        """The share of its opponents that the candidate can expect to beat. A forfeit is a last place."""
        chances, forfeited = self._chances.after(round), [*round.forfeited]
        if round.candidate in forfeited:
            chances[:] = 0
        chances[forfeited] = 0.5 if round.candidate in forfeited else 1
        return float(chances.sum() - chances[round.candidate]) / (len(chances) - 1)
