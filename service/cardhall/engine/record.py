"""A game record: all that is needed to play a game again."""

from typing import Any

from msgspec import Struct

from cardhall.engine.cards import Card
from cardhall.engine.dealing import Deal
from cardhall.engine.events import Log
from cardhall.engine.play import start
from cardhall.engine.state import SeatMove, Start, State, Value

RECORD_VERSION = 1


class Fault(Value, frozen=True):
    seat: int
    kind: str
    move_index: int
    detail: str


class Result(Value, frozen=True):
    """How a league counted the game: its places put forfeits last."""

    scores: tuple[int, ...]
    places: tuple[int, ...]
    faults: tuple[Fault, ...]


class Stroke(Value, frozen=True):
    """The luck of one deal, or of one card that was turned up."""

    round: int
    move: int  # How many moves had been made once it was known.
    luck: tuple[float, ...]  # By seat, in the share of its rivals that it may expect to beat.
    card: Card | None = None  # None for a deal.


class RoundLuck(Value, frozen=True):
    round: int
    luck: tuple[float, ...]


class Luck(Value, frozen=True):
    rounds: tuple[RoundLuck, ...]
    strokes: tuple[Stroke, ...]  # Those that mattered most.


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    format_version: int
    game: str
    players: int
    seed: str
    options: dict[str, Any]
    deals: tuple[Deal, ...]
    moves: tuple[SeatMove, ...]
    start: Start | None = None
    # The rest is a league's.
    bots: tuple[str, ...]
    id: str | None = None
    stage: int | None = None
    deal: int | None = None
    result: Result | None = None
    seating: int | None = None
    versions: tuple[str, ...] = ()
    played_at: str | None = None
    move_ms: tuple[float, ...] = ()
    superseded: bool | None = None
    notes: tuple[str, ...] = ()
    hints: tuple[int, ...] = ()  # A table's, by seat.
    luck: tuple[float, ...] = ()  # By seat, if it was worked out.

    def first_state(self, log: Log | None = None) -> State:
        """The state before the first move."""
        return start(
            self.game,
            players=self.players,
            options=self.options,
            seed=self.seed,
            deals=self.deals,
            start=self.start,
            log=log,
        )
