"""The commands that show a whole run: `report`, `view`, `history`, `review` and `similar`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from cardhall_tournament.cli.flags import Folder, Jobs
from cardhall_tournament.errors import Refusal

Public = Annotated[bool, Option("--public", help="Leave out logs, commands, paths and what is still secret.")]


def report(
    folder: Folder,
    public: Public = False,
    entrants: Annotated[
        list[str] | None,
        Option(
            "--for",
            metavar="NAME",
            help="Write only this bot's own page, in `entrants/`, with nothing private of the others. You "
            "can repeat it.",
        ),
    ] = None,
    luck: Annotated[
        bool,
        Option(
            "--luck",
            help="Take the luck of the cards out of the scores. If the run was played without it, give it "
            "each time, or the luck is put back.",
        ),
    ] = False,
) -> None:
    """Write a run's report and standings again.

    It also works while the run goes on. It prints the report's path, and with --luck it also shows the
    corrected standings on standard error.
    """
    from cardhall_tournament.config.entrants import name_among
    from cardhall_tournament.config.league import check_is_among
    from cardhall_tournament.report import files
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.report.terminal import results_text
    from cardhall_tournament.store.folder import reading

    if public and entrants:
        raise Refusal("choose one of --public and --for: an entrant's page has that bot's own log")
    if luck:
        from cardhall_tournament.runner.luck import judge_run

        judge_run(folder)
    with reading(folder) as store:
        results = Results(store, folder, luck)
        entrants = [name_among(name, results.public_names) for name in entrants or ()]
        for name in entrants:
            check_is_among("--for", name, [*results.public_names])
        if entrants:
            print(*(files.write_entrants_page(results, name) for name in entrants), sep="\n")
        elif public:
            files.write_public(results)
            print(folder / files.PUBLIC / "report.html")
        else:
            files.write_figures(results)
            files.write_reports(results)
            if luck:
                print(results_text(results), file=sys.stderr)
            print(folder / "report.html")


def view(
    folder: Folder,
    http: Annotated[str, Option(metavar="ADDR", help="Serve the pages here.")] = "127.0.0.1:8000",
    public: Public = False,
) -> None:
    """Browse every game of a run, in your browser.

    It needs the extra `web`. At any address but loopback, the link that it prints has a secret, without which
    it shows nothing. With --public the pages are open to anybody.
    """
    from cardhall.engine.games import find_game
    from cardhall.server.listeners.sockets import listen
    from cardhall.server.settings import need_web_extra
    from cardhall_tournament.store.folder import reading

    need_web_extra("view")
    from cardhall_tournament.report.pages.server import serve

    with reading(folder) as store:
        find_game(store.records().league.game)  # A missing plug-in is refused now, and not on every page.
        listening = listen("--http", http)
        serve(store, folder, public, listening, lambda link: print(f"the pages are at {link}", flush=True))


def history(folder: Folder, csv: Annotated[bool, Option("--csv", help="Print it as CSV.")] = False) -> None:
    """Show how a league's ratings changed from play to play."""
    from cardhall_tournament.report.formats.history import history_csv, history_text
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    with reading(folder) as store:
        results = Results(store, folder)
        if results.league.gate:
            raise Refusal(f"{folder} holds a {results.league.kind}, and only a league keeps a history")
        past = results.history()
    print(history_csv(past) if csv else history_text(past), end="")


def review(
    folder: Folder,
    bot: Annotated[str, Option(metavar="NAME", help="The bot to review.")],
    games: Annotated[
        int,
        Option(
            metavar="N",
            min=1,
            help="Review this many of its games. They are chosen at random, but are the same each time.",
        ),
    ] = 100,
    top: Annotated[
        int,
        Option(
            metavar="N",
            min=1,
            max=1000,
            help="List this many decisions, here and on the bot's page in the report.",
        ),
    ] = 10,
    as_json: Annotated[bool, Option("--json", help="Print the review as JSON.")] = False,
    positions: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Save those decisions here, as tests for `check-bot`. A file that is already there is kept.",
        ),
    ] = None,
) -> None:
    """List a bot's costliest decisions, as the expert sees them.

    The report and `cardhall view` then mark those decisions.
    """
    from cardhall_tournament.config.entrants import name_among
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.report.review import print_review
    from cardhall_tournament.store.folder import reading

    with reading(folder) as store:
        results = Results(store, folder)
        if not print_review(results, name_among(bot, results.league.names), games, top, as_json, positions):
            raise Exit(1)


def similar(
    folder: Folder,
    jobs: Jobs = None,
    as_json: Annotated[
        bool,
        Option(
            "--json",
            help="Print JSON with the `pairs`, each with its `bots`, their `agreement`, the number of "
            "`decisions`, and whether it is `flagged`.",
        ),
    ] = False,
) -> None:
    """Find bots that play alike, to check for plagiarism.

    A flagged pair is evidence for you to follow up, and never a verdict.
    """
    from cardhall_tournament.process.linux import core_count
    from cardhall_tournament.report.files import json_text
    from cardhall_tournament.report.likeness import find_similar, likeness_text

    found = find_similar(folder, jobs or core_count())
    print(
        json_text({"format_version": found.format_version, "pairs": found.pairs}).rstrip()
        if as_json
        else likeness_text(found)
    )


COMMANDS = (report, view, history, review, similar)
