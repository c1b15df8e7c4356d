"""The commands that read what was played: `export`, `replay`, `transcript`, `report` and `view`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.errors import Refusal

Folder = Annotated[Path, Argument(metavar="DIR", help="A run's folder.")]
Public = Annotated[bool, Option("--public", help="Leave out logs, commands, paths and what is still secret.")]


def _check_name(flag: str, name: str, names: list[str]) -> None:
    from cardhall.engine.errors import quote, suggest

    if name not in names:
        raise Refusal(f"{flag}: this run has no bot {quote(name)}; {suggest(name, names)}")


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
    import msgspec

    from cardhall_tournament.report.formats.rounds_csv import rounds_writer
    from cardhall_tournament.report.public import public_names, public_record
    from cardhall_tournament.store.folder import reading
    from cardhall_tournament.store.records import DamagedGame

    if lost and bot is None:
        raise Refusal("--lost needs --bot, to say whose losses to print")
    any_damaged = False
    with reading(folder) as store:
        records = store.records()
        names = records.all_names if superseded else records.league.names
        if bot is not None:
            _check_name("--bot", bot, names)
        if public and not store.get("finished", False):
            raise Refusal("--public: the cards stay secret until the league is finished")
        shown = public_names(records.league, store.left_out())
        write_rounds = rounds_writer(sys.stdout, shown.values() if public else names) if rounds else None
        for row in records.rows(bot, superseded):
            try:
                record = records.load(row).record
            except DamagedGame as damaged:
                any_damaged = True
                print(f"cardhall: {damaged}", file=sys.stderr)
                continue
            assert record.result
            if lost and record.result.places[record.bots.index(bot)] == 1:
                continue
            record = public_record(record, shown) if public else record
            if write_rounds:
                write_rounds(record)
            else:
                sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")
    if any_damaged:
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
    import msgspec

    from cardhall import Log
    from cardhall_tournament.report.replay import record_file
    from cardhall_tournament.report.replay import text as replay_text
    from cardhall_tournament.report.text import clip

    if as_json and html:
        raise Refusal("choose one of --json and --html")
    good, any_bad = [], False
    for number, record in enumerate(record_file.read_records(file), 1):
        log = None if as_json or html else Log()
        try:
            state = record_file.replay(record, log)
            if html:  # The viewer shows a game whose result differs, and says so.
                good.append(record)
            record_file.check_result(record, state)
        except record_file.BadRecord as bad:
            any_bad = True
            if as_json:
                print(msgspec.json.encode(replay_text.error_json(bad)).decode())
            else:
                print(
                    f"record {number}: {replay_text.error_text(record, bad)}",
                    file=sys.stderr if html else None,
                )
            continue
        if as_json:
            print(msgspec.json.encode(replay_text.position_json(record, state)).decode())
        elif log is not None:
            print(f"record {number}: {state.game}, seed {clip(record.seed)}")
            print(replay_text.game_text(record, state, log))
    if good:
        from cardhall_tournament.report.replay.viewer import replay_page

        print(replay_page(good))
    if any_bad:
        raise Exit(1)


def transcript(
    folder: Folder,
    game: Annotated[str, Argument(metavar="ID", help="A game's id, from a fault's message or from export.")],
    seat: Annotated[int, Option(metavar="N", help="The seat, from 0.")],
) -> None:
    """Print the lines that one seat of a stored game was sent."""
    from cardhall_tournament.match.transcript import lines_sent
    from cardhall_tournament.store.folder import reading

    with reading(folder) as store:
        record, requests, limits, failed_hello = store.records().find(game)
    if not 0 <= seat < record.players:
        raise Refusal(f"--seat: the seats are 0 to {record.players - 1}")
    sys.stdout.buffer.writelines(lines_sent(record, seat, limits[seat], requests[seat], seat in failed_hello))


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
) -> None:
    """Write a run's report and standings again."""
    from cardhall_tournament.report import files
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    if public and entrants:
        raise Refusal("choose one of --public and --for: an entrant's page has that bot's own log")
    folder = folder.parent if folder.is_file() else folder
    with reading(folder) as store:
        results = Results(store, folder)
        if entrants:
            for name in entrants:
                _check_name("--for", name, [*results.public_names])
            for name in entrants:
                print(files.write_entrants_page(results, name))
            return
        if public:
            files.write_public(results)
            print(f"the files to publish are in {folder / 'public'}", file=sys.stderr)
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
    from cardhall.server.settings import BadSetting, need_web_extra
    from cardhall_tournament.store.folder import reading

    folder = folder.parent if folder.is_file() else folder
    with reading(folder) as store:
        find_game(store.records().league.game)  # A missing plug-in is refused now, and not on every page.
        try:
            need_web_extra("view")
            listening = listen("--http", http)
        except BadSetting as error:
            raise Refusal(str(error)) from None
        from cardhall_tournament.report.pages.server import serve

        serve(store, folder, public, listening, lambda link: print(f"the pages are at {link}", flush=True))


COMMANDS = (export, replay, transcript, report, view)
