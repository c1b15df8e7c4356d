"""The flags that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

BOT_HELP = "A command line, a folder or archive with a bot.toml, git:REF[:PATH], house:LEVEL or llm:MODEL."

Game = Annotated[str, Argument(metavar="GAME", help="As listed by `cardhall games`.")]
Baseline = Annotated[str, Argument(metavar="BASELINE", help="The bot to beat. It takes every other seat.")]
Folder = Annotated[
    Path,
    Argument(
        metavar="DIR",
        help="A run's folder.",
        callback=lambda path: path.parent if path.is_file() else path,  # A file in it will do.
    ),
]
Label = Annotated[str, Option(metavar="TEXT", help="A name for this play in the run's history.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, max=1024, help="Games at once. Default: one for each core.")
]
MetricsAddress = Annotated[str | None, Option(metavar="ADDR", help="Serve live Prometheus metrics here.")]
ClusterAddress = Annotated[
    str | None, Option(metavar="ADDR", help="Play on the Dask cluster of this scheduler.")
]
_Many = list[str] | None


@dataclass(frozen=True)
class BotFlags:
    """What the bots run under."""

    limit: Annotated[_Many, Option(metavar="K=V", help="A limit, such as move_ms=100. Repeatable.")] = None
    sandbox: Annotated[bool, Option("--sandbox", help="Run each bot in a bubblewrap sandbox.")] = False
    house_bots: Annotated[bool, Option("--house-bots", help="Let sandboxed bots use house:expert.")] = False
    read: Annotated[_Many, Option(metavar="PATH", help="A path that the sandbox shows. Repeatable.")] = None


@dataclass(frozen=True)
class LeagueFlags(BotFlags):
    """What a league file would say."""

    players: Annotated[
        int | None, Option(metavar="N", help="Seats at a table. Default: the game's fewest.")
    ] = None
    seed: Annotated[
        str | None, Option(metavar="S", help="Makes the deals repeatable. Default: a random one.")
    ] = None
    option: Annotated[_Many, Option(metavar="K=V", help="One of the game's options. Repeatable.")] = None
    env: Annotated[
        _Many, Option(metavar="K=V", help="An environment variable for the first bot. Repeatable.")
    ] = None


@dataclass(frozen=True)
class PlaceFlags:
    """Where to play, and for how long."""

    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder. Default: one under ./runs.")
    ] = None
    jobs: Jobs = None
    max_time: Annotated[
        str | None, Option(metavar="8h", help="Stop within this time, such as 90s or 1h30m.")
    ] = None
    max_tokens: Annotated[
        int | None, Option(metavar="N", min=1, help="Stop before language models use more than this.")
    ] = None
    cluster: ClusterAddress = None
    luck: Annotated[
        bool | None,
        Option(
            "--luck/--no-luck", help="Take the luck of the cards out of the scores. Default: with llm: bots."
        ),
    ] = None


@dataclass(frozen=True)
class RunFlags(PlaceFlags):
    """How to play a league."""

    dry_run: Annotated[bool, Option("--dry-run", help="Check the bots, and count the games.")] = False
    skip_broken: Annotated[
        bool, Option("--skip-broken", help="Go on without bots that cannot be built or run.")
    ] = False
    trace: Annotated[bool, Option("--trace", help="Show each line to and from the bots.")] = False
    metrics: MetricsAddress = None
    engine: Annotated[str | None, Option(metavar="ADDR", help="Play through this Cardhall service.")] = None
    engine_tls: Annotated[bool, Option("--engine-tls", help="Reach it over TLS.")] = False
    engine_ca: Annotated[
        Path | None, Option(metavar="FILE", help="Reach it over TLS, trusting this PEM certificate.")
    ] = None
    engine_token_file: Annotated[
        Path | None, Option(metavar="FILE", help="Its bearer token. Default: CARDHALL_TOKEN.")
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
