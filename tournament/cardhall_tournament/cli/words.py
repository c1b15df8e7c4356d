"""Reading what is typed on the command line."""

import os
import re
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from cardhall.engine.errors import GameError, quote
from cardhall.engine.games import GAMES, find_game
from cardhall.engine.options import resolve
from cardhall.engine.play import checked_seed, table_size
from cardhall_tournament.cli.flags import BotFlags, LeagueFlags
from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import (
    BotSpec,
    Gate,
    League,
    Limits,
    check_league,
    with_env,
    with_limits,
)
from cardhall_tournament.config.league_file import existing, read_conditions, read_env
from cardhall_tournament.config.reading import at, plain_key
from cardhall_tournament.errors import Refusal

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_PART = r"([0-9]+(?:\.[0-9]+)?)\s*([smhd])\s*"


def assignments(pairs: list[str] | None) -> list[tuple[str, str]]:
    """From the K=V of a flag."""
    for pair in pairs or ():
        if "=" not in pair:
            raise Refusal(f"write {quote(pair)} as NAME=VALUE")
    return [pair.partition("=")[::2] for pair in pairs or ()]


def settings(pairs: list[str] | None) -> dict[str, object]:
    """From --option or --limit."""
    read: dict[str, object] = {}
    for key, value in assignments(pairs):
        value = value.strip()
        is_number = re.fullmatch("-?[0-9]{1,20}", value)
        read[plain_key(key)] = (
            int(value) if is_number else {"true": True, "false": False}.get(value.lower(), value)
        )
    return read


def seconds(text: str) -> float:
    if not re.fullmatch(f"(?:{_PART})+", text.lower()):
        raise Refusal(f"--max-time: write {quote(text)} with its units, like 90s, 45m or 1h30m")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text.lower()))


def host_and_port(flag: str, address: str) -> tuple[str, int]:
    """An `ADDR` is `HOST:PORT` or `[IPV6]:PORT`. With no host, it is on 127.0.0.1."""
    parts = re.fullmatch(r"(?:(\[[^\]]+\]|[^:/\s]*):)?([0-9]{1,5})", address)
    if not parts or int(parts[2]) > 65535:
        raise Refusal(f"{flag}: write {quote(address)} as HOST:PORT, like 127.0.0.1:9100")
    return parts[1] or "127.0.0.1", int(parts[2])


def cluster_address(address: str) -> str:
    scheme = "tls://" if address.startswith("tls://") else "tcp://"
    host, port = host_and_port("--cluster", address.removeprefix(scheme))
    return f"{scheme}{host}:{port}"


def read_paths(paths: list[str] | None) -> tuple[str, ...]:
    return tuple(str(existing("--read", path, Path()).resolve()) for path in paths or ())


def league_of(game: str, bots: list[str], deals: int, flags: LeagueFlags, gate: Gate | None = None) -> League:
    try:
        rules = find_game(game)
        with at("--option"):
            options = resolve(rules.id, rules.options, settings(flags.option))
        players = table_size(rules, flags.players, options)
        seed = None if flags.seed is None else checked_seed(flags.seed)
    except GameError as error:
        raise Refusal(str(error)) from None
    with at("--limit"):
        limits = with_limits(Limits(), settings(flags.limit))
    league = League(
        game=rules.id,
        players=players,
        options=dict(options),
        bots=from_words([bots[0], *bots[1:] * (players - 1)] if gate else bots, limits),
        deals=deals,
        format="gauntlet" if gate else "round-robin",
        seed=seed,
        sandbox=flags.sandbox,
        house_bots=flags.house_bots,
        duplicate=bool(gate) or not flags.sandbox,
        defaulted=("duplicate", *["house_bots"] * (not flags.house_bots)),
        read=read_paths(flags.read),
        limits=limits,
        gate=gate,
    )
    with at("--env"):
        league = with_env(league, read_env(dict(assignments(flags.env))))
    check_league(league)
    return league


def to_check(
    text: str, game: str | None, league_file: Path | None, flags: BotFlags
) -> tuple[BotSpec, League, list[str]]:
    """The bot of `check-bot` and its league. Without a league file, also the games to try it briefly in."""
    if league_file and game:
        raise Refusal("--league gives the game, so leave out --game")
    with at("--game"):
        games = [] if league_file else list(GAMES) if game is None else [find_game(game).id]
    league = (
        read_conditions(league_file)
        if league_file
        else League(game=games[0], players=0, options={}, bots=(), deals=0)
    )
    league = replace(
        league,
        sandbox=league.sandbox or flags.sandbox,
        house_bots=league.house_bots or flags.house_bots,
        read=league.read + read_paths(flags.read),
    )
    [bot] = from_words([text], league.limits)
    if bot.house:
        raise Refusal("a house bot plays inside Cardhall, so it has no protocol to check")
    if os.path.isabs(bot.source) and not os.path.exists(bot.source):
        raise Refusal(f"there is no file {quote(text, 300)}")
    # A bot that the league lists has its own variables and limits there.
    bot = next((each for each in league.bots if bot.source and each.source == bot.source), bot)
    with at("--limit"):
        return replace(bot, limits=with_limits(bot.limits, settings(flags.limit))), league, games


def folder_name(league: League, command: str) -> str:
    """The same for the same command, so that it carries on, and never that of another."""
    identity = league.players, league.options, league.seed, league.sandbox, league.names
    variant = league.by_rounds, sorted(league.bots[0].env.items())
    return f"{command}-{league.game}-{sha256(repr((identity, variant)).encode()).hexdigest()[:8]}"
