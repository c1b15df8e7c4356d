"""The commands that show a whole run: `report`, `view`, `history`, `review` and `similar`."""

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
            help="Write only this bot's page, with nothing private of the others. May be repeated.",
        ),
    ] = None,
    luck: Annotated[bool, Option("--luck", help="Take the luck of the cards out of the scores.")] = False,
) -> None:
    """Write a run's report and standings again."""
    from cardhall_tournament.config.league import check_is_among
    from cardhall_tournament.report import files
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    if public and entrants:
        raise Refusal("choose one of --public and --for: an entrant's page has that bot's own log")
    if luck:
        from cardhall_tournament.runner.luck import judge_run

        judge_run(folder)
    with reading(folder) as store:
        results = Results(store, folder, luck)
        for name in entrants or ():
            check_is_among("--for", name, [*results.public_names])
        if entrants:
            print(*(files.write_entrants_page(results, name) for name in entrants), sep="\n")
        elif public:
            files.write_public(results)
            print(folder / files.PUBLIC / "report.html")
        else:
            files.write_figures(results)
            files.write_reports(results)
            print(folder / "report.html")


def view(
    folder: Folder,
    http: Annotated[str, Option(metavar="ADDR", help="Where to listen.")] = "127.0.0.1:8000",
    public: Public = False,
) -> None:
    """Serve a run's pages, with every game of its store."""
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
    """Print the standings of each time that a run was played."""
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
    games: Annotated[int, Option(metavar="N", min=1, help="How many of its games, chosen at random.")] = 100,
    top: Annotated[int, Option(metavar="N", min=1, max=1000, help="How many decisions to list.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print the review as JSON.")] = False,
    positions: Annotated[
        Path | None, Option(metavar="DIR", help="Save those decisions here, as tests for check-bot.")
    ] = None,
) -> None:
    """List the decisions of a bot that cost it most, in the house expert's opinion."""
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.report.review import print_review
    from cardhall_tournament.store.folder import reading

    with reading(folder) as store:
        if not print_review(Results(store, folder), bot, games, top, as_json, positions):
            raise Exit(1)


def similar(
    folder: Folder, jobs: Jobs = None, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False
) -> None:
    """Find the bots of a run that play alike, as evidence of plagiarism to follow up."""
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
