"""Reading a league file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall.engine.games import find_game
from cardhall.engine.options import resolve
from cardhall.engine.play import checked_seed, table_size
from cardhall_tournament.config.bot_file import checked_ignore
from cardhall_tournament.config.commands import as_typed, house_level, model_of, split_command
from cardhall_tournament.config.entrants import COMMIT_PREFIX, from_commit, from_path, name_of
from cardhall_tournament.config.entries import Entries, composed, read_entries, with_entries
from cardhall_tournament.config.league import (
    MAX_BOTS,
    MAX_TABLES,
    BotSpec,
    Deals,
    League,
    Limits,
    check_has_luck,
    check_league,
    with_limits,
    with_variables,
)
from cardhall_tournament.config.reading import Text, Texts, at, converted, keyed, read_settings
from cardhall_tournament.config.toml_file import check_file_version, read_toml
from cardhall_tournament.errors import Refusal


class LeagueKeys(Struct):
    """A league file says which bots play which game. It is TOML, saved as UTF-8 or UTF-16 with any line ends.
    Keys may be in any letter case, and paths start from the file's own folder. The file may have up to 1 MiB,
    and a key up to 32 dotted parts.
    """

    game: Text | None = None
    """One of the games that `cardhall games` lists. It is required."""
    players: Any = None
    """The number of seats at a table. The default is the game's fewest."""
    deals: Deals = 100
    """The number of deals for each table. Each deal is one game in each seating."""
    format: Text = "round-robin"
    """How the tables are chosen and the bots are ranked: `round-robin`, `gauntlet`, `swiss` or `knockout`."""
    seed: Text | None = None
    """Text that fixes every deal. The default is a secret, random one."""
    sandbox: bool | None = None
    """Whether the bots run in the sandbox. The default is true if there are `entries`, and
    otherwise false.
    """
    house_bots: bool = False
    """Whether sandboxed bots may use `house:expert`."""
    entries: Text | None = None
    """A folder in which each folder, zip file and tar file enters the league under its own name."""
    options: Any = {}
    """The section `[options]` has the game's options."""
    limits: Any = {}
    """The section `[limits]` has the clocks and limits of every bot."""
    bot: Any = []
    """Each section `[[bot]]` adds one bot."""
    read: Texts = ()
    """A list of more paths that sandboxed bots may read."""
    libraries: Texts | None = None
    """A list of the Python libraries to install for the bots, written as pip's requirements or as paths."""
    luck: bool | None = None
    """Whether the luck of the cards is taken out of the scores. The default is true if an `llm:` bot plays. A
    contest's marks use it only if its file has `luck = true` when the final begins.
    """
    duplicate: bool | None = None
    """Whether all the seatings of a deal get the same cards. The default is false in the sandbox, and
    otherwise true.
    """
    same_deals: bool = False
    """Whether all the tables of a stage get the same cards. Use it only for bots that you trust."""
    tie_break: Text | None = None
    """In a Swiss, `opponents` leaves `played_points` out of the ranking. The default is `played`."""
    tables: Annotated[int, Meta(ge=1, le=MAX_TABLES)] | None = None
    """In a round robin or a gauntlet of three or more seats, a league that would have more tables than this
    plays a balanced sample of about this many. The default is 1,000.
    """
    rounds: Annotated[int, Meta(ge=1, le=MAX_BOTS)] | None = None
    """The number of stages of a Swiss. The default is log₂ of the number of bots, rounded up."""
    challenger: Text | None = None
    """The name of the bot that meets all the others in a gauntlet. The default is the first bot."""
    anchor: Text | None = None
    """The name of a bot that is always rated 0, which keeps a history on one scale."""
    format_version: Any = None
    """The version of the file's own format, which is 1."""


