"""What a worker is given: bots that are ready, and the conditions under which they play."""

import math
from typing import NamedTuple

from msgspec import Struct

from cardhall_tournament.config.league import Limits
from cardhall_tournament.match import protocol
from cardhall_tournament.process.program import House, Program, Remote
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox


class Ready(NamedTuple):
    """A bot that has been built. Nothing else can take a seat."""

    name: str
    program: Program | House | Remote


class RemoteEngine(Struct, frozen=True):
    address: str
    tls: bool = False
    ca: bytes | None = None
    token: str | None = None


class Conditions(Struct, frozen=True):
    game: str
    players: int
    options: dict[str, int | bool]
    sandbox: Sandbox | None = None
    engine: RemoteEngine | None = None
    trace: bool = False
    max_tokens: float = math.inf  # That one language model may use in this job.
    relay: str = ""  # In a contest with remote bots: the folder of its relay, and of the cores' locks.

    def sandbox_of(self, bot: Program) -> Sandbox | None:
        return None if bot.is_trusted else self.sandbox

    def hello(self, limits: Limits) -> bytes:
        return protocol.hello(self.game, self.players, self.options, limits)


class Job(Struct, frozen=True, kw_only=True):
    """A block of games, or one check of a bot. It is safe to do again, anywhere."""

    conditions: Conditions
    bots: tuple[Ready, ...]  # In the table's order.

    @property
    def waits(self) -> bool:
        """For a remote bot, and so it needs no core to itself."""
        return False
