"""What a league is, wherever it came from: a file, or the command line."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.errors import quote, suggest
from cardhall_tournament.errors import Refusal

STORE_FILE = "results.sqlite"  # A folder that holds one is a run's.
FORMATS = ("round-robin", "gauntlet", "swiss", "knockout")
TIE_BREAKS = ("opponents", "played")
MAX_BOTS = 1000
MAX_NAME_LENGTH = 1000
MAX_DEALS = 10_000_000
MAX_TABLES = 125_000
MAX_GAMES = 100_000_000
_DAY_MS = 86_400_000


class Limits(Struct, frozen=True):
    move_ms: int = 1000
    bank_ms: int = 2000
    start_ms: int = 10_000
    memory_mb: int = 1024
    build_ms: int = 600_000


_LIMIT_RANGES = {
    "move_ms": (0, _DAY_MS),
    "bank_ms": (0, _DAY_MS),
    "start_ms": (1, _DAY_MS),
    "memory_mb": (1, 1_048_576),
    "build_ms": (1, _DAY_MS),
}


class Libraries(Struct, frozen=True):
    """The Python environment that a league's bots share."""

    requirements: tuple[str, ...]
    dir: str
    game: str = ""  # If it is a plug-in, the environment has it too.


class Bot(Struct, frozen=True, kw_only=True):
    name: str
    is_named: bool = False  # Otherwise its name is its command or its path.
    team: str = ""
    house: str | None = None  # A house bot's level. It has none of the rest.
    source: str = ""  # The absolute path of its folder or archive, or git:REF:PATH. A bare command has none.
    run: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    overrides_build: bool = False  # The league file gave `build`, so that of the bot.toml is not used.
    as_typed: str = ""  # Its commands before they were split, for explaining a failure.
    dir: str = ""  # Its working directory, as an absolute path.
    env: dict[str, str] = {}
    limits: Limits = Limits()
    ignore: tuple[str, ...] = ()
    problem: str = ""  # Why it cannot play. One entrant's mistake need not stop the league.
    # The rest is filled in once its files have been looked at.
    version: str = ""
    is_copy: bool = False  # Its `dir` is then in the run's folder.
    libraries: Libraries | None = None


class LeftOut(Struct, frozen=True):
    """An entrant that could not play."""

    name: str
    cause: str  # Private: it may hold the bot's output, or a path.
    is_named: bool


class RosterRow(Struct, frozen=True):
    """An entrant of a contest, for the marks sheet."""

    name: str
    team: str
    columns: dict[str, str]  # Private: the roster's other columns.
    status: str = ""  # Why it has no entry in the final, if it has none.


class Gate(Struct, frozen=True):
    """The question of `cardhall gate`, about the league's first bot."""

    elo0: float
    elo1: float
    alpha: float
    beta: float
    fail_on_fault: bool
    skip_identical: bool = False
    by_rounds: bool = False
    is_trial: bool = False  # Of `cardhall tune`.


class League(Struct, frozen=True, kw_only=True):
    game: str
    players: int
    options: dict[str, int | bool]
    limits: Limits = Limits()  # Of the bots that have none of their own.
    bots: tuple[Bot, ...]
    deals: int
    format: str = "round-robin"
    seed: str | None = None
    sandbox: bool = False
    read: tuple[str, ...] = ()
    libraries: tuple[str, ...] | None = None
    duplicate: bool = True
    same_deals: bool = False
    tie_break: str | None = None
    tables: int | None = None
    rounds: int | None = None
    challenger: str | None = None
    anchor: str | None = None  # The bot that is rated 0.
    gate: Gate | None = None
    not_entered: dict[str, str] = {}  # Folders among the entries that hold no bot, each with the cause.
    roster: tuple[RosterRow, ...] = ()
    hidden: tuple[str, ...] = ()  # More paths that the sandbox hides.
    archive_mb: int = 1024  # The most that an archive may hold, packed or unpacked.
    file: str | None = None
    command: str = ""  # As typed, for the report.

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def sides(self) -> dict[str, str]:
        """Each bot's side: no two of one side share a table."""
        return {bot.name: side_of(bot.name, bot.team) for bot in self.bots}

    @property
    def has_teammates(self) -> bool:
        return len({*self.sides.values()}) < len(self.bots)

    @property
    def kind(self) -> str:
        return "league" if not self.gate else "tuning" if self.gate.is_trial else "gate"

    @property
    def by_rounds(self) -> bool:
        return bool(self.gate and self.gate.by_rounds)

    @property
    def has_stages(self) -> bool:
        return self.format in ("swiss", "knockout")