class BotKeys(Struct):
    """Each `[[bot]]` of a league file needs `dir`, `run` or both."""

    name: Text | None = None
    """Any text without control characters. Accents are composed (NFC). By default it is the bot's `dir`, or
    else its `run`. A `dir` such as `.` gives the name of that folder.
    """
    run: Any = None
    """Its command, in place of the one in its `bot.toml`. It may also be a house bot or `llm:MODEL`."""
    dir: Text | None = None
    """Its folder, archive or commit. Without one, the bot runs in the league file's folder. If it is one of
    the `entries`, these settings are for that entry.
    """
    build: Any = None
    """Its build command, in place of the one in its `bot.toml`."""
    env: Any = {}
    """More environment variables, as in `env = { DEPTH = "3" }`."""
    limits: Any = {}
    """Its own limits, as in `limits = { start_ms = 60000 }`."""
    ignore: Texts = ()
    """A list of patterns for files that are no part of the bot, as in a `bot.toml`."""
    team: Text = ""
    """Bots of one team never share a table. A knockout cannot have teams."""
    sandbox: bool | None = None
    """With `false`, this bot of your own runs outside the league's sandbox, and so has the network."""


def read_league(path: Path, warn: Callable[[str], None]) -> League:
    with at(path):
        table = keyed(read_toml(path))
        if "contest" in table:
            raise Refusal("this is a contest's file, which `cardhall contest serve` plays")
        league = league_from(table, path, warn)
        check_league(league)
        check_read(league.read)
        return league


def read_conditions(path: Path) -> League:
    """The league, for trying a bot in it. An entrant has its file, and perhaps nothing that it names."""
    with at(path):
        table = keyed(read_toml(path))
        if table.pop("contest", None) is not None or table.pop("entries", None) is not None:
            table.setdefault("sandbox", True)
        league = league_from(table, path, lambda warning: None)
        return replace(league, read=tuple(filter(os.path.exists, league.read)))


def league_from(table: dict[str, Any], path: Path, warn: Callable[[str], None]) -> League:
    check_file_version(table)
    keys, home = read_settings(table, LeagueKeys), path.parent
    if keys.game is None:
        raise Refusal('it needs a line such as game = "gin-rummy", above the first [section]')
    game = find_game(keys.game)
    if keys.luck:
        check_has_luck(game.id)
    with at("[options]"):
        options = resolve(game.id, game.options, section(keys.options))
    with at("[limits]"):
        limits = with_limits(Limits(), section(keys.limits))
    read = tuple(os.path.realpath(_path(each, home)) for each in keys.read)
    sandbox = keys.entries is not None if keys.sandbox is None else keys.sandbox
    field = Entries(_listed_bots(keys.bot, home, limits, sandbox), {})
    if keys.entries is not None:
        known = [*read, *(bot.source for bot in field.bots)]
        entries = read_entries(existing("entries", keys.entries, home), limits, known, warn)
        field = with_entries(field.bots, entries)
    format = _format(keys.format)
    usual_tie_break = "played" if format == "swiss" else None
    return League(
        game=game.id,
        players=table_size(game, keys.players, options),
        options=dict(options),
        limits=limits,
        bots=tuple(field.bots),
        not_entered=field.not_entered,
        deals=keys.deals,
        format=format,
        seed=None if keys.seed is None else checked_seed(keys.seed),
        sandbox=sandbox,
        house_bots=keys.house_bots,
        read=read,
        libraries=None if keys.libraries is None else _libraries(keys.libraries, home),
        # A stranger's bot could pass its cards on to the next seating of the same deal.
        duplicate=not sandbox if keys.duplicate is None else keys.duplicate,
        same_deals=keys.same_deals,
        luck=keys.luck,
        tie_break=usual_tie_break if keys.tie_break is None else keys.tie_break.lower(),
        defaulted=tuple(key for key in ("duplicate", "tie_break", "house_bots") if key not in table),
        tables=keys.tables,
        rounds=keys.rounds,
        challenger=keys.challenger and composed(keys.challenger),
        anchor=keys.anchor and composed(keys.anchor),
        file=str(path.resolve()),
    )


def check_read(paths: tuple[str, ...]) -> None:
    for path in paths:
        existing("read", path, Path())


def _libraries(texts: tuple[str, ...], home: Path) -> tuple[str, ...]:
    """Requirements as pip reads them. One that is a path starts from the league file's folder."""
    requirements = []
    for text in map(str.strip, texts):
        if not text or text.startswith("-"):
            raise Refusal(f'libraries: {quote(text)} is no requirement; write one such as "numpy>=2"')
        is_path = ("/" in text or text.endswith(".whl")) and os.path.exists(_path(text, home))
        requirements.append(str(_path(text, home).resolve()) if is_path else text)
    return tuple(sorted(requirements))


