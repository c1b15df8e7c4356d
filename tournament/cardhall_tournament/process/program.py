"""What is started for a bot."""

from msgspec import Struct

from cardhall_tournament.config.league import Limits


class Libraries(Struct, frozen=True):
    """The Python environment that a league's bots share."""

    requirements: tuple[str, ...]
    dir: str
    game: str = ""  # If it is a plug-in, the environment has it too.


class Program(Struct, frozen=True, kw_only=True):
    dir: str  # Its working directory, as an absolute path.
    run: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    as_typed: str = ""  # Its commands before they were split, for explaining a failure.
    env: dict[str, str] = {}
    limits: Limits = Limits()
    libraries: Libraries | None = None
    has_folder: bool = True  # A bare command owns nothing in `dir` but the files that it names.
    is_copy: bool = False  # Its `dir` is then in the run's folder.
    ignore: tuple[str, ...] = ()
    is_trusted: bool = False  # It runs outside the league's sandbox.
    asks_model: bool = False  # It waits for a language model, so it has no clock and may report an outage.


class Remote(Struct, frozen=True):
    """A bot on its entrant's own machine, which the contest's relay reaches."""

    entrant_id: int
    limits: Limits


class House(Struct, frozen=True):
    """A house bot, which plays in the referee's own process."""

    level: str
