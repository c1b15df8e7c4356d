"""One table as its changes have made it, and which change a request makes. Nothing here waits or stores."""

from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.cards import put
from cardhall.engine.errors import GameOver
from cardhall.engine.events import Log
from cardhall.engine.games import GAMES
from cardhall.engine.play import apply, check_move, start
from cardhall.engine.state import Outcome, State
from cardhall.tables.errors import BadInvitation, InvalidStep, InvitationUsed, Resigned, StaleStep

# A move is a person's own, a house bot's for a seat that it plays, or a house bot's when the clock ran out.
# With "resume" the clock starts afresh, because a player has come back to a table that all had left.
Kind = Literal["join", "move", "bot-move", "timeout", "resign", "resume"]
# A table's moves are all kept, so its game may be no longer than the defaults allow.
MAX_OPTIONS = {"max_rounds": 200, "max_turns": 200}
# A database may round a time to 15 digits.
SAME_MOMENT_SECONDS = 1e-4


class Seat(Struct, frozen=True):
    name: str
    bot: str
    joined: bool
    resigned: bool = False
    timeouts: int = 0

    @property
    def is_player(self) -> bool:
        """Whether a person makes its moves."""
        return not (self.bot or self.resigned)


class Setup(Struct, frozen=True, kw_only=True):
    """What CreateTable settled. It is stored as JSON."""

    game: str
    options: dict[str, int | bool]
    seed: str
    move_seconds: int
    names: tuple[str, ...]
    bots: tuple[str, ...]  # Empty for a person.
    invitation_hashes: tuple[str, ...]  # Empty for a bot.
    spectator_key_hash: str

    def first_state(self, log: Log | None = None) -> State:
        return start(self.game, players=len(self.names), options=self.options, seed=self.seed, log=log)


class Change(NamedTuple):
    kind: Kind
    at: float  # Seconds since 1970.
    seat: int | None = None
    move: str = ""
    name: str = ""
    key_hash: str = ""

    def is_same(self, other: "Change") -> bool:
        is_same_moment = abs(self.at - other.at) < SAME_MOMENT_SECONDS
        return is_same_moment and (self.kind, self.move) == (other.kind, other.move)


class MadeMove(NamedTuple):
    seat: int
    move: str
    turn_step: int


class Resignation(NamedTuple):
    seat: int
    move_index: int


class Snapshot(Struct, frozen=True, kw_only=True):
    """A table after one of its changes."""

    state: State
    log: Log  # The events of the state's last step.
    round_start: State  # Earlier events are made again from here, or from the first deal.
    seats: tuple[Seat, ...]
    resignations: tuple[Resignation, ...] = ()
    turn_step: int = (
        0  # When the acting seats were asked. Where they move at once, later steps answer it too.
    )
    clock_started: float = 0

    @property
    def is_conceded(self) -> bool:
        """Whether the game ended because all seats but one resigned. The engine knows nothing of that."""
        return len(self.resignations) == len(self.seats) - 1

    @property
    def is_over(self) -> bool:
        return self.is_conceded or self.state.outcome is not None

    @property
    def step(self) -> int:
        """Conceding takes a step, so that its event is neither missed nor repeated."""
        return self.state.step + self.is_conceded

    @property
    def acting_seats(self) -> tuple[int, ...]:
        return () if self.is_conceded else self.state.acting_seats

    def check_is_playing(self, seat: int) -> None:
        if self.is_over:
            raise GameOver("the game is over")
        if self.seats[seat].resigned:
            raise Resigned("this seat has resigned")

    def outcome(self) -> Outcome | None:
        """The engine's, with the seats that resigned last, and the first to resign last of all."""
        if self.is_conceded:
            outcome = Outcome(self.state.scores, (1,) * len(self.seats), "resigned", ())
        elif self.state.outcome:
            outcome = self.state.outcome
        else:
            return None
        ranks = list(outcome.places)
        for order, resignation in enumerate(self.resignations):
            ranks[resignation.seat] = 2 * len(ranks) - order
        return replace(outcome, places=tuple(1 + sum(other < rank for other in ranks) for rank in ranks))


