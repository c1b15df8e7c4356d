"""A block of games, and what comes of it."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from cardhall.engine.record import Fault
from cardhall.engine.state import SeatMove, Start
from cardhall_tournament.errors import Failure
from cardhall_tournament.match import schedule
from cardhall_tournament.match.jobs import Job
from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.program import Remote

NEVER_STARTED = ("retired", "absent")  # The kinds of fault for which a bot is sent nothing.


class Block(Job, frozen=True, kw_only=True):
    """One table, a range of deals, and one seating, so that no process meets a deal twice.

    A block that is played `by_rounds` covers every seating, each with new processes.
    """

    dealing: Dealing
    stage: int = 1
    table_id: int = 0
    seating: int = 0
    first_deal: int = 1
    last_deal: int = 1
    turns_seating: bool = False  # Each later deal then takes the next seating. Not for duplicate play.
    by_rounds: bool = False
    first_rounds: bool = False  # Each game ends with its first round, though no bot is told so.
    replay: int = 1  # For the games' ids.
    retired: frozenset[str] = frozenset()
    absent: frozenset[str] = frozenset()  # Remote bots that have been waited for long enough.

    @property
    def waits(self) -> bool:
        unasked = self.retired | self.absent
        return any(isinstance(program, Remote) and name not in unasked for name, program in self.bots)

    @property
    def deals(self) -> range:
        return range(self.first_deal, self.last_deal + 1)

    def seating_of(self, deal: int) -> int:
        return (self.seating + (deal - self.first_deal) * self.turns_seating) % len(self.bots)

    def game_id(self, deal: int, seating: int, round: int) -> str:
        table = tuple(bot.name for bot in self.bots)
        return schedule.game_id(self.stage, table, deal, seating, self.replay, round)


class Requests(Struct, frozen=True, array_like=True):
    """What the moves alone do not tell of the requests to one seat."""

    first_id: int
    time_ms: dict[int, int]  # By id, wherever it differs from the request before.


class LoggedFault(NamedTuple):
    fault: Fault
    log: str  # Its end.
    at_hello: bool  # The bot never got as far as the game.


class PlayedRound(Struct, frozen=True):
    """What is known of a game that was one round of a longer one."""

    start: Start
    points: tuple[int, ...]
    next_dealer: int
    next_start: Start | None  # None if the round ended the longer game.


class Played(Struct, frozen=True):
    deal: int
    seating: int
    seats: list[int]  # For each seat, the index in the table of its bot. The rest is by seat too.
    scores: tuple[int, ...]
    places: tuple[int, ...]
    requests: list[Requests]
    faults: list[LoggedFault]
    moves: bytes  # From `pack_moves`.
    move_seconds: bytes = b""  # From `pack_seconds`.
    played_at: float = 0.0  # The time.time() at which it began.
    round: PlayedRound | None = None
    notes: dict[int, str] = {}  # By the index of the move.
    usage: list[dict[str, float]] = []

    @property
    def round_number(self) -> int:
        return schedule.round_number(self.round.start if self.round else None)


def pack_moves(moves: Iterable[tuple[int, str, float]]) -> bytes:
    """As the store keeps them: lines of "SEAT MOVE", compressed. Their seconds are packed apart."""
    return zlib.compress("\n".join([f"{seat} {move}" for seat, move, _ in moves]).encode(), 1)


def unpack_moves(packed: bytes) -> list[SeatMove]:
    return [SeatMove(int(line[0]), line[2:]) for line in zlib.decompress(packed).decode().split("\n")]


class BlockResult(Struct):
    """The games of a block's first deals: all of them, unless it was halted, or the rest says why not."""

    games: list[Played] = []
    times: dict[str, MoveTimes] = {}
    logs: dict[str, bytes] = {}
    start_seconds: float = 0.0
    play_seconds: float = 0.0
    failure: str = ""
    is_outage: bool = False  # The failure is one.
    unreached: str = ""  # The remote bot that was not there for the next game.
    tokens: float = 0.0  # With those of a game that was cut short.

    @classmethod
    def of(cls, outcome: "BlockResult | Failure") -> "BlockResult":
        return cls(failure=str(outcome)) if isinstance(outcome, Failure) else outcome

    @property
    def deals_played(self) -> int:
        return len({game.deal for game in self.games})

    def seconds_of(self, name: str) -> float:
        """The time that this bot took over its moves, with its share of the rest."""
        rest = self.play_seconds - sum(times.total for times in self.times.values())
        return self.times[name].total + max(rest, 0) / len(self.times)
