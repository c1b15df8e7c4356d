"""Where a contest stands, as both of its processes read it from the store."""

import math
import time

from msgspec import Struct

from cardhall_tournament.config.league import League
from cardhall_tournament.contest.contest_file import Contest
from cardhall_tournament.match import schedule
from cardhall_tournament.scheduling.remotes import Remotes
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.store.format.values import Stored


class Final(Struct, frozen=True):
    """It is there from the moment that the entries are fixed."""

    league: League  # With the entries that have been taken out, since they may be put back.
    played: int = 0
    planned: int = 0
    is_over: bool = False


class Activity(Struct, frozen=True):
    """What the child process last said of itself."""

    at: float = 0.0
    slots: int = 0
    tables: list[list[str]] = []  # In play.
    problem: str = ""  # Why it has stopped.
    setbacks: list[str] = []  # Work that the machine has failed at, and that will be done again.

    @property
    def is_old(self) -> bool:
        return time.time() > self.at + 30


class Machine(Struct, frozen=True):
    languages: dict[str, str] = {}  # The version of each that the bots can use.
    protections: list[tuple[str, bool, str]] = []


class State:
    taken_up = Stored[Contest | None](None, "contest")
    url = Stored[str]("")  # At which it was last served.
    organiser_key = Stored[str]("")
    deadline = Stored[float | None](None)
    cut_short = Stored[float | None](None)  # The deadline before the organiser started the final early.
    ends_extensions = Stored[bool](False)  # The organiser has started the final without waiting for them.
    is_paused = Stored[bool](False, "paused")
    final = Stored[Final | None](None)  # Set it with `set_final`.
    has_final = Stored[bool](False)  # Much quicker to read than the final.
    final_seed = Stored[str]("")
    generation = Stored[int](0)
    activity = Stored[Activity](Activity())
    machine = Stored[Machine](Machine())
    relay = Stored[str]("")  # The folder of the server's relay for remote bots.
    connected = Stored[dict[str, int]]({})  # By name, how many games each remote bot can play at once.
    # The rest is the ladder's.
    leagues = Stored[list[tuple[int, League]]]([])  # Each with the first stage that was played under it.
    anchor = Stored[int](0)  # The player that is rated 0.
    apart = Stored[list[tuple[int, int]]]([])  # Neighbouring players that can be told apart.
    start_seconds = Stored[float](0.0)  # What the bots of a block usually take to start.

    def __init__(self, store: ContestStore) -> None:
        self.meta, self._entrants = store.meta, store.entrants

    @property
    def contest(self) -> Contest:
        contest = self.taken_up
        assert contest, "the store is made when a contest file is first taken up"
        return contest

    @property
    def is_closed(self) -> bool:
        """For those who have no extension."""
        return time.time() >= (self.deadline or math.inf) or self.has_final

    def deadline_of(self, entrant: Entrant) -> float | None:
        return self._extended(entrant.extension or 0)

    def is_closed_for(self, entrant: Entrant) -> bool:
        return time.time() >= (self.deadline_of(entrant) or math.inf) or self.has_final

    @property
    def last_deadline(self) -> float | None:
        """When the final is due."""
        return self._extended(self._entrants.last_extension())

    def _extended(self, extension: float) -> float | None:
        deadline = self.deadline
        return deadline if deadline is None or self.ends_extensions else max(deadline, extension)

    @property
    def is_closed_for_all(self) -> bool:
        return time.time() >= (self.last_deadline or math.inf) or self.has_final

    def set_deadline(self, deadline: float | None) -> None:
        self.deadline, self.cut_short, self.ends_extensions = deadline, None, False

    @property
    def final_seed_sha256(self) -> str:
        return schedule.seed_hash(self.final_seed)

    def remotes(self) -> Remotes:
        contest = self.contest
        return Remotes(self.relay if contest.remote else "", lambda: self.connected, contest.absent_seconds)

    def restart_play(self) -> None:
        """Has the child process start afresh, under the contest as it now is."""
        self.generation += 1

    def set_final(self, final: Final | None) -> None:
        self.final, self.has_final = final, final is not None

    def league_of_stage(self, stage: int) -> League:
        """As it was when the ladder played that block."""
        return next(league for first, league in reversed(self.leagues) if first <= stage)