def _format(text: str) -> str:
    letters = "".join(filter(str.isalpha, text.lower()))
    return "round-robin" if letters == "roundrobin" else letters or text


def section(table: object, own_keys: tuple[str, ...] = ()) -> dict[str, Any]:
    # In TOML a key belongs to the section above it, which surprises those who add a line at the end.
    if strays := (keyed(table).keys() - own_keys) & {*LeagueKeys.__struct_fields__}:
        raise Refusal(f"{min(strays)} does not belong here; put it at the top, above the first [section]")
    return keyed(table)


def _path(text: str, home: Path) -> Path:
    """As it is written, unless only the reading with Windows' separators is there."""
    as_written, from_windows = (
        home / (Path.home() / spelling[2:] if spelling.startswith("~/") else spelling)
        for spelling in (text, text.replace("\\", "/"))
    )
    return from_windows if os.path.exists(from_windows) and not os.path.exists(as_written) else as_written


def existing(what: str, text: str, home: Path) -> Path:
    if not os.path.exists(path := _path(text, home)):
        raise Refusal(f"{what}: there is no {quote(str(path), 300)}")
    return path


def _listed_bots(tables: object, home: Path, limits: Limits, sandbox: bool) -> list[BotSpec]:
    if not isinstance(tables, list):
        raise Refusal("each bot starts with [[bot]], in double brackets")
    bots = []
    for number, table in enumerate(tables, 1):
        name = table.get("name") if isinstance(table, dict) else None
        with at(f"bot {number}" if name is None else f"bot {quote(name)}"):
            bots.append(_bot(section(table, BotKeys.__struct_fields__), home, limits, sandbox))
    return bots


def _bot(table: dict[str, Any], home: Path, limits: Limits, sandbox: bool) -> BotSpec:
    keys = read_settings(table, BotKeys)
    if keys.run is None and keys.dir is None:
        raise Refusal("it needs run, or a dir that holds a bot.toml")
    run = () if keys.run is None else split_command("run", keys.run)
    name = composed(name_of(keys.dir or "", home) or " ".join(run) if keys.name is None else keys.name)
    team = composed(keys.team).strip()
    if keys.run is not None and (level := house_level(run)):
        if unused := table.keys() - {"name", "run", "team"}:
            raise Refusal(f"a house bot has no {min(unused)}")
        return BotSpec(name=name, team=team, house=level)
    model = model_of(run) if run else None
    if model and (unused := table.keys() - {"name", "run", "team", "env", "sandbox"}):
        raise Refusal(f"a language model has no {min(unused)}")
    if keys.sandbox and (model or not sandbox):
        why = "a language model needs the network" if model else "put sandbox = true at the top, for all bots"
        raise Refusal(f"its sandbox can only be false: {why}")
    bot = BotSpec(
        name=name,
        team=team,
        is_named=keys.name is not None or bool(model),
        model=model,
        is_trusted=bool(model) or keys.sandbox is False,
        run=run,
        build=None if keys.build is None else split_command("build", keys.build),
        as_typed=as_typed(keys.run, keys.build),
        dir=str(home.resolve()),
        limits=with_limits(limits, keys.limits),
        ignore=checked_ignore(keys.ignore),
    )
    bot = with_variables(bot, read_env(keys.env))
    if keys.dir is None:
        return bot
    path = _path(keys.dir, home)
    is_commit = keys.dir.startswith(COMMIT_PREFIX) and not os.path.exists(path)
    return from_commit(bot, keys.dir, home) if is_commit else from_path(bot, path)


def read_env(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise Refusal('env must be a table, such as env = { DEPTH = "3" }')
    for name in table:
        if not name or "=" in name or "\0" in name:
            raise Refusal(f"{quote(name)} cannot be the name of an environment variable")
    return {name: converted(f"env.{name}", value, Text) for name, value in table.items()}
