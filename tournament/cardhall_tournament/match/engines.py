"""The little that the referee needs of an engine, and the engine in this process."""

from collections.abc import Mapping, Sequence
from operator import add
from typing import Protocol

from msgspec.structs import replace

import cardhall
from cardhall import Observation, Outcome
from cardhall.engine.dealing import Deal
from cardhall.engine.state import RoundResult, Start, places


class Game(Protocol):
    """One game in play."""

    @property
    def acting_seats(self) -> tuple[int, ...]: ...

    @property
    def outcome(self) -> Outcome | None: ...

    @property
    def last_round(self) -> RoundResult | None: ...

    def observe(self, seat: int) -> Observation:
        """With the events since this seat was last observed."""

    def apply(self, seat: int, move: str) -> None:
        """Raises IllegalMove or UnreadableMove for the mover's mistake, and Failure for the engine's."""


class LocalGame:
    def __init__(
        self,
        game: str,
        players: int,
        options: Mapping[str, int],
        seed: str,
        start: Start | None = None,
        deals: Sequence[Deal] = (),
    ) -> None:
        self._log = cardhall.Log()
        self._told = [0] * players
        self._state = cardhall.start(
            game, players=players, options=options, seed=seed, start=start, deals=deals, log=self._log
        )
        self.acting_seats = self._state.acting_seats

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def last_round(self) -> RoundResult | None:
        return self._state.last_round

    def observe(self, seat: int) -> Observation:
        since, self._told[seat] = self._told[seat], len(self._log)
        return cardhall.observe(self._state, seat, self._log, since)

    def apply(self, seat: int, move: str) -> None:
        self._state = cardhall.apply(self._state, seat, move, self._log)
        self.acting_seats = self._state.acting_seats


class OneRound:
    """Ends a game with its first round, though the bots see the options and scores of the whole game."""

    def __init__(self, game: Game, start: Start) -> None:
        self._game, self._start = game, start

    @property
    def acting_seats(self) -> tuple[int, ...]:
        return () if self._game.last_round else self._game.acting_seats

    @property
    def last_round(self) -> RoundResult | None:
        return self._game.last_round

    @property
    def outcome(self) -> Outcome | None:
        result = self._game.last_round
        if self._game.outcome or not result:
            return self._game.outcome
        scores = tuple(map(add, self._start.scores, [seat.points for seat in result.seats]))
        return Outcome(scores, places(scores), "max-rounds", ())

    def observe(self, seat: int) -> Observation:
        seen = self._game.observe(seat)
        if self._game.outcome or not self._game.last_round:
            return seen
        # The engine has dealt the next round, which nobody will play.
        end = [event.kind for event in seen.events].index("round-end")
        return replace(seen, events=seen.events[: end + 1])

    def apply(self, seat: int, move: str) -> None:
        self._game.apply(seat, move)
