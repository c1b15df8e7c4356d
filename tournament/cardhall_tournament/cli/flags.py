"""The flags that `run`, `match` and `gate` share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

File = Path | None


@dataclass(frozen=True, kw_only=True)
class RunFlags:
    """How to play a league."""

    out: Annotated[File, Option(metavar="DIR", help="The run's folder. Default: one under ./runs.")] = None
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, max=1024, help="Games at once. Default: one for each core.")
    ] = None
    max_time: Annotated[
        str | None, Option(metavar="8h", help="Stop within this time, such as 90s or 1h30m.")
    ] = None
    dry_run: Annotated[bool, Option("--dry-run", help="Check the bots, and count the games.")] = False
    skip_broken: Annotated[
        bool, Option("--skip-broken", help="Go on without bots that cannot be built or run.")
    ] = False
    trace: Annotated[bool, Option("--trace", help="Show each line to and from the bots.")] = False
    metrics: Annotated[str | None, Option(metavar="ADDR", help="Serve live Prometheus metrics here.")] = None
    engine: Annotated[str | None, Option(metavar="ADDR", help="Play through this Cardhall service.")] = None
    engine_tls: Annotated[bool, Option("--engine-tls", help="Reach it over TLS.")] = False
    engine_ca: Annotated[
        File, Option(metavar="FILE", help="Reach it over TLS, trusting this PEM certificate.")
    ] = None
    engine_token_file: Annotated[
        File, Option(metavar="FILE", help="Its bearer token. Default: CARDHALL_TOKEN.")
    ] = None
    cluster: Annotated[
        str | None, Option(metavar="ADDR", help="Play on the Dask cluster of this scheduler.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class TableFlags:
    """What a league file would say."""

    players: Annotated[
        int | None, Option(metavar="N", help="Seats at a table. Default: the game's fewest.")
    ] = None
    seed: Annotated[
        str | None, Option(metavar="S", help="Makes the deals repeatable. Default: a random one.")
    ] = None
    option: Annotated[
        list[str] | None, Option(metavar="K=V", help="One of the game's options. Repeatable.")
    ] = None
    limit: Annotated[
        list[str] | None, Option(metavar="K=V", help="A limit, such as move_ms=100. Repeatable.")
    ] = None
    sandbox: Annotated[bool, Option("--sandbox", help="Run each bot in a bubblewrap sandbox.")] = False


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer each field of a parameter of the types above as a flag, and gathers them up again."""
    own = inspect.signature(command).parameters
    groups = {
        name: each.annotation for name, each in own.items() if each.annotation in (RunFlags, TableFlags)
    }

    @wraps(command)
    def gathered(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flags = [each for name, each in own.items() if name not in groups]
    flags += [
        inspect.Parameter(
            field.name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type
        )
        for group in groups.values()
        for field in fields(group)
    ]
    gathered.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    gathered.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return gathered
