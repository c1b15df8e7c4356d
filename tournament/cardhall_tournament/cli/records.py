"""The commands that give single games: `export`, `replay` and `transcript`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli.flags import Folder
from cardhall_tournament.errors import Refusal


def export(
    folder: Folder,
    bot: Annotated[str | None, Option(metavar="NAME", help="Only this bot's games.")] = None,
    superseded: Annotated[bool, Option("--all", help="Also the games that no longer count.")] = False,
    public: Annotated[
        bool, Option("--public", help="Leave out the details of faults, commands and paths.")
    ] = False,
    lost: Annotated[
        bool, Option("--lost", help="Only the games in which another bot finished ahead of --bot.")
    ] = False,
    rounds: Annotated[
        bool, Option("--rounds", help="Print CSV, with a row for each seat of each round.")
    ] = False,
) -> None:
    """Print a run's games, one record a line, in schedule order."""
    from cardhall_tournament.report.formats.export import export
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    if lost and bot is None:
        raise Refusal("--lost needs --bot, to say whose losses to print")
    with reading(folder) as store:
        results = Results(store, folder)
        export(results, bot, superseded=superseded, public=public, lost=lost, rounds=rounds)
        if results.has_damage:
            raise Exit(1)


def replay(
    file: Annotated[
        str, Argument(metavar="FILE", help="One JSON record, or one a line. - is standard input.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each record.")] = False,
    html: Annotated[
        bool, Option("--html", help="Print a page that shows the games on a card table.")
    ] = False,
) -> None:
    """Check game records against the rules, and show them."""
    from cardhall_tournament.report.replay.checking import print_replays

    if as_json and html:
        raise Refusal("choose one of --json and --html")
    if not print_replays(file, as_json, html):
        raise Exit(1)


def transcript(
    folder: Annotated[Path, Argument(metavar="DIR|FILE", help="A run's folder, a record or a position.")],
    game: Annotated[
        str | None, Argument(metavar="[ID]", help="A game's id, from a fault's message or from export.")
    ] = None,
    seat: Annotated[
        int | None, Option(metavar="N", help="The seat, from 0. Default: that of the move.")
    ] = None,
    move: Annotated[
        int | None,
        Option(metavar="M", min=1, help="Stop at the request for this move, as the viewer counts."),
    ] = None,
) -> None:
    """Print the lines that one seat of a stored game was sent."""
    from cardhall_tournament.report.replay.transcripts import transcript_of

    sys.stdout.buffer.writelines(transcript_of(folder, game, seat, move))


COMMANDS = (export, replay, transcript)
