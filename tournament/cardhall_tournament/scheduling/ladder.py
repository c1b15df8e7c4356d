"""The ladder: it has no stages, and always chooses the table from which it expects to learn the most."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_INFORMATION, win_chance
from cardhall_tournament.ratings.results import Floats

# A version comes first until it has this many games.
NEW_GAMES = 40
# Each bot plays a share of its games against the anchor. The others are against its neighbours, so without
# these a group that had a lucky start could drift away from the scale, and never be brought back.
# A small field has few other ways to the anchor, so its share is larger.
_ANCHOR_SHARE_BOUNDS = (0.04, 0.3)
_ANCHOR_SHARE_TIMES_BOTS = 2
_FAR_OFF_WEIGHT = 0.2  # However far from the anchor a bot seems, it keeps this much of its share.
# A bot's rating is worth knowing even when it has no neighbour.
_LONELY_WORTH = 0.5


class Contender(NamedTuple):
    id: int
    team: str  # Its own name, if it has no team.
    is_house: bool
    rating: float
    games: int  # With those in play.
    information: float  # From those games: the inverse of its strength's variance.
    anchor_games: int  # Those of its games that were against the anchor.


def _closeness(gaps: Floats) -> Floats:
    """A game tells the most when either side may win it."""
    chance = win_chance(gaps)
    return 4 * chance * (1 - chance)


class Ladder:
    def __init__(self, contenders: Sequence[Contender], seats: int, rng: np.random.Generator) -> None:
        """The first contender is the anchor of the ratings."""
        self._seats, self._rng = seats, rng
        self._ids = [each.id for each in contenders]
        self._team = np.unique([each.team for each in contenders], return_inverse=True)[1]
        self._is_house = np.array([each.is_house for each in contenders], bool)
        self._strength = np.array([each.rating for each in contenders]) / ELO
        self._games = np.array([each.games for each in contenders])
        self._anchor_games = np.array([each.anchor_games for each in contenders])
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

    def next_table(self, resting: Collection[int] = (), among: Collection[int] = ()) -> list[int] | None:
        """The ids of the bots to seat, or None if too few teams are left. One is from `among`, if given."""
        awake = ~np.isin(self._ids, [*resting])
        leads = awake & np.isin(self._ids, [*among]) if among else awake
        if self._is_house[leads].all() or len({*self._team[awake].tolist()}) < self._seats:
            return None
        need = self._worth * self._information**-1.5  # The power is what a game takes off a bot's error.
        is_new = leads & (self._games < NEW_GAMES)
        owed = np.where(leads & (self._team != self._team[0]), self._anchor_games_owed(), 0)
        if is_new.any():
            first = int(np.argmax(np.where(is_new, -self._games, -np.inf)))
            chosen = [first, 0] if owed[first] > 0 else [first]
        elif owed.max() > 0:
            chosen = [int(np.argmax(owed)), 0]
        else:
            chosen = [int(np.argmax(np.where(leads, need, -1)))]
        while len(chosen) < self._seats:
            free = awake & ~np.isin(self._team, self._team[chosen])
            weights = free * (self._closeness_to(chosen[0]) ** 4 * need + 1e-300)
            chosen.append(int(self._rng.choice(len(weights), p=weights / weights.sum())))
        return [self._ids[index] for index in chosen]

    def _anchor_games_owed(self) -> Floats:
        share = np.clip(_ANCHOR_SHARE_TIMES_BOTS / len(self._ids), *_ANCHOR_SHARE_BOUNDS)
        weight = _FAR_OFF_WEIGHT + (1 - _FAR_OFF_WEIGHT) * self._closeness_to(0)
        # At least the usual number, or a bot with no neighbour would be forgotten.
        games = np.maximum(self._games, self._games[1:].mean())
        owed: Floats = share * weight * games - self._anchor_games
        return owed

    def _closeness_to(self, index: int) -> Floats:
        return _closeness(self._strength - self._strength[index])

    def count_in(self, table: list[int], games: int) -> None:
        """Until the next fit, games that have been sent out count as played."""
        indexes = [self._ids.index(id) for id in table if id in self._ids]
        for index in indexes:
            self._games[index] += games
            self._anchor_games[index] += games * (0 in indexes)
            self._information[index] += (
                games * (self._closeness_to(index)[indexes].sum() - 1) * 0.75 / (self._seats + 1)
            )
