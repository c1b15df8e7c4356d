"""What is settled when a table is made."""

from msgspec import Struct

from cardhall.engine.events import Log
from cardhall.engine.play import start
from cardhall.engine.state import State

# A table's moves are all kept, so its game may be no longer than the defaults allow.
MAX_OPTIONS = {"max_rounds": 200, "max_turns": 200}
WEEK = 7 * 86400


class Setup(Struct, frozen=True, kw_only=True):
    """It is stored as JSON. The defaults are the rules of the tables that were stored before format 3."""

    game: str
    options: dict[str, int | bool]
    seed: str
    move_seconds: int
    names: tuple[str, ...]
    bots: tuple[str, ...]  # Empty for a person.
    invitation_hashes: tuple[str, ...]  # Empty for a bot, and at a table of FindTable or Rematch.
    spectator_key_hash: str
    # Play begins before all have come, a guest may take any name, the clock waits for absent players, and
    # nobody forfeits.
    is_lenient: bool = True
    hints: bool = True
    bank_seconds: int = 0
    timeouts_allowed: int = 0
    players: tuple[str, ...] = ()  # The host's own ids for the people.
    host_key_hash: str = ""
    pool: str = ""  # Of FindTable: the same for all who ask for the same game, options, size and clock.

    @property
    def has_clock(self) -> bool:
        return bool(self.move_seconds or self.bank_seconds)

    @property
    def plays_unwatched(self) -> bool:
        """Whether the house moves when nobody is there. Bots alone would only waste the processor."""
        return not (self.is_lenient or all(self.bots))

    def first_state(self, log: Log | None = None) -> State:
        return start(self.game, players=len(self.names), options=self.options, seed=self.seed, log=log)
