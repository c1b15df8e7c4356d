"""`cardhall review`: reviewing a bot of a run, and marking what is found in the run's pages."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES
from cardhall.engine.record import Record
from cardhall_tournament.config.league import check_is_among
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report import files
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.terminal import Terminal
from cardhall_tournament.review import reviewing, saved
from cardhall_tournament.review.findings import Review
from cardhall_tournament.review.printing import review_json, review_text
from cardhall_tournament.store.records import DamagedGame, Records
from cardhall_tournament.store.store import Store
from cardhall_tournament.text import say


def print_review(store: Store, folder: Path, bot: str, games: int, top: int, as_json: bool) -> bool:
    """Gives whether every game was whole."""
    records = store.records()
    game = records.league.game
    if GAMES[game].is_plugin:
        raise Refusal(f"{game} is a plug-in, and only a built-in game's expert can judge moves")
    check_is_among("--bot", bot, records.league.names)
    rows, played = reviewing.choose_rows(records, bot, games)
    if not rows:
        raise Refusal(f"--bot: {quote(bot)} has played no games in this run")
    found = reviewing.review(game, bot, _loaded(records, rows), played, top)
    page = (folder / "report.html").resolve().as_uri()
    # Before the files are written, so that a folder that refuses them loses nobody the review.
    print(review_json(found, page) if as_json else review_text(found, page), flush=True)
    _mark_in_viewer(found, store, folder)
    return found.games == len(rows)


def _loaded(records: Records, rows: list[int]) -> Iterator[Record]:
    """With progress on standard error."""
    with Terminal() as terminal:
        for done, row in enumerate(rows, 1):
            try:
                yield records.load(row).record
            except DamagedGame as damaged:
                terminal.say(f"cardhall: {damaged}")
            terminal.update(done, len(rows), None)


def _mark_in_viewer(found: Review, store: Store, folder: Path) -> None:
    try:
        text = msgspec.json.encode(found).decode()
        files.write_all(folder / saved.FOLDER, {saved.file_name(found.bot): text})
        files.write_reports(Results(store, folder))
    except OSError as error:
        news = f"the viewer will not mark these decisions, since {folder} cannot be written: {error.strerror}"
    else:
        view = shlex.join(["cardhall", "view", str(folder)])
        news = f"{folder / 'report.html'} and `{view}` now mark these decisions"
    say(news)
