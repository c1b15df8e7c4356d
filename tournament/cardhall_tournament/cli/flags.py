"""The flags that several commands share."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Game = Annotated[str, Argument(metavar="GAME", help="As listed by `cardhall games`.")]
Baseline = Annotated[str, Argument(metavar="BASELINE", help="The bot to beat. It takes every other seat.")]

Out = Annotated[Path | None, Option(metavar="DIR", help="The run's folder. Default: one under ./runs.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, max=1024, help="Games at once. Default: one for each core.")
]
MaxTime = Annotated[str | None, Option(metavar="8h", help="Stop within this time, such as 90s or 1h30m.")]
DryRun = Annotated[bool, Option("--dry-run", help="Check the bots, and count the games.")]
SkipBroken = Annotated[bool, Option("--skip-broken", help="Go on without bots that cannot be built or run.")]
Trace = Annotated[bool, Option("--trace", help="Show each line to and from the bots.")]
MetricsAddress = Annotated[str | None, Option(metavar="ADDR", help="Serve live Prometheus metrics here.")]
EngineAddress = Annotated[str | None, Option(metavar="ADDR", help="Play through this Cardhall service.")]
EngineTls = Annotated[bool, Option("--engine-tls", help="Reach it over TLS.")]
EngineCa = Annotated[
    Path | None, Option(metavar="FILE", help="Reach it over TLS, trusting this PEM certificate.")
]
EngineTokenFile = Annotated[
    Path | None, Option(metavar="FILE", help="Its bearer token. Default: CARDHALL_TOKEN.")
]
ClusterAddress = Annotated[
    str | None, Option(metavar="ADDR", help="Play on the Dask cluster of this scheduler.")
]

Players = Annotated[int | None, Option(metavar="N", help="Seats at a table. Default: the game's fewest.")]
SeedText = Annotated[
    str | None, Option(metavar="S", help="Makes the deals repeatable. Default: a random one.")
]
GameOptions = Annotated[
    list[str] | None, Option(metavar="K=V", help="One of the game's options. Repeatable.")
]
LimitSettings = Annotated[
    list[str] | None, Option(metavar="K=V", help="A limit, such as move_ms=100. Repeatable.")
]
InSandbox = Annotated[bool, Option("--sandbox", help="Run each bot in a bubblewrap sandbox.")]
ReadPaths = Annotated[
    list[Path] | None, Option(metavar="PATH", help="A path that the sandbox shows. Repeatable.")
]
Environment = Annotated[
    list[str] | None, Option(metavar="K=V", help="An environment variable for the first bot. Repeatable.")
]
Label = Annotated[str, Option(metavar="TEXT", help="A name for this play in the run's history.")]

BOT_HELP = "A command line, a folder or archive with a bot.toml, git:REF[:PATH], or house:LEVEL."


@dataclass(frozen=True)
class RunFlags:
    """How to play a league."""

    out: Path | None = None
    jobs: int | None = None
    max_time: str | None = None
    dry_run: bool = False
    skip_broken: bool = False
    trace: bool = False
    metrics: str | None = None
    engine: str | None = None
    engine_tls: bool = False
    engine_ca: Path | None = None
    engine_token_file: Path | None = None
    cluster: str | None = None
    label: str = ""

    @classmethod
    def among(cls, arguments: dict[str, Any]) -> "RunFlags":
        """From a command's `locals()`."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls) if field.name in arguments})


@dataclass(frozen=True)
class LeagueFlags:
    """What a league file would say."""

    players: int | None = None
    seed: str | None = None
    option: list[str] | None = None
    limit: list[str] | None = None
    sandbox: bool = False
    read: list[Path] | None = None
    env: list[str] | None = None