class Table:
    def __init__(self, id: str, setup: Setup) -> None:
        self.id = id
        self.setup = setup
        self.changes = 0
        self.last_change: Change | None = None
        self.attended_at = 0.0  # The last change that shows a person to have been there.
        self.moves: list[MadeMove] = []  # It only grows, so any snapshot may read its own part.
        self.seats_by_key_hash: dict[str, int | None] = {setup.spectator_key_hash: None}
        log = Log()
        state = setup.first_state(log)
        seats = tuple(Seat(name, bot, joined=bool(bot)) for name, bot in zip(setup.names, setup.bots))
        self.now = Snapshot(state=state, log=log, round_start=state, seats=seats)

    def add(self, change: Change) -> None:
        """Makes a change that the store has taken."""
        now, seat = self.now, change.seat
        if seat is None:  # It is a "resume".
            now = replace(now, clock_started=change.at)
        elif change.kind == "join":
            self.seats_by_key_hash[change.key_hash] = seat
            joined = replace(now.seats[seat], name=change.name, joined=True)
            now = replace(now, seats=put(now.seats, seat, joined), clock_started=change.at)
        elif change.kind == "resign":
            now = replace(
                now,
                seats=put(now.seats, seat, replace(now.seats[seat], resigned=True)),
                resignations=(*now.resignations, Resignation(seat, len(self.moves))),
            )
        else:
            now = _after_move(now, seat, change)
            self.moves.append(MadeMove(seat, change.move, self.now.turn_step))
        self.now = now
        self.changes += 1
        self.last_change = change
        if change.kind not in ("bot-move", "timeout"):
            self.attended_at = change.at

    def steps_in_common(self, other: "Table") -> int:
        alike = takewhile(bool, map(eq, self.moves, other.moves))
        return len(list(alike))

    @property
    def has_clock(self) -> bool:
        """The clock starts when everybody has joined."""
        now = self.now
        return self.setup.move_seconds > 0 and not now.is_over and all(seat.joined for seat in now.seats)

    def deadline(self, snapshot: Snapshot) -> float | None:
        """When the people who may move run out of time."""
        seats = snapshot.seats
        if not self.setup.move_seconds or not all(seat.joined for seat in seats):
            return None
        if not any(seats[seat].is_player for seat in snapshot.acting_seats):
            return None
        return snapshot.clock_started + self.setup.move_seconds

    # Each of the next three gives the change that a request asks for, or None if it has been made already.

    def join(self, invitation_hash: str, name: str, key_hash: str, at: float) -> Change | None:
        if invitation_hash not in self.setup.invitation_hashes:
            raise BadInvitation
        if key_hash in self.seats_by_key_hash:
            return None
        seat = self.setup.invitation_hashes.index(invitation_hash)
        if self.now.seats[seat].joined:
            raise InvitationUsed("somebody has taken this seat with this invitation")
        return Change("join", at, seat, name=name or self.setup.names[seat], key_hash=key_hash)

    def move(self, seat: int, step: int, move: str, at: float) -> Change | None:
        now = self.now
        if not 0 <= step <= now.step:
            raise InvalidStep(f"there is no step {step}; the game is at step {now.step}")
        # The moves of one turn are next to each other, and a seat has at most one of them.
        since = self.moves[step : step + len(now.seats)]
        answer = next((made for made in since if made.seat == seat and made.turn_step <= step), None)
        if answer and answer.move == GAMES[self.setup.game].read(move).text:
            return None
        now.check_is_playing(seat)
        if answer or step < now.turn_step:
            raise StaleStep(f"step {step} has been answered; the game is at step {now.step}")
        return Change("move", at, seat, check_move(now.state, seat, move))

    def resign(self, seat: int, at: float) -> Change | None:
        if self.now.seats[seat].resigned:
            return None
        self.now.check_is_playing(seat)
        return Change("resign", at, seat)


def _after_move(now: Snapshot, seat: int, change: Change) -> Snapshot:
    log = Log()
    state = apply(now.state, seat, change.move, log)
    now = replace(now, state=state, log=log)
    if state.round != now.round_start.round:
        now = replace(now, round_start=state)
    if change.kind == "timeout":
        late = replace(now.seats[seat], timeouts=now.seats[seat].timeouts + 1)
        now = replace(now, seats=put(now.seats, seat, late))
    return now if state.held_moves else replace(now, turn_step=state.step, clock_started=change.at)
