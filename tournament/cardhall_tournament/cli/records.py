"""The commands that give single games: `export`, `replay` and `transcript`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli.flags import Folder
from cardhall_tournament.errors import Refusal


def export(
    folder: Folder,
    bot: Annotated[str | None, Option(metavar="NAME", help="Print only this bot's games.")] = None,
    superseded: Annotated[
        bool, Option("--all", help="Also print the games that no longer count, after the others.")
    ] = False,
    public: Annotated[
        bool,
        Option(
            "--public",
            help="Leave out notes, the details of faults, commands and paths. It refuses until the league "
            "is finished.",
        ),
    ] = False,
    lost: Annotated[
        bool, Option("--lost", help="Print only the games in which another bot finished ahead of --bot.")
    ] = False,
    rounds: Annotated[
        bool, Option("--rounds", help="Print CSV, with a row for each seat of each round.")
    ] = False,
) -> None:
    """Print a run's games as JSON records, or its rounds as CSV.

    The records come one a line, in schedule order: by stage, then deal, then table in the order of its sorted
    names, then seating. If a stored game is damaged, the command names it, prints the others, and exits with
    1.
    """
    from cardhall_tournament.config.entrants import name_among
    from cardhall_tournament.report.formats.export import export
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    if lost and bot is None:
        raise Refusal("--lost needs --bot, to say whose losses to print")
    with reading(folder) as store:
        results = Results(store, folder)
        bot = bot and name_among(bot, results.records.all_names)
        export(results, bot, superseded=superseded, public=public, lost=lost, rounds=rounds)
        if results.has_damage:
            raise Exit(1)


def replay(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A file with one JSON record, a list of them, or one a line, of up to 64 MiB each. With - "
            "it reads standard input.",
        ),
    ],
    as_json: Annotated[
        bool,
        Option(
            "--json",
            help="Print a line of JSON for each record. It has `finished`, `round`, `scores`, `places`, "
            "and `turns`, which gives each `seat` that may move with its `legal` moves. A gate's "
            "single round also has `one_round`. A bad record gets an `error` instead, with a "
            "`reason`, a `message`, and for a move its `move_index` and any `rule`.",
        ),
    ] = False,
    html: Annotated[
        bool,
        Option(
            "--html",
            help="Print a page that shows the games on a card table. It takes up to 5,000 games and "
            "1,000,000 moves.",
        ),
    ] = False,
) -> None:
    """Check game records against the rules, and show them.

    After a record that is illegal it goes on, and then exits with 1. So it does if a finished game's moves do
    not give the scores in its `result`. Text that is no record makes it exit with 2.
    """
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
        int | None, Option(metavar="N", help="The seat, from 0. The default is the seat that made the move.")
    ] = None,
    move: Annotated[
        int | None,
        Option(metavar="M", min=1, help="Stop at the request for this move, as the viewer counts."),
    ] = None,
) -> None:
    """Print what a bot was sent in a game, to debug it.

    Pipe the lines into the bot to run it on that game again.
    """
    from cardhall_tournament.report.replay.transcripts import transcript_of

    sys.stdout.buffer.writelines(transcript_of(folder, game, seat, move))


COMMANDS = (export, replay, transcript)
