"""The changes that a table is stored as, and what each does to it."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from cardhall.engine.events import Log
from cardhall.engine.play import apply
from cardhall.tables.state.snapshot import Resignation, Snapshot

Kind = Literal[
    "join",
    "leave",  # A table of FindTable that has not begun.
    "cancel",
    "reinvite",
    "move",
    "bot-move",  # A house bot's, for a seat that it plays.
    "timeout",  # A house bot's, because the clock ran out.
    "hint",
    "resign",
    "forfeit",
    "resume",  # The clock of a lenient table starts afresh, because a player has come back to it.
    "rematch",
]
MOVES = ("move", "bot-move", "timeout")
# A database may round a time to 15 digits.
SAME_MOMENT_SECONDS = 1e-4


class Change(NamedTuple):
    kind: Kind
    seat: int | None = None
    move: str = ""  # For "rematch", the new table's id.
    name: str = ""
    player: str = ""
    key_hash: str = ""  # For "reinvite", the invitation's.
    # These two are filled in as it is stored.
    at: float = 0  # Seconds since 1970.
    downtime: float = 0  # The seconds of all the outages before it.

    @property
    def clock(self) -> float:
        """Its time by a clock that stands still while no server runs. Deadlines go by that."""
        return self.at - self.downtime

    def is_same(self, other: "Change") -> bool:
        is_same_moment = abs(self.at - other.at) < SAME_MOMENT_SECONDS
        return is_same_moment and (self.kind, self.move) == (other.kind, other.move)


def after(now: Snapshot, change: Change) -> Snapshot:
    if (seat := change.seat) is None:
        is_cancel = change.kind == "cancel"
        return replace(now, is_cancelled=True) if is_cancel else replace(now, clock_started=change.clock)
    was = now.seats[seat]
    match change.kind:
        case "join":
            now = now.with_seat(
                seat, joined=True, name=change.name, player=change.player, key_hash=change.key_hash
            )
            starts_clock = now.setup.is_lenient or (now.is_full and not now.has_begun)
            return replace(now, has_begun=True, clock_started=change.clock) if starts_clock else now
        case "leave":
            return now.with_seat(seat, joined=False, name="", player="", key_hash="")
        case "reinvite":
            now = now.with_seat(seat, joined=False, key_hash="", invitation_hash=change.key_hash)
            return now.with_seat(seat, reinvited=was.reinvited + was.joined * now.has_begun)
        case "hint":
            return now.with_seat(seat, hints=was.hints + 1, hinted_step=now.turn_step)
        case "resign":
            return _resigned(now, (seat,))
        case "forfeit":
            return _after_forfeit(now, seat)
        case "rematch":
            if now.rematch != change.move:  # Any earlier one was cancelled.
                seats = tuple(replace(each, wants_rematch=False) for each in now.seats)
                now = replace(now, rematch=change.move, seats=seats)
            return now.with_seat(seat, wants_rematch=True)
        case _:
            return _after_move(now, seat, change)


def _resigned(now: Snapshot, seats: tuple[int, ...]) -> Snapshot:
    for seat in seats:
        now = now.with_seat(seat, resigned=True)
    return replace(now, resignations=(*now.resignations, Resignation(seats, now.state.step)))


def _after_forfeit(now: Snapshot, seat: int) -> Snapshot:
    """Where seats move at once, those that are just as late go with it, so that none wins by its number."""
    deadlines = now.deadlines
    seats = tuple(
        each for each in deadlines if deadlines[each] <= deadlines[seat] and now.would_forfeit(each)
    )
    for each in seats:
        now = now.with_seat(each, forfeited=True, timeouts=now.seats[each].timeouts + 1, bank_seconds=0)
    return _resigned(now, seats)


def _after_move(now: Snapshot, seat: int, change: Change) -> Snapshot:
    was = now.seats[seat]
    if change.kind == "timeout":
        now = now.with_seat(
            seat, timeouts=was.timeouts + 1, late_in_a_row=was.late_in_a_row + 1, bank_seconds=0
        )
    elif change.kind == "move":
        over = max(change.clock - now.clock_started - now.setup.move_seconds, 0)
        now = now.with_seat(seat, played=True, late_in_a_row=0, bank_seconds=max(was.bank_seconds - over, 0))
    state = apply(now.state, seat, change.move, log := Log())
    now = replace(now, state=state, log=log)
    if state.round != now.round_start.round:
        now = replace(now, round_start=state)
    return now if state.held_moves else replace(now, turn_step=state.step, clock_started=change.clock)
