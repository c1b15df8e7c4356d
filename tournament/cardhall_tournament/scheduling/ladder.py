"""The ladder: it has no stages, and always chooses the table from which it expects to learn the most."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_INFORMATION, win_chance
from cardhall_tournament.ratings.results import Floats

# A version comes first until it has this many games.
NEW_GAMES = 40
# The share of tables with a house bot, which keeps the scale in place. Any entry may get one of these.
_HOUSE_SHARE = 0.1
# A bot's rating is worth knowing even when it has no neighbour.
_LONELY_WORTH = 0.5


class Contender(NamedTuple):
    id: int
    team: str  # Its own name, if it has no team.
    is_house: bool
    rating: float
    games: int  # With those in play.
    information: float  # From those games: the inverse of its strength's variance.


def _closeness(gaps: Floats) -> Floats:
    """A game tells the most when either side may win it."""
    chance = win_chance(gaps)
    return 4 * chance * (1 - chance)


class Ladder:
    def __init__(self, contenders: Sequence[Contender], seats: int, rng: np.random.Generator) -> None:
        self._seats, self._rng = seats, rng
        self._ids = [each.id for each in contenders]
        self._team = np.unique([each.team for each in contenders], return_inverse=True)[1]
        self._is_house = np.array([each.is_house for each in contenders], bool)
        self._strength = np.array([each.rating for each in contenders]) / ELO
        self._games = np.array([each.games for each in contenders])
        self._information = np.array([each.information for each in contenders]) + PRIOR_INFORMATION
        self._worth = self._weigh_games()

    def _weigh_games(self) -> Floats:
        """For each bot, what its best game tells, times the neighbours whose order that may put right."""
        variance = 1 / self._information[:, None] + 1 / self._information + 0.05
        gaps = self._strength[:, None] - self._strength
        np.fill_diagonal(gaps, 100)  # Or a bot that is far from all others would take every table.
        neighbours = (np.exp(-(gaps**2) / variance / 2) / np.sqrt(variance)).sum(axis=1)
        worth: Floats = (neighbours + _LONELY_WORTH) * _closeness(abs(gaps).min(axis=1, initial=100))
        return worth

    def next_table(self, resting: Collection[int] = ()) -> list[int] | None:
        """The ids of the bots to seat, or None if there are too few teams to fill a table."""
        awake = ~np.isin(self._ids, [*resting])
        if self._is_house[awake].all() or len({*self._team[awake].tolist()}) < self._seats:
            return None
        need = self._worth * self._information**-1.5  # The power is what a game takes off a bot's error.
        is_new = (self._games < NEW_GAMES) & ~self._is_house & awake
        wants_house = self._rng.random() < _HOUSE_SHARE
        if is_new.any():
            priority = np.where(is_new, -self._games, -np.inf)
        else:
            priority = np.where(self._is_house, -1, self._rng.random(len(need)) if wants_house else need)
        chosen = [int(np.argmax(np.where(awake, priority, -np.inf)))]
        while len(chosen) < self._seats:
            free = awake & ~np.isin(self._team, self._team[chosen])
            if wants_house and len(chosen) == 1 and (free & self._is_house).any():
                free &= self._is_house
            weights = free * (self._closeness_to(chosen[0]) ** 4 * need + 1e-300)
            chosen.append(int(self._rng.choice(len(weights), p=weights / weights.sum())))
        return [self._ids[index] for index in chosen]

    def _closeness_to(self, index: int) -> Floats:
        return _closeness(self._strength - self._strength[index])

    def count_in(self, table: list[int], games: int) -> None:
        """Until the next fit, games that have been sent out count as played."""
        indexes = [self._ids.index(id) for id in table if id in self._ids]
        for index in indexes:
            self._games[index] += games
            self._information[index] += (
                games * (self._closeness_to(index)[indexes].sum() - 1) * 0.75 / (self._seats + 1)
            )
