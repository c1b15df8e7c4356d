"""Reading a league file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall.engine.games import find_game
from cardhall.engine.options import resolve
from cardhall.engine.play import checked_seed, table_size
from cardhall_tournament.config.bot_file import read_ignore
from cardhall_tournament.config.commands import as_typed, house_level, split_command
from cardhall_tournament.config.entrants import COMMIT_PREFIX, from_commit, from_path
from cardhall_tournament.config.entries import Entries, composed, read_entries, with_entries
from cardhall_tournament.config.league import Bot, League, Limits, check_league, with_limits
from cardhall_tournament.config.reading import at, keyed, one_text, switch, texts
from cardhall_tournament.config.toml_file import check_file_version, read_toml
from cardhall_tournament.errors import Refusal

DEFAULT_DEALS = 100
LEAGUE_KEYS = (
    *("game", "players", "deals", "format", "seed", "sandbox", "entries", "options", "limits", "bot"),
    *("read", "libraries", "duplicate", "same_deals", "tie_break", "tables", "rounds", "challenger"),
    *("anchor", "format_version"),
)
_BOT_KEYS = ("name", "run", "dir", "build", "env", "limits", "ignore", "team")


def read_league(path: Path, warn: Callable[[str], None]) -> League:
    with at(path):
        table = keyed(read_toml(path))
        if "contest" in table:
            raise Refusal("this is a contest's file, which `cardhall contest serve` plays")
        league = league_from(table, path, warn)
        check_league(league)
        return league


def read_conditions(path: Path) -> League:
    """The league, for trying a bot in it. An entrant has its file, and perhaps nothing that it names."""
    with at(path):
        table = keyed(read_toml(path))
        if table.pop("contest", None) is not None:
            table.setdefault("sandbox", True)
        if "entries" in table and _find("entries", table["entries"], path.parent) is None:
            del table["entries"]
            table.setdefault("sandbox", True)
        table["read"] = [
            each for each in texts("read", table.get("read", [])) if _find("read", each, path.parent)
        ]
        return league_from(table, path, lambda warning: None)


def league_from(table: dict[str, Any], path: Path, warn: Callable[[str], None]) -> League:
    check_file_version(table)
    keyed(table, LEAGUE_KEYS)
    if "game" not in table:
        raise Refusal('it needs a line such as game = "gin-rummy", above the first [section]')
    game = find_game(one_text("game", table["game"]))
    with at("[options]"):
        options = resolve(game.id, game.options, _section(table, "options"))
    with at("[limits]"):
        limits = with_limits(Limits(), _section(table, "limits"))
    home = path.parent
    read = tuple(str(existing("read", each, home).resolve()) for each in texts("read", table.get("read", [])))
    field = Entries(_listed_bots(table.get("bot", []), home, limits), {})
    if "entries" in table:
        known = [*read, *(bot.source for bot in field.bots)]
        entries = read_entries(existing("entries", table["entries"], home), limits, known, warn)
        field = with_entries(field.bots, entries)
    return League(
        game=game.id,
        players=table_size(game, table.get("players"), options),
        options=dict(options),
        limits=limits,
        bots=tuple(field.bots),
        not_entered=field.not_entered,
        deals=table.get("deals", DEFAULT_DEALS),
        format=_format(one_text("format", table.get("format", "round-robin"))),
        seed=checked_seed(one_text("seed", table["seed"])) if "seed" in table else None,
        sandbox=switch("sandbox", table.get("sandbox", "entries" in table)),
        read=read,
        libraries=_libraries(table["libraries"], home) if "libraries" in table else None,
        duplicate=switch("duplicate", table.get("duplicate", True)),
        same_deals=switch("same_deals", table.get("same_deals", False)),
        tie_break=one_text("tie_break", table["tie_break"]).lower() if "tie_break" in table else None,
        tables=table.get("tables"),
        rounds=table.get("rounds"),
        challenger=composed(one_text("challenger", table["challenger"])) if "challenger" in table else None,
        anchor=composed(one_text("anchor", table["anchor"])) if "anchor" in table else None,
        file=str(path.resolve()),
    )


def _libraries(value: object, home: Path) -> tuple[str, ...]:
    """Requirements as pip reads them. One that is a path starts from the league file's folder."""
    requirements = []
    for text in map(str.strip, texts("libraries", value)):
        if not text or text.startswith("-"):
            raise Refusal(f'libraries: {quote(text)} is no requirement; write one such as "numpy>=2"')
        path = _find("libraries", text, home) if "/" in text or text.endswith(".whl") else None
        requirements.append(str(path.resolve()) if path else text)
    return tuple(sorted(requirements))


