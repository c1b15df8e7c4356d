"""Reading what is typed on the command line."""

import re
from hashlib import sha256
from pathlib import Path

from cardhall.engine.errors import GameError, quote
from cardhall.engine.games import find_game
from cardhall.engine.options import resolve
from cardhall.engine.play import checked_seed, table_size
from cardhall_tournament.cli.flags import LeagueFlags
from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import Gate, League, Limits, check_league, with_env, with_limits
from cardhall_tournament.config.league_file import read_env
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
    parts = re.fullmatch(r"(?:(\[[^\]]+\]|[^:/\s]*):)?([0-9]{1,5})", address)
    if not parts or int(parts[2]) > 65535:
        raise Refusal(f"{flag}: write {quote(address)} as HOST:PORT, like 127.0.0.1:9100")
    return parts[1] or "127.0.0.1", int(parts[2])


def cluster_address(address: str) -> str:
    scheme = "tls://" if address.startswith("tls://") else "tcp://"
    host, port = host_and_port("--cluster", address.removeprefix(scheme))
    return f"{scheme}{host}:{port}"


def read_paths(paths: list[Path] | None) -> tuple[str, ...]:
    for path in paths or ():
        if not path.exists():
            raise Refusal(f"--read: there is no {quote(str(path), 300)}")
    return tuple(str(path.resolve()) for path in paths or ())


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
        read=read_paths(flags.read),
        limits=limits,
        gate=gate,
    )
    with at("--env"):
        league = with_env(league, read_env(dict(assignments(flags.env))))
    check_league(league)
    return league


def folder_name(league: League, command: str) -> str:
    """The same for the same command, so that it carries on, and never that of another."""
    identity = repr((league.players, league.options, league.seed, league.sandbox, league.names))
    if league.by_rounds or league.bots[0].env:  # Other commands keep the folders that they had in 1.0.
        identity += repr((league.by_rounds, sorted(league.bots[0].env.items())))
    return f"{command}-{league.game}-{sha256(identity.encode()).hexdigest()[:8]}"
