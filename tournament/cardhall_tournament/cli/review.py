"""The command `review`."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from cardhall_tournament.cli.records import Folder
from cardhall_tournament.errors import Refusal

if TYPE_CHECKING:
    from cardhall.engine.record import Record
    from cardhall_tournament.review.findings import Review
    from cardhall_tournament.store.records import Records
    from cardhall_tournament.store.store import Store


def review(
    folder: Folder,
    bot: Annotated[str, Option(metavar="NAME", help="The bot to review.")],
    games: Annotated[int, Option(metavar="N", min=1, help="How many of its games, chosen at random.")] = 100,
    top: Annotated[int, Option(metavar="N", min=1, max=1000, help="How many decisions to list.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print the review as JSON.")] = False,
) -> None:
    """List the decisions of a bot that cost it most, in the house expert's opinion."""
    from cardhall.engine.errors import quote, suggest
    from cardhall.engine.games import GAMES
    from cardhall_tournament.review import reviewing
    from cardhall_tournament.review.printing import review_json, review_text
    from cardhall_tournament.store.folder import reading

    folder = folder.parent if folder.is_file() else folder
    with reading(folder) as store:
        records = store.records()
        if GAMES[records.league.game].is_plugin:
            raise Refusal(
                f"{records.league.game} is a plug-in, and only a built-in game's expert can judge moves"
            )
        if bot not in (names := records.league.names):
            raise Refusal(f"--bot: this run has no bot {quote(bot)}; {suggest(bot, names)}")
        rows, played = reviewing.choose_rows(records, bot, games)
        if not rows:
            raise Refusal(f"--bot: {quote(bot)} has played no games in this run")
        found = reviewing.review(records.league.game, bot, _loaded(records, rows), played, top)
        page = (folder / "report.html").resolve().as_uri()
        # Before the files are written, so that a folder that refuses them loses nobody the review.
        print(review_json(found, page) if as_json else review_text(found, page), flush=True)
        _mark_in_viewer(found, store, folder)
    if found.games < len(rows):  # Some were damaged.
        raise Exit(1)


def _loaded(records: "Records", rows: list[int]) -> Iterator["Record"]:
    """With progress on standard error."""
    from cardhall_tournament.report.terminal import Terminal
    from cardhall_tournament.store.records import DamagedGame

    with Terminal() as terminal:
        for done, row in enumerate(rows, 1):
            try:
                yield records.load(row).record
            except DamagedGame as damaged:
                terminal.say(f"cardhall: {damaged}")
            terminal.update(done, len(rows), None)


def _mark_in_viewer(found: "Review", store: "Store", folder: Path) -> None:
    import msgspec

    from cardhall_tournament.report import files
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.review import saved
    from cardhall_tournament.text import printable

    try:
        text = msgspec.json.encode(found).decode()
        files.write_all(folder / saved.FOLDER, {saved.file_name(found.bot): text})
        files.write_reports(Results(store, folder))
    except OSError as error:
        news = f"the viewer will not mark these decisions, since {folder} cannot be written: {error.strerror}"
    else:
        view = shlex.join(["cardhall", "view", str(folder)])
        news = f"{folder / 'report.html'} and `{view}` now mark these decisions"
    print(printable(news), file=sys.stderr)
