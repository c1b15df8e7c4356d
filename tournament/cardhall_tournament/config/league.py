"""What a league is, wherever it came from: a file, or the command line."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from cardhall.engine.errors import quote, suggest
from cardhall.engine.games import GAMES
from cardhall_bots.luck import REVISIONS
from cardhall_tournament.config.reading import converted, keyed, read_settings
from cardhall_tournament.errors import Refusal

STORE_FILE = "results.sqlite"  # A folder that holds one is a run's.
FORMATS = ("round-robin", "gauntlet", "swiss", "knockout")
"""Bots that are level on all of a format's figures share a rank. In a league with teams, `rating` takes the
place of `score`.

- `round-robin`: Every choice of bots has a table. They are ranked by `score`.
- `gauntlet`: The `challenger` plays with every choice of the others. They are ranked by `rating`, since the
  challenger and the others have different opponents.
- `swiss`: It is for two seats, and pairs bots with like points in each of its `rounds`. They are ranked by
  `match_points`, then by `played_points`, which leaves byes out, then by `opponents_points`, which is the sum
  of their opponents' points, and then by `score`.
- `knockout`: It is for two seats, and is a bracket that is seeded in the order of the file. The top seeds get
  the byes. Bots are ranked by `stages_passed`, which counts a bye, and then by `score`.
"""
TIE_BREAKS = ("opponents", "played")
KEY_VARIABLE = "OPENAI_API_KEY"
MAX_BOTS = 1000
"""Bots in a league."""
MAX_NAME_LENGTH = 1000
"""Characters in a bot's name."""
MAX_TABLES = 125_000
MAX_GAMES = 100_000_000
"""Games in a league."""
_DAY_MS = 86_400_000
Deals = Annotated[int, Meta(ge=1, le=10_000_000)]


class ApiKey:
    """A language model's. The store writes it as null, and it is no part of a version."""

    def __init__(self, secret: str) -> None:
        self.secret = secret


class Limits(Struct, frozen=True):
    """Set these under `[limits]`, in a bot's own `limits`, or with `--limit K=V`."""

    move_ms: Annotated[int, Meta(ge=0, le=_DAY_MS)] = 1000
    """The free time for each move, in milliseconds. With 0 there is no clock."""
    bank_ms: Annotated[int, Meta(ge=0, le=_DAY_MS)] = 2000
    """A reserve for each game, which pays for any time past `move_ms`."""
    start_ms: Annotated[int, Meta(ge=1, le=_DAY_MS)] = 10_000
    """The time from the start of the process to its reply to `hello`."""
    memory_mb: Annotated[int, Meta(ge=1, le=1_048_576)] = 1024
    """The memory in use over all the bot's processes, in MiB. Address space and mapped files do not count."""
    build_ms: Annotated[int, Meta(ge=1, le=_DAY_MS)] = 600_000
    """The time for the `build` command."""


class BotSpec(Struct, frozen=True, kw_only=True):
    """A bot as it was asked for. None of its files has been read."""

    name: str
    is_named: bool = False  # Otherwise its name is its command or its path.
    clashes_with: str = ""  # The name that this entry would have, but that another bot has.
    team: str = ""
    house: str | None = None  # A house bot's level. It has none of the rest.
    model: str | None = None  # That of llm:MODEL, which has no files or commands.
    remote: int = 0  # The id of the entrant on whose machine it runs. Its source is then a RemoteEntry.
    source: str = ""  # The absolute path of its folder or archive, or git:REF:PATH. A bare command has none.
    dir: str = ""  # Where a bare command runs, or where git looks for a commit.
    run: tuple[str, ...] = ()  # Without it, the bot.toml gives the commands.
    build: tuple[str, ...] | None = None
    as_typed: str = ""  # Its commands before they were split, for explaining a failure.
    env: dict[str, str] = {}
    limits: Limits = Limits()
    ignore: tuple[str, ...] = ()
    api_key: ApiKey | None = None  # It is given in `env`, but kept apart.
    is_trusted: bool = False  # It runs outside the league's sandbox.
    is_upload: bool = False  # To a contest, whose clock holds for it even with no sandbox.


class RemoteEntry(Struct, frozen=True):
    """What `cardhall connect` uploads in place of an archive. It is only the entrant's word."""

    version: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    checks: Annotated[list[tuple[Literal["ok", "fail", "skip", "note"], str, str, str]], Meta(max_length=30)]