def side_of(name: str, team: str) -> str:
    return f"team {team}" if team else f"bot {name}"


def check_teams(teams: Iterable[str]) -> None:
    """A slip of the pen would make two teams of one, whose bots could then meet."""
    spellings: dict[str, str] = {}
    for team in teams:
        letters = "".join(unicodedata.normalize("NFKC", team).casefold().split()).rstrip(".")
        if (first := spellings.setdefault(letters, team)) != team:
            raise Refusal(f"the teams {quote(first)} and {quote(team)} look alike; spell one team in one way")


def whole_number(what: str, value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        hint = ", with no quotes" if isinstance(value, str) and value.isdigit() else ""
        raise Refusal(f"{what} must be a whole number from {least} to {most:,}{hint}, not {quote(value)}")
    return value


def with_limits(limits: Limits, given: Mapping[str, object]) -> Limits:
    for name, value in given.items():
        if name not in _LIMIT_RANGES:
            raise Refusal(f"there is no limit {quote(name)}; {suggest(name, _LIMIT_RANGES)}")
        whole_number(f"the limit {name}", value, *_LIMIT_RANGES[name])
    return replace(limits, **given)


def with_env(league: League, env: Mapping[str, str]) -> League:
    """With more environment variables for its first bot."""
    first = league.bots[0]
    if env and first.house:
        raise Refusal(f"{quote(first.name)} is a house bot, which reads no variables; put your own bot first")
    return replace(league, bots=(replace(first, env=first.env | dict(env)), *league.bots[1:]))


def check_league(league: League) -> None:
    whole_number("deals", league.deals, 1, MAX_DEALS)
    check_names(league.names)
    check_teams(bot.team for bot in league.bots)
    count = len(league.bots)
    if count < league.players:
        raise Refusal(
            f"a table of {league.players} needs at least {league.players} bots, and there are {count}"
        )
    if len({*league.sides.values()}) < league.players:
        raise Refusal(f"a team's bots never share a table, so a table of {league.players} needs more teams")
    if league.has_teammates and league.format == "knockout":
        raise Refusal("a knockout cannot keep a team's bots apart; use another format, or leave out team")
    if league.format not in FORMATS:
        raise Refusal(f"there is no format {quote(league.format)}; {suggest(league.format, FORMATS)}")
    if league.has_stages and league.players != 2:
        raise Refusal(f"{league.format} is for two seats; for {league.players}, use round-robin or gauntlet")
    if league.tie_break not in (None, *TIE_BREAKS):
        raise Refusal(f"there is no tie_break {quote(league.tie_break)}; choose from {', '.join(TIE_BREAKS)}")
    keys = {"rounds": ["swiss"], "tie_break": ["swiss"], "challenger": ["gauntlet"], "tables": FORMATS[:2]}
    for key, formats in keys.items():
        if getattr(league, key) is not None and league.format not in formats:
            raise Refusal(f"{key} is for the format {' or '.join(formats)}, not for {league.format}")
    if league.rounds is not None:
        whole_number(f"with {count} bots, rounds", league.rounds, 1, count - 1 + count % 2)
    if league.tables is not None:
        whole_number("tables", league.tables, 1, MAX_TABLES)
    if league.challenger is not None and league.challenger not in league.names:
        raise Refusal(f"the challenger {quote(league.challenger)} is none of the bots that can play")
    if league.anchor is not None and league.anchor not in league.names:
        hint = suggest(league.anchor, league.names)
        raise Refusal(f"the anchor {quote(league.anchor)} is none of the bots; {hint}")


def is_plain_text(name: str) -> bool:
    return not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)


def check_names(names: list[str]) -> None:
    if len(names) > MAX_BOTS:
        raise Refusal(f"a league has at most {MAX_BOTS} bots, and this has {len(names):,}")
    for name in names:
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise Refusal(f"a bot's name has 1 to {MAX_NAME_LENGTH:,} characters, unlike {quote(name)}")
        if not is_plain_text(name):
            raise Refusal(f"the name {quote(name)} has a control character, or is not valid Unicode")
    # The two ways to write é look the same in the standings.
    for name, count in Counter(unicodedata.normalize("NFC", name) for name in names).items():
        if count > 1:
            raise Refusal(f"two bots are named {quote(name)}")
