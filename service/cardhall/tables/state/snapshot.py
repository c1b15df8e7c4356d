"""A table at one moment: its game, its seats and its clocks."""

from typing import Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.cards import put
from cardhall.engine.errors import GameOver
from cardhall.engine.events import Log
from cardhall.engine.state import Outcome, State
from cardhall.tables.errors import BadKey, Cancelled, NotBegun, Resigned
from cardhall.tables.state.setup import WEEK, Setup

Status = Literal["waiting", "playing", "finished", "cancelled"]
BEFORE_THE_DEAL = -1  # As a step, since the first deal's events are at step 0.


class Seat(Struct, frozen=True, kw_only=True):
    """tables.proto describes the first fields."""

    name: str = ""
    bot: str = ""
    player: str = ""
    joined: bool = False
    played: bool = False
    resigned: bool = False
    forfeited: bool = False
    wants_rematch: bool = False
    timeouts: int = 0
    hints: int = 0
    reinvited: int = 0
    bank_seconds: float = 0
    late_in_a_row: int = 0
    hinted_step: int = BEFORE_THE_DEAL
    invitation_hash: str = ""
    key_hash: str = ""

    @property
    def is_player(self) -> bool:
        """Whether a person makes its moves."""
        return not (self.bot or self.resigned)


class Resignation(NamedTuple):
    seats: tuple[int, ...]  # Several may run out of time together.
    move_index: int


class Snapshot(Struct, frozen=True, kw_only=True):
    setup: Setup
    state: State
    log: Log  # The events of the state's last step.
    round_start: State  # Earlier events are made again from here, or from the first deal.
    seats: tuple[Seat, ...]
    has_begun: bool
    is_cancelled: bool = False
    resignations: tuple[Resignation, ...] = ()
    # When the acting seats were asked. Where they move at once, later steps answer it too.
    turn_step: int = 0
    clock_started: float = 0  # By `Change.clock`.
    rematch: str = ""  # The id of the table that follows this one.

    @classmethod
    def first(cls, setup: Setup) -> Self:
        state = setup.first_state(log := Log())
        seats = tuple(
            Seat(
                name=setup.names[seat],
                bot=bot,
                player=setup.players[seat] if setup.players else "",
                joined=bool(bot),
                bank_seconds=0 if bot else setup.bank_seconds,
                invitation_hash=setup.invitation_hashes[seat],
            )
            for seat, bot in enumerate(setup.bots)
        )
        has_begun = setup.is_lenient or all(setup.bots)
        return cls(setup=setup, state=state, log=log, round_start=state, seats=seats, has_begun=has_begun)

    def with_seat(self, seat: int, **fields: object) -> Self:
        return replace(self, seats=put(self.seats, seat, replace(self.seats[seat], **fields)))

    @property
    def is_conceded(self) -> bool:
        """Whether the game ended because all seats but one resigned. The engine knows nothing of that."""
        return bool(self.resignations) and sum(not seat.resigned for seat in self.seats) <= 1

    @property
    def is_over(self) -> bool:
        return self.is_conceded or self.state.outcome is not None

    @property
    def is_full(self) -> bool:
        return all(seat.joined for seat in self.seats)

    @property
    def status(self) -> Status:
        if self.is_cancelled:
            return "cancelled"
        return "finished" if self.is_over else "playing" if self.has_begun else "waiting"

    @property
    def step(self) -> int:
        """Conceding takes a step, so that its event is neither missed nor repeated."""
        return self.state.step + self.is_conceded if self.has_begun else BEFORE_THE_DEAL

    @property
    def acting_seats(self) -> tuple[int, ...]:
        return self.state.acting_seats if self.has_begun and not self.is_conceded else ()

    @property
    def deadlines(self) -> dict[int, float]:
        """For each person who may move, when they are late, by `Change.clock`."""
        setup, seats = self.setup, self.seats
        awaited = [seat for seat in self.acting_seats if seats[seat].is_player]
        if setup.has_clock and (self.is_full or not setup.is_lenient):
            return {
                seat: self.clock_started + setup.move_seconds + seats[seat].bank_seconds for seat in awaited
            }
        if setup.is_lenient or sum(seat.is_player for seat in seats) < 2:  # Nobody is kept waiting.
            return {}
        return dict.fromkeys(awaited, self.clock_started + WEEK)

    def would_forfeit(self, seat: int) -> bool:
        """If it were late now."""
        setup = self.setup
        has_chances = setup.has_clock and self.seats[seat].late_in_a_row + 1 < setup.timeouts_allowed
        return not (setup.is_lenient or has_chances)

    def seat_of(self, key_hash: str) -> int | None:
        """None for a spectator. A seat's key stops working when the seat is left or reinvited."""
        for number, seat in enumerate(self.seats):
            if seat.key_hash == key_hash:
                return number
        if key_hash != self.setup.spectator_key_hash:
            raise BadKey
        return None

    def check_is_on(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    def check_has_begun(self) -> None:
        self.check_is_on()
        if not self.has_begun:
            raise NotBegun("the cards are dealt when everybody has come")

    def check_is_playing(self, seat: int) -> None:
        self.check_has_begun()
        if self.is_over:
            raise GameOver("the game is over")
        if self.seats[seat].resigned:
            raise Resigned(f"this seat has {'forfeited' if self.seats[seat].forfeited else 'resigned'}")

    def outcome(self) -> Outcome | None:
        """The engine's, with the seats that resigned last, and the first to resign last of all."""
        if self.is_conceded:
            reason = "forfeited" if self.seats[self.resignations[-1].seats[0]].forfeited else "resigned"
            outcome = Outcome(self.state.scores, (1,) * len(self.seats), reason, ())
        elif self.state.outcome:
            outcome = self.state.outcome
        else:
            return None
        ranks = list(outcome.places)
        for order, resignation in enumerate(self.resignations):
            for seat in resignation.seats:
                ranks[seat] = 2 * len(ranks) - order
        return replace(outcome, places=tuple(1 + sum(other < rank for other in ranks) for rank in ranks))