class Broken(Struct, frozen=True):
    """A bot that cannot play, through its own fault."""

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
    bots: tuple[BotSpec, ...]
    deals: int
    format: str = "round-robin"
    seed: str | None = None
    sandbox: bool = False
    house_bots: bool | None = None  # Sandboxed bots may use the expert. None: as they all once could.
    read: tuple[str, ...] = ()
    libraries: tuple[str, ...] | None = None
    # Once a contest has added libraries, this has one item: those that it had before.
    first_libraries: tuple[tuple[str, ...] | None, ...] = ()
    luck: bool | None = None  # Whether it is taken out of the scores. None if nobody has said.
    duplicate: bool = True
    same_deals: bool = False
    tie_break: str | None = None
    tables: int | None = None
    rounds: int | None = None
    challenger: str | None = None
    anchor: str | None = None  # The bot that is rated 0.
    gate: Gate | None = None
    defaulted: tuple[str, ...] = ()  # Of the settings whose defaults have changed, those that nobody chose.
    not_entered: dict[str, str] = {}  # Entries that never stop the league, each with why it does not play.
    first_replay: int = 1  # For the games' ids, which in a contest's later finals must be new.
    roster: tuple[RosterRow, ...] = ()
    hidden: tuple[str, ...] = ()  # More paths that the sandbox hides.
    archive_mb: int = 1024  # The most that an archive may hold, packed or unpacked.
    file: str | None = None
    command: str = ""  # As typed, for the report.

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def all_options(self) -> dict[str, int]:
        """With those that the game has gained since the league was stored."""
        return {option.name: option.default for option in GAMES[self.game].options} | self.options

    @property
    def versioned_libraries(self) -> tuple[str, ...] | None:
        """Those that are a part of a version. One that is added for one entrant changes nobody else's."""
        return self.first_libraries[0] if self.first_libraries else self.libraries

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


def with_limits(limits: Limits, given: object) -> Limits:
    return read_settings(asdict(limits) | keyed(given), Limits)


def with_stored_defaults(league: League, stored: League) -> League:
    """A league that was begun under other defaults goes on under those."""
    if "duplicate" in league.defaulted and stored.duplicate:
        league = replace(league, duplicate=True)
    if "tie_break" in league.defaulted and (stored.format, stored.tie_break) == ("swiss", None):
        league = replace(league, tie_break=None)
    if "house_bots" in league.defaulted and stored.house_bots is None:
        league = replace(league, house_bots=None)
    return league


def with_env(league: League, env: dict[str, str]) -> League:
    """With more environment variables for its first bot."""
    first = league.bots[0]
    if env and first.house:
        raise Refusal(f"{quote(first.name)} is a house bot, which reads no variables; put your own bot first")
    return replace(league, bots=(with_variables(first, env), *league.bots[1:]))


def with_variables(bot: BotSpec, env: dict[str, str]) -> BotSpec:
    env = bot.env | env
    secret = env.pop(KEY_VARIABLE, None)
    return replace(bot, env=env, api_key=bot.api_key if secret is None else ApiKey(secret))


def check_league(league: League) -> None:
    converted("deals", league.deals, Deals)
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
    if league.rounds and league.rounds > most_rounds(count):
        raise Refusal(
            f"with {count} bots, rounds must be from 1 to {most_rounds(count)}, not {league.rounds}"
        )
    if league.challenger is not None and league.challenger not in league.names:
        raise Refusal(f"the challenger {quote(league.challenger)} is none of the bots that can play")
    if league.anchor is not None and league.anchor not in league.names:
        hint = suggest(league.anchor, league.names)
        raise Refusal(f"the anchor {quote(league.anchor)} is none of the bots; {hint}")


def check_has_luck(game: str) -> None:
    if game not in REVISIONS:
        raise Refusal(f"{GAMES[game].name} has no value function, so its luck cannot be taken out")


def with_luck(league: League, asked: bool | None) -> League:
    """A language model's games cost far more than their luck does, so it is the default with one."""
    if asked:
        check_has_luck(league.game)
    has_model = league.game in REVISIONS and any(bot.model for bot in league.bots)
    return replace(league, luck=next(each for each in (asked, league.luck, has_model) if each is not None))


def most_rounds(bots: int) -> int:
    """Of a Swiss in which nobody meets twice."""
    return bots - 1 + bots % 2


def check_is_among(flag: str, name: str, names: list[str]) -> None:
    if name not in names:
        raise Refusal(f"{flag}: this run has no bot {quote(name)}; {suggest(name, names)}")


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
