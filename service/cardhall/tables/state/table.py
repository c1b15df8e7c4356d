"""One table as its changes have made it, and which change a request makes."""

from itertools import takewhile
from operator import eq
from typing import NamedTuple

from cardhall.engine.errors import GameOver, InvalidSeat
from cardhall.engine.games import GAMES
from cardhall.engine.play import check_move
from cardhall.tables.errors import (
    BadInvitation,
    HasBegun,
    InvalidStep,
    InvitationUsed,
    RateLimited,
    Spectator,
    StaleStep,
)
from cardhall.tables.state.changes import MOVES, Change, after
from cardhall.tables.state.setup import Setup
from cardhall.tables.state.snapshot import Snapshot

MAX_REINVITES = 100
"""New invitations at one table, since each is stored. More is `RATE_LIMITED`."""


class MadeMove(NamedTuple):
    seat: int
    move: str
    turn_step: int


class Table:
    def __init__(self, id: str, setup: Setup) -> None:
        self.id = id
        self.setup = setup
        self.changes = 0
        self.last_change: Change | None = None
        self.attended_at = 0.0  # The last change that shows a person to have been there.
        self.moves: list[MadeMove] = []  # It only grows, so any snapshot may read its own part.
        self.now = Snapshot.first(setup)
        self._reinvites = 0

    def add(self, change: Change, then: Snapshot | None = None) -> None:
        """Makes a change that the store has taken. `then` is what follows from it, if that is known."""
        then = then or after(self.now, change)
        self.moves += self.moves_of(change)
        self.now = then
        self.changes += 1
        self.last_change = change
        self._reinvites += change.kind == "reinvite"
        if change.kind not in ("bot-move", "timeout"):
            self.attended_at = change.at

    def moves_of(self, change: Change) -> list[MadeMove]:
        if change.seat is None or change.kind not in MOVES:
            return []
        return [MadeMove(change.seat, change.move, self.now.turn_step)]

    def steps_in_common(self, other: "Table") -> int:
        alike = takewhile(bool, map(eq, self.moves, other.moves))
        return len(list(alike))

    def own_seat(self, key_hash: str) -> int:
        seat = self.now.seat_of(key_hash)
        if seat is None:
            raise Spectator("this is the spectators' key, and the call needs a seat's")
        return seat

    # Each of the rest gives the change that a request asks for, or None if it has been made already. Those
    # of a seat take its key, which may have stopped working by the time that they are asked again.

    def join(self, invitation_hash: str, name: str, key_hash: str) -> Change | None:
        for number, seat in enumerate(self.now.seats):
            if seat.invitation_hash == invitation_hash:
                given = self.setup.names[number]
                name = (name or given) if self.setup.is_lenient else (given or name or seat.name)
                return self.take(number, name, seat.player, key_hash)
        raise BadInvitation

    def take(self, seat: int, name: str, player: str, key_hash: str) -> Change | None:
        self.now.check_is_on()
        if self.now.seats[seat].key_hash == key_hash:
            return None
        if self.now.seats[seat].joined:
            raise InvitationUsed("somebody has taken this seat with this invitation")
        return Change("join", seat, name=name, player=player, key_hash=key_hash)

    def reinvite(self, seat: int, invitation_hash: str, *, by_host: bool) -> Change:
        now = self.now
        now.check_is_on()
        if not 0 <= seat < len(now.seats) or now.seats[seat].bot:
            raise InvalidSeat(f"seat {seat} is not a person's seat at this table")
        if self.setup.pool and not now.has_begun:
            raise InvalidSeat("until it begins, a table of FindTable takes no invitations")
        if by_host and now.is_over:
            raise GameOver("the game is over")
        if by_host and (now.seats[seat].played or now.seats[seat].resigned):
            raise HasBegun("this seat has played, so only the token's holder may invite somebody to it")
        if self._reinvites >= MAX_REINVITES:
            raise RateLimited(f"a table gives at most {MAX_REINVITES} new invitations")
        return Change("reinvite", seat, key_hash=invitation_hash)

    def cancel(self) -> Change | None:
        if self.now.has_begun:
            raise HasBegun("play has begun, so only the token's holder may delete the table")
        return None if self.now.is_cancelled else Change("cancel")

    def move(self, key_hash: str, step: int, move: str) -> Change | None:
        now, seat = self.now, self.own_seat(key_hash)
        now.check_has_begun()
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
        return Change("move", seat, check_move(now.state, seat, move))

    def hint(self, key_hash: str) -> Change | None:
        """A decision counts once, however often its hint is asked for."""
        now, seat = self.now, self.own_seat(key_hash)
        now.check_is_playing(seat)
        return None if now.seats[seat].hinted_step == now.turn_step else Change("hint", seat)

    def resign(self, key_hash: str) -> Change | None:
        """Before play begins nobody loses: strangers wait on without this one, and any other table is off."""
        now, seat = self.now, self.own_seat(key_hash)
        if not now.has_begun:
            others_wait = self.setup.pool and sum(each.joined for each in now.seats) > 1
            return Change("leave", seat) if others_wait and not now.is_cancelled else self.cancel()
        if now.seats[seat].resigned:
            return None
        now.check_is_playing(seat)
        return Change("resign", seat)
