"""A contest file: a league file whose entries are uploads, with a section [contest]."""

import datetime
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall.engine.games import find_game
from cardhall_tournament.config.league import MAX_BOTS, BotSpec, League, check_league
from cardhall_tournament.config.league_file import existing, league_from, section
from cardhall_tournament.config.reading import Text, at, keyed, read_settings
from cardhall_tournament.config.toml_file import read_toml
from cardhall_tournament.errors import Refusal

_UNPACKED_TIMES = 5  # An upload may unpack to so many times `upload_mb`.

_TEMPLATE = """\
game = "{game}"
deals = 20          # For each table of the final.
# libraries = ["numpy"]

[options]

[limits]
move_ms = 200
build_ms = 120000

[contest]
title = "{title} contest"
roster = "roster.csv"
# deadline = {deadline}
# remote = true     # Entrants may then play from their own machines.
open = false        # With true, anybody who has the join code may register.
join_code = "{join_code}"
"""


class ContestKeys(Struct):
    """A contest file is a league file without `entries`, and with a section `[contest]` for the keys below.
    `sandbox` is true and `duplicate` is false unless you set them, and `duplicate` applies only to the final.
    The final cannot be a gauntlet. Any `[[bot]]` of your own plays on the ladder and in the final. Leave out
    `seed`, since a seed that a person chose can be guessed from its hash.
    """

    title: Text = "Cardhall contest"
    """The heading of every page."""
    roster: Text | None = None
    """The CSV file that lists the entrants."""
    deadline: Any = None
    """When uploads close and the final begins. It needs a date, a time and a time zone, as in
    `2027-03-01T17:00:00+01:00`.
    """
    open: bool = False
    """Whether anybody who has the `join_code` may register. Only you can put such an entrant in a team."""
    join_code: Text = ""
    """The code for registering, which an open contest needs."""
    upload_mb: Annotated[int, Meta(ge=1, le=200)] = 20
    """The largest upload, in MiB. It may unpack to five times that."""
    uploads_per_hour: Annotated[int, Meta(ge=1, le=100_000)] = 30
    """How often each entrant may upload in an hour."""
    replays_mb: Annotated[int, Meta(ge=1, le=10_000_000)] = 2048
    """The size that the store is kept to, in MiB. Past it, the oldest games lose their replays, but still
    count in the ratings.
    """
    remote: bool = False
    """Whether entrants may play from their own machines. Once one has, it must stay true. It does not go with
    `duplicate`, `same_deals` or `--cluster`.
    """
    absent_seconds: Annotated[int, Meta(ge=1, le=86_400)] = 60
    """How long the final waits for a remote bot that is missing."""


class Contest(Struct, frozen=True, kw_only=True):
    title: str
    league: League  # The final's, with the organiser's own bots alone.
    has_format: bool  # Otherwise the final's format follows from the number of entries.
    roster_file: str | None
    deadline: float | None  # The file's. The organiser may have moved it since.
    join_code: str | None  # None unless the contest is open.
    upload_mb: int
    uploads_per_hour: int
    replays_mb: int
    remote: bool = False
    absent_seconds: int = 60
    utc_offset: float | None = None  # Of the file's deadline, in seconds.


def write_new(folder: Path, game: str) -> Path:
    rules, path = find_game(game), folder / "contest.toml"
    day = datetime.date.today() + datetime.timedelta(weeks=4)
    # The time zone's offset is that of the day itself, since the clocks may change before it.
    deadline = datetime.datetime.combine(day, datetime.time(17)).astimezone().isoformat()
    texts = {
        path: _TEMPLATE.format(
            game=rules.id, title=rules.name, deadline=deadline, join_code=secrets.token_hex(8)
        ),
        folder / "roster.csv": "name,team\n",
    }
    for each in texts:
        if os.path.lexists(each):
            raise Refusal(f"{each} is in the way, and is left as it was; choose another DIR")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for each, text in texts.items():
        each.touch(0o600)
        each.write_text(text, encoding="utf-8")
    return path


def read_contest(path: Path) -> Contest:
    with at(path):
        table = keyed(read_toml(path))
        if "contest" not in table:
            raise Refusal("it has no section [contest]; `cardhall contest new` writes a file to start from")
        if "entries" in table:
            raise Refusal("a contest's entries are its uploads, so leave out entries")
        own = table.pop("contest")
        league = league_from({"duplicate": False, "sandbox": True} | table, path, lambda warning: None)
        _check_final(league)
        with at("[contest]"):
            return _contest(read_settings(section(own), ContestKeys), league, "format" in table, path)


def with_api_keys(league: League) -> League:
    """The store keeps none, so they are read from the contest's file again."""
    with suppress(Refusal):  # The server tells of a mistake in it, and a model of its missing key.
        keys = {bot.name: bot.api_key for bot in read_contest(Path(league.file or "")).league.bots}
        return replace(league, bots=tuple(replace(bot, api_key=keys.get(bot.name)) for bot in league.bots))
    return league


def _check_final(league: League) -> None:
    """With stand-ins for the entries, so that a mistake shows now and not at the deadline."""
    if league.challenger or league.format == "gauntlet":
        raise Refusal("a final cannot be a gauntlet, in which only the challenger meets everybody")
    stand_ins = [BotSpec(name=f"entry {number} to come") for number in range(MAX_BOTS - len(league.bots))]
    check_league(replace(league, bots=(*league.bots, *stand_ins)))


def _contest(keys: ContestKeys, league: League, has_format: bool, path: Path) -> Contest:
    if keys.open and not keys.join_code.strip():
        raise Refusal('an open contest needs a line such as join_code = "…"')
    if keys.remote and (league.duplicate or league.same_deals):
        raise Refusal(
            "a remote bot could remember its cards, so remote does not go with duplicate or same_deals"
        )
    roster = None if keys.roster is None else str(existing("roster", keys.roster, path.parent).resolve())
    deadline = None if keys.deadline is None else moment(keys.deadline)
    hidden = (str(path.resolve().parent), *([roster] if roster else []))
    return Contest(
        title=keys.title,
        league=replace(league, hidden=hidden, archive_mb=keys.upload_mb * _UNPACKED_TIMES),
        has_format=has_format or league.tables is not None,
        roster_file=roster,
        deadline=deadline.timestamp() if deadline else None,
        utc_offset=(deadline.utcoffset() or datetime.timedelta()).total_seconds() if deadline else None,
        join_code=keys.join_code.strip() if keys.open else None,
        upload_mb=keys.upload_mb,
        uploads_per_hour=keys.uploads_per_hour,
        replays_mb=keys.replays_mb,
        remote=keys.remote,
        absent_seconds=keys.absent_seconds,
    )


def moment(value: object) -> datetime.datetime:
    """From a date and time with its offset from UTC, as TOML or text has it."""
    with suppress(ValueError):
        value = datetime.datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    if not isinstance(value, datetime.datetime) or value.tzinfo is None or not 1970 < value.year < 9000:
        example = "2027-03-01T17:00:00+01:00"
        raise Refusal(
            f"a deadline needs a date, a time and a time zone, as in {example}, unlike {quote(str(value))}"
        )
    return value
