"""`cardhall review`: reviewing a bot of a run, and marking what is found in the run's pages."""

import shlex
from collections.abc import Iterator
from random import Random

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
from cardhall_tournament.review.printing import review_json, review_text
from cardhall_tournament.text import say


def print_review(results: Results, bot: str, games: int, top: int, as_json: bool) -> bool:
    """Gives whether every game was whole."""
    game, folder = results.league.game, results.folder
    if GAMES[game].is_plugin:
        raise Refusal(f"{game} is a plug-in, and only a built-in game's expert can judge moves")
    check_is_among("--bot", bot, results.league.names)
    played = list(results.records.rows(bot))
    if not played:
        raise Refusal(f"--bot: {quote(bot)} has played no games in this run")
    # At random, since every nth game might have one seat or one opponent. The same run gives the same games.
    rows = sorted(Random(0).sample(played, min(games, len(played))))
    found = reviewing.review(game, bot, _with_progress(results, rows), len(played), top)
    found = msgspec.structs.replace(found, version=results.versions[bot])
    page = (folder / "report.html").resolve().as_uri()
    # Before the files are written, so that a folder that refuses them loses nobody the review.
    print(review_json(found, page) if as_json else review_text(found, page), flush=True)
    try:
        files.write_all(folder / saved.FOLDER, {saved.file_name(found): msgspec.json.encode(found).decode()})
        files.write_reports(results)
    except OSError as error:
        say(f"the viewer will not mark these decisions, since {folder} cannot be written: {error.strerror}")
    else:
        view = shlex.join(["cardhall", "view", str(folder)])
        say(f"{folder / 'report.html'} and `{view}` now mark these decisions")
    return found.games == len(rows)


def _with_progress(results: Results, rows: list[int]) -> Iterator[Record]:
    with Terminal() as terminal:
        for done, record in enumerate(results.load(rows, terminal.say), 1):
            yield record
            terminal.update(done, len(rows), None)
