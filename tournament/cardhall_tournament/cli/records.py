"""The commands that read what was played: `export`, `replay`, `transcript` and `report`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.errors import Refusal

Folder = Annotated[Path, Argument(metavar="DIR", help="A run's folder.")]


def export(
    folder: Folder,
    bot: Annotated[str | None, Option(metavar="NAME", help="Only this bot's games.")] = None,
    superseded: Annotated[bool, Option("--all", help="Also the games that no longer count.")] = False,
    public: Annotated[
        bool, Option("--public", help="Leave out the details of faults, commands and paths.")
    ] = False,
) -> None:
    """Print a run's games, one record a line, in schedule order."""
    import msgspec

    from cardhall.engine.errors import quote, suggest
    from cardhall_tournament.report.public import public_names, public_record
    from cardhall_tournament.store.folder import reading
    from cardhall_tournament.store.records import DamagedGame

    any_damaged = False
    with reading(folder) as store:
        records = store.records()
        names = records.all_names if superseded else records.league.names
        if bot is not None and bot not in names:
            raise Refusal(f"--bot: this run has no bot {quote(bot)}; {suggest(bot, names)}")
        if public and not store.get("finished", False):
            raise Refusal("--public: the cards stay secret until the league is finished")
        shown = public_names(records.league, store.left_out())
        for row in records.rows(bot, superseded):
            try:
                record = records.load(row).record
                sys.stdout.buffer.write(
                    msgspec.json.encode(public_record(record, shown) if public else record) + b"\n"
                )
            except DamagedGame as damaged:
                any_damaged = True
                print(f"cardhall: {damaged}", file=sys.stderr)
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
            print(msgspec.json.encode(replay_text.position_json(state)).decode())
        elif log is None:
            good.append(record)
        else:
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
    public: Annotated[
        bool, Option("--public", help="Leave out logs, commands, paths and what is still secret.")
    ] = False,
) -> None:
    """Write a run's report and standings again."""
    from cardhall_tournament.report import files
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    folder = folder.parent if folder.is_file() else folder
    with reading(folder) as store:
        results = Results(store, folder)
        if public:
            files.write_public(results)
            print(f"the files to publish are in {folder / 'public'}", file=sys.stderr)
        else:
            files.write_figures(results)
            files.write_reports(results)
    print(folder / "report.html")


COMMANDS = (export, replay, transcript, report)
