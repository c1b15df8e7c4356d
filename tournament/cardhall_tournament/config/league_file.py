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
from cardhall_tournament.config.entrants import COMMIT_PREFIX, from_commit, from_path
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


class _LeagueKeys(Struct):
    game: Text | None = None
    players: Any = None
    deals: Deals = 100
    format: Text = "round-robin"
    seed: Text | None = None
    sandbox: bool | None = None
    house_bots: bool = False
    entries: Text | None = None
    options: Any = {}
    limits: Any = {}
    bot: Any = []
    read: Texts = ()
    libraries: Texts | None = None
    luck: bool | None = None
    duplicate: bool | None = None
    same_deals: bool = False
    tie_break: Text | None = None
    tables: Annotated[int, Meta(ge=1, le=MAX_TABLES)] | None = None
    rounds: Annotated[int, Meta(ge=1, le=MAX_BOTS)] | None = None
    challenger: Text | None = None
    anchor: Text | None = None
    format_version: Any = None


class _BotKeys(Struct):
    name: Text | None = None
    run: Any = None
    dir: Text | None = None
    build: Any = None
    env: Any = {}
    limits: Any = {}
    ignore: Texts = ()
    team: Text = ""
    sandbox: bool | None = None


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
    keys, home = read_settings(table, _LeagueKeys), path.parent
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
    if strays := (keyed(table).keys() - own_keys) & {*_LeagueKeys.__struct_fields__}:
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
            bots.append(_bot(section(table, _BotKeys.__struct_fields__), home, limits, sandbox))
    return bots


def _bot(table: dict[str, Any], home: Path, limits: Limits, sandbox: bool) -> BotSpec:
    keys = read_settings(table, _BotKeys)
    if keys.run is None and keys.dir is None:
        raise Refusal("it needs run, or a dir that holds a bot.toml")
    run = () if keys.run is None else split_command("run", keys.run)
    name = composed(keys.dir or " ".join(run) if keys.name is None else keys.name)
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