def _format(text: str) -> str:
    letters = "".join(filter(str.isalpha, text.lower()))
    return "round-robin" if letters == "roundrobin" else letters or text


def _section(table: dict[str, Any], name: str) -> dict[str, Any]:
    return no_stray_keys(keyed(table.get(name, {})), LEAGUE_KEYS)


def no_stray_keys(section: dict[str, Any], outer: tuple[str, ...] | set[str]) -> dict[str, Any]:
    # In TOML a key belongs to the section above it, which surprises those who add a line at the end.
    if strays := section.keys() & outer:
        raise Refusal(f"{min(strays)} does not belong here; put it at the top, above the first [section]")
    return section


def _find(what: str, value: object, home: Path) -> Path | None:
    text = one_text(what, value)
    for spelling in text, text.replace("\\", "/"):
        path = home / (Path.home() / spelling[2:] if spelling.startswith("~/") else spelling)
        if os.path.exists(path):
            return path
    return None


def existing(what: str, value: object, home: Path) -> Path:
    path = _find(what, value, home)
    if path is None:
        raise Refusal(f"{what}: there is no {quote(str(home / str(value)), 300)}")
    return path


def _listed_bots(tables: object, home: Path, limits: Limits) -> list[Bot]:
    if not isinstance(tables, list):
        raise Refusal("each bot starts with [[bot]], in double brackets")
    bots = []
    for number, table in enumerate(tables, 1):
        name = table.get("name") if isinstance(table, dict) else None
        with at(f"bot {number}" if name is None else f"bot {quote(name)}"):
            bots.append(
                _bot(
                    keyed(no_stray_keys(keyed(table), {*LEAGUE_KEYS} - {*_BOT_KEYS}), _BOT_KEYS), home, limits
                )
            )
    return bots


def _bot(table: dict[str, Any], home: Path, limits: Limits) -> Bot:
    if "run" not in table and "dir" not in table:
        raise Refusal("it needs run, or a dir that holds a bot.toml")
    run = split_command("run", table.get("run", []))
    name = composed(one_text("name", table.get("name", table.get("dir", " ".join(run)))))
    team = composed(one_text("team", table.get("team", ""))).strip()
    if "run" in table and (level := house_level(run)):
        if unused := table.keys() - {"name", "run", "team"}:
            raise Refusal(f"a house bot has no {min(unused)}")
        return Bot(name=name, team=team, house=level)
    bot = Bot(
        name=name,
        team=team,
        is_named="name" in table,
        run=run,
        build=split_command("build", table.get("build", [])),
        overrides_build="build" in table,
        as_typed=as_typed(table.get("run"), table.get("build")),
        dir=str(home.resolve()),
        env=read_env(table.get("env", {})),
        limits=with_limits(limits, keyed(table.get("limits", {}))),
        ignore=read_ignore(table),
    )
    if "dir" not in table:
        return bot
    text = one_text("dir", table["dir"])
    if path := _find("dir", text, home):
        return from_path(bot, path)
    if text.startswith(COMMIT_PREFIX):
        return from_commit(bot, text, home)
    return replace(bot, problem=f"dir: there is no {quote(str(home / text), 300)}")


def read_env(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise Refusal('env must be a table, such as env = { DEPTH = "3" }')
    for name in table:
        if not name or "=" in name or "\0" in name:
            raise Refusal(f"{quote(name)} cannot be the name of an environment variable")
    return {name: one_text(f"env.{name}", value) for name, value in table.items()}
