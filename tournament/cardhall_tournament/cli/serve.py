"""`cardhall serve`."""

import os
import signal
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

_TABLES_FILE = "tables.db"
TABLE_DAYS, TABLES_PER_MINUTE, MAX_WATCHERS = 30, 120, 5000


class _ServeCommand(TyperCommand):
    """Lets --tables go without its value, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [
            f"--tables={_TABLES_FILE}" if word == "--tables" and following.startswith("-") else word
            for word, following in zip(args, [*args[1:], "-"])
        ]
        return super().parse_args(ctx, words)


def _setting(flag: str, metavar: str | None, help: str, **limits: Any) -> Any:
    """A flag that may also come from the variable of its name."""
    variable = "CARDHALL_" + flag.upper().replace("-", "_")
    return typer.Option(f"--{flag}", metavar=metavar, help=help, envvar=variable, **limits)


def serve(
    listen: Annotated[str, _setting("listen", "ADDR", "Serve gRPC here.")] = "127.0.0.1:50051",
    http: Annotated[str | None, _setting("http", "ADDR", "Serve JSON and the card table here.")] = None,
    metrics: Annotated[str | None, _setting("metrics", "ADDR", "Serve Prometheus metrics here.")] = None,
    tables: Annotated[
        str | None,
        _setting(
            "tables", "[FILE|URL]", f"Keep tables in SQLite ({_TABLES_FILE} if not named) or PostgreSQL."
        ),
    ] = None,
    table_days: Annotated[
        int,
        _setting("table-days", "N", "Delete a table when no player has come for so long.", min=1, max=36500),
    ] = TABLE_DAYS,
    tables_per_minute: Annotated[
        int, _setting("tables-per-minute", "N", "How many tables may be made, if there is no token.", min=1)
    ] = TABLES_PER_MINUTE,
    max_watchers: Annotated[
        int, _setting("max-watchers", "N", "Open Watch streams, for each worker.", min=1, max=100_000)
    ] = MAX_WATCHERS,
    workers: Annotated[int, _setting("workers", "N", "Processes that answer calls.", min=1, max=256)] = 1,
    tls_cert: Annotated[
        Path | None, _setting("tls-cert", "FILE", "A PEM certificate chain, for TLS.")
    ] = None,
    tls_key: Annotated[Path | None, _setting("tls-key", "FILE", "Its PEM key.")] = None,
    token_file: Annotated[
        Path | None, _setting("token-file", "FILE", "Calls must bring this bearer token, or CARDHALL_TOKEN.")
    ] = None,
    cors_origin: Annotated[
        list[str] | None, _setting("cors-origin", "ORIGIN", "Let this site's pages call --http. Repeatable.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None, _setting("trusted-proxy", "NETWORK", "Believe its X-Forwarded-For. Repeatable.")
    ] = None,
    max_calls: Annotated[
        int, _setting("max-calls", "N", "Calls in flight, for each listener of each worker.", min=1)
    ] = 1000,
    client_timeout: Annotated[
        int, _setting("client-timeout", "SECONDS", "How long to wait for a slow client.", min=1, max=3600)
    ] = 15,
    max_connection_age: Annotated[
        int | None,
        _setting(
            "max-connection-age", "SECONDS", "Make gRPC clients reconnect this often.", min=1, max=86400
        ),
    ] = None,
    drain: Annotated[
        int, _setting("drain", "SECONDS", "On SIGTERM, go on this long while unhealthy.", min=0, max=3600)
    ] = 0,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], _setting("log-level", None, "debug logs every call.")
    ] = "info",
) -> None:
    """Serve the engine over gRPC, and if asked over HTTP and with tables."""
    # gRPC's core would write lines of its own among our JSON logs.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from cardhall.server.calls import HouseBots
    from cardhall.server.running import main
    from cardhall.server.settings import HttpSettings, Settings, read_token
    from cardhall_bots import house

    clients = HttpSettings(
        tls_cert=tls_cert,
        tls_key=tls_key,
        trusted_proxies=tuple(trusted_proxy or ()),
        client_timeout=client_timeout,
        max_calls=max_calls,
        max_streams=0 if tables is None else max_watchers,
    )
    settings = Settings(
        listen=listen,
        http=http,
        metrics=metrics,
        clients=clients,
        workers=workers,
        token=read_token(token_file),
        cors_origins=tuple(each for given in cors_origin or () for each in given.split(",") if each),
        max_connection_age=max_connection_age,
        drain=drain,
        log_level=log_level,
        tables=tables,
        table_days=table_days,
        tables_per_minute=tables_per_minute,
    )
    received = main.serve(settings, HouseBots(house.LEVELS, house.choose))
    if received == signal.SIGINT:
        raise typer.Exit(130)


COMMANDS = (serve,)
COMMAND_CLASS = _ServeCommand
