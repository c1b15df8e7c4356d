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


def _setting(flag: str, metavar: str, help: str, **limits: Any) -> Any:
    """A flag that may also come from the variable of its name."""
    variable = "CARDHALL_" + flag.upper().replace("-", "_")
    return typer.Option(f"--{flag}", metavar=metavar, help=help, envvar=variable, **limits)


def serve(
    listen: Annotated[str, _setting("listen", "ADDR", "Serve gRPC here.")] = "127.0.0.1:50051",
    http: Annotated[
        str | None,
        _setting(
            "http",
            "ADDR",
            "Serve JSON, gRPC-Web, /healthz and the card table here. It needs the extra `web`.",
        ),
    ] = None,
    metrics: Annotated[
        str | None,
        _setting("metrics", "ADDR", "Serve Prometheus metrics here, over plain HTTP and with no token."),
    ] = None,
    tables: Annotated[
        str | None,
        _setting(
            "tables",
            "[FILE|URL]",
            "Offer tables that people join, and keep them in this SQLite file or at this PostgreSQL URL. "
            f"With no value it is {_TABLES_FILE}. Give a URL in the variable, since `ps` shows flags.",
        ),
    ] = None,
    table_days: Annotated[
        int,
        _setting(
            "table-days",
            "N",
            "Delete a table, with its record, when no player has come to it for this many days and no "
            "deadline runs.",
            min=1,
            max=36500,
        ),
    ] = TABLE_DAYS,
    tables_per_minute: Annotated[
        int,
        _setting(
            "tables-per-minute",
            "N",
            "Let calls without the token make this many tables a minute, rematches too, over all "
            "servers of the store. One address may make a quarter of them. A share is rounded up.",
            min=1,
        ),
    ] = TABLES_PER_MINUTE,
    max_watchers: Annotated[
        int,
        _setting(
            "max-watchers",
            "N",
            "Allow this many open Watch streams in each worker. One key may have half of them, one "
            "address a quarter, and one key from one address a tenth.",
            min=1,
            max=100_000,
        ),
    ] = MAX_WATCHERS,
    workers: Annotated[
        int,
        _setting(
            "workers",
            "N",
            "Answer calls in this many processes. Give it the number of cores.",
            min=1,
            max=256,
        ),
    ] = 1,
    tls_cert: Annotated[
        Path | None,
        _setting(
            "tls-cert",
            "FILE",
            "Serve gRPC and HTTP over TLS, with this PEM certificate chain. It is read at the start.",
        ),
    ] = None,
    tls_key: Annotated[Path | None, _setting("tls-key", "FILE", "The certificate's PEM key.")] = None,
    token_file: Annotated[
        Path | None,
        _setting(
            "token-file",
            "FILE",
            "Calls must bring the bearer token in this file, or else the one in CARDHALL_TOKEN if "
            "that is set.",
        ),
    ] = None,
    cors_origin: Annotated[
        list[str] | None,
        _setting(
            "cors-origin",
            "ORIGIN",
            "Let this site's pages call --http, or with `*` any site's. Repeat it, or separate sites "
            "with commas.",
        ),
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _setting(
            "trusted-proxy",
            "NETWORK",
            "Believe the X-Forwarded-For of a proxy at this address or in this network, in place of "
            "127.0.0.1 and ::1. Repeat it, or separate them with commas.",
        ),
    ] = None,
    max_calls: Annotated[
        int,
        _setting(
            "max-calls",
            "N",
            "Allow this many calls in flight on each listener of each worker, and refuse more as "
            "BUSY. One address without the token may have a quarter of that in each of the tables' "
            "calls.",
            min=1,
        ),
    ] = 1000,
    client_timeout: Annotated[
        int,
        _setting(
            "client-timeout",
            "SECONDS",
            "Wait this long for a client to send its request, read its response, finish a handshake "
            "or answer a ping. A reflection stream may last as long. An idle gRPC connection is "
            "closed after four times as long, and on Linux the HTTP connection of a client that has "
            "vanished after three times as long.",
            min=1,
            max=3600,
        ),
    ] = 15,
    max_connection_age: Annotated[
        int | None,
        _setting(
            "max-connection-age",
            "SECONDS",
            "Make gRPC clients reconnect this often, so that they spread over new servers.",
            min=1,
            max=86400,
        ),
    ] = None,
    drain: Annotated[
        int,
        _setting(
            "drain",
            "SECONDS",
            "After SIGTERM, go on answering for this long while reporting unhealthy.",
            min=0,
            max=3600,
        ),
    ] = 0,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _setting(
            "log-level",
            "LEVEL",
            "One of debug, info, warning and error. With info the log has starts, stops and "
            "refusals, and debug adds every call. gRPC's own log is off unless you set GRPC_VERBOSITY.",
        ),
    ] = "info",
) -> None:
    """Serve the games over gRPC and HTTP, for your own app.

    A flag wins over its variable. A port in use or a wrong setting stops the start with exit code 2, and so
    does an empty token, or an empty variable for the token's file, for TLS or for the tables. Port 0 takes a
    free port, which the log's `listening` line gives. After SIGTERM the server exits with 0, and after SIGINT
    with 130.
    """
    # gRPC's core would write lines of its own among our JSON logs.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from cardhall.server.calls import HouseBots
    from cardhall.server.running import main
    from cardhall.server.settings import HttpSettings, Settings, read_token
    from cardhall_bots import house, luck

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
    received = main.serve(settings, HouseBots(house.LEVELS, house.choose, luck.in_detail))
    if received == signal.SIGINT:
        raise typer.Exit(130)


COMMANDS = (serve,)
COMMAND_CLASS = _ServeCommand
