"""The `cardhall` command. Each command imports its parts when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import TYPE_CHECKING

from cardhall_tournament.cli import engine
from cardhall_tournament.errors import Failure, Refusal

if TYPE_CHECKING:
    import typer

_UTF8 = {"PYTHONUTF8": "1"}  # For the workers and the bots.


def _summary(command: object) -> str:
    """Its docstring's first line. Left to itself, Typer cuts that off at the edge of the terminal."""
    return (command.__doc__ or "").partition("\n")[0]


def build_app() -> "typer.Typer":
    import typer

    from cardhall_tournament.cli import bots, contest, flags, games, leagues, records, reports, serve, tables
    from cardhall_tournament.cli.overview import Overview

    def show_version(wanted: bool) -> None:
        if wanted:
            from cardhall import __version__

            print(f"cardhall {__version__}")
            raise typer.Exit

    def top(
        version: bool = typer.Option(False, "--version", callback=show_version, help="Show the version."),
    ) -> None:
        """Write bots for card games, find out which is best, and serve the games to apps.

        Begin with `cardhall new-bot mybot`, which writes a bot and says what to do next. `cardhall COMMAND
        --help` tells more of each command. Results go to standard output, and progress to standard error.
        """

    app = typer.Typer(
        cls=Overview,
        callback=top,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in leagues, records, reports, bots, tables, contest, games, serve, engine:
        for command in module.COMMANDS:
            kind = getattr(module, "COMMAND_CLASS", None)
            app.command(cls=kind, short_help=_summary(command))(flags.spread(command))
    about = "Host a live contest, with uploads, a ladder and a final."
    hosting = typer.Typer(help=about, short_help=about, no_args_is_help=True, rich_markup_mode=None)
    for command in contest.HOSTING_COMMANDS:
        hosting.command(short_help=_summary(command))(command)
    app.add_typer(hosting, name="contest")
    return app


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # No command or file name with an accent could be passed on.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | _UTF8)
    # gRPC's fork handlers can crash a child that is started while a call is in flight.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # We use cores by processes, which inherit this. numpy's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Or Python searches all that the command has loaded for garbage as it exits.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        gc.set_threshold(50_000)  # Imports make many objects and little garbage.
        if sys.argv[1:] == ["engine"]:  # A bot waits for it, and the sandbox has no Typer.
            engine.engine()
            return
        app = build_app()
        gc.freeze()  # What is loaded by now lives to the end, so the collector need not search it, even then.
        app(prog_name="cardhall")
    except Exception as error:
        from cardhall.engine.errors import UnknownGame
        from cardhall.engine.games.installed import culprit
        from cardhall.server.settings import BadSetting
        from cardhall_tournament.text import printable

        if isinstance(error, Refusal | Failure | OSError | UnknownGame | BadSetting):
            print(f"cardhall: {printable(str(error))}", file=sys.stderr)
            sys.exit(2)
        # Exit 1 means "no" to scripts, so a bug of ours must not end that way.
        sys.excepthook(*sys.exc_info())
        print(f"cardhall: this is a bug in {culprit(error)}", file=sys.stderr)
        sys.exit(2)
