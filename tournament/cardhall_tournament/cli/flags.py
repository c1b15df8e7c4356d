"""The flags that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

BOT_HELP = (
    "A bot is a folder or an archive with a bot.toml, a command line in quotes, `git:REF`, `git:REF:PATH`, "
    "`llm:MODEL`, or one of `house:random`, `house:simple` and `house:expert`."
)

Game = Annotated[str, Argument(metavar="GAME", help="A game that `cardhall games` lists.")]
Baseline = Annotated[str, Argument(metavar="BASELINE", help="The bot to beat. It takes every other seat.")]
Folder = Annotated[
    Path,
    Argument(
        metavar="DIR",
        help="A run's folder.",
        callback=lambda path: path.parent if path.is_file() else path,  # A file in it will do.
    ),
]
Label = Annotated[str, Option(metavar="TEXT", help="Give this play a name in the run's history.")]
Jobs = Annotated[
    int | None,
    Option(
        metavar="N", min=1, max=1024, help="Play this many games at once. The default is one for each core."
    ),
]
MetricsAddress = Annotated[
    str | None, Option(metavar="ADDR", help="Serve live Prometheus metrics at /metrics on this HOST:PORT.")
]
ClusterAddress = Annotated[
    str | None, Option(metavar="ADDR", help="Play on the Dask cluster of this scheduler.")
]
_Many = list[str] | None
GameOptions = Annotated[
    _Many, Option(metavar="K=V", help="Set one of the game's options. You can repeat it.")
]
Variables = Annotated[
    _Many, Option(metavar="K=V", help="Set an environment variable for the first bot. You can repeat it.")
]


@dataclass(frozen=True)
class BotFlags:
    """What the bots run under."""

    limit: Annotated[
        _Many,
        Option(
            metavar="K=V",
            help="Set one of the bots' limits, as in move_ms=100. They are move_ms, bank_ms, start_ms, "
            "memory_mb and build_ms. You can repeat it.",
        ),
    ] = None
    sandbox: Annotated[bool, Option("--sandbox", help="Run each bot in a bubblewrap sandbox.")] = False
    house_bots: Annotated[bool, Option("--house-bots", help="Let sandboxed bots use house:expert.")] = False
    read: Annotated[
        _Many, Option(metavar="PATH", help="Let sandboxed bots read this path. You can repeat it.")
    ] = None


@dataclass(frozen=True)
class LeagueFlags(BotFlags):
    """What a league file would say."""

    players: Annotated[
        int | None, Option(metavar="N", help="Seat this many at a table. The default is the game's fewest.")
    ] = None
    seed: Annotated[
        str | None,
        Option(metavar="S", help="Fix every deal by this text. The default is a secret, random seed."),
    ] = None
    option: GameOptions = None
    env: Variables = None


@dataclass(frozen=True)
class PlaceFlags:
    """Where to play, and for how long."""

    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The run's folder. By default it is under ./runs, and is named for the league file, or "
            "for the game and a hash of the bots, players, options, seed, --sandbox, --env and "
            "--by-rounds. So the same command finds the same folder.",
        ),
    ] = None
    jobs: Jobs = None
    max_time: Annotated[
        str | None,
        Option(
            metavar="8h",
            help="End within this time, such as 90s or 1h30m. The units are s, m, h and d. Play stops a "
            "tenth of the time earlier, or a minute if that is less, to write the reports.",
        ),
    ] = None
    max_tokens: Annotated[
        int | None,
        Option(
            metavar="N", min=1, help="Stop with exit code 2 before language models use more tokens than this."
        ),
    ] = None
    cluster: ClusterAddress = None
    luck: Annotated[
        bool | None,
        Option(
            "--luck/--no-luck",
            help="Take the luck of the cards out of the scores, whatever a league file says. It is the "
            "default if an `llm:` bot plays.",
        ),
    ] = None


@dataclass(frozen=True)
class RunFlags(PlaceFlags):
    """How to play a league."""

    dry_run: Annotated[
        bool,
        Option("--dry-run", help="Only build each bot, try it on one round, and count the tables and games."),
    ] = False
    skip_broken: Annotated[
        bool,
        Option(
            "--skip-broken",
            help="Try each bot first, and go on without those that cannot be read, built or started.",
        ),
    ] = False
    trace: Annotated[
        bool,
        Option(
            "--trace",
            help="Show each line to and from the bots. It plays one game at a time unless you give --jobs.",
        ),
    ] = False
    metrics: MetricsAddress = None
    engine: Annotated[
        str | None,
        Option(
            metavar="ADDR",
            help="Play through the Cardhall service at this HOST:PORT, and wait 10 seconds for one that "
            "has gone.",
        ),
    ] = None
    engine_tls: Annotated[bool, Option("--engine-tls", help="Reach that service over TLS.")] = False
    engine_ca: Annotated[
        Path | None,
        Option(metavar="FILE", help="Reach that service over TLS, and trust this PEM certificate."),
    ] = None
    engine_token_file: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Send that service the bearer token in this file, in place of CARDHALL_TOKEN.",
        ),
    ] = None


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a signature, so each group of flags in it gives way to the group's own fields."""
    own = signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    parameters = [each for name, each in own.items() if name not in groups] + [
        Parameter(field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
        for group in groups.values()
        for field in fields(group)
    ]

    @wraps(command)
    def with_groups(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    with_groups.__annotations__ = {each.name: each.annotation for each in parameters}
    with_groups.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return with_groups
