"""`cardhall review`: reviewing a bot of a run, and marking what is found in the run's pages."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec

from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES
from cardhall.engine.record import Record
from cardhall_tournament.config.league import check_is_among
from cardhall_tournament.config.positions import position_json
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report import files
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.terminal import Terminal
from cardhall_tournament.review import reviewing, saved
from cardhall_tournament.review.findings import Mark
from cardhall_tournament.review.printing import advice, review_json, review_text
from cardhall_tournament.text import say
from cardhall_tournament.writing import write_all


def print_review(
    results: Results, bot: str, games: int, top: int, as_json: bool, positions: Path | None = None
) -> bool:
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
    if positions:
        _save_positions(results, found.costliest, positions)
    try:
        write_all(folder / saved.FOLDER, {saved.file_name(found): msgspec.json.encode(found).decode()})
        files.write_reports(results)
    except OSError as error:
        say(f"the viewer will not mark these decisions, since {folder} cannot be written: {error.strerror}")
    else:
        view = shlex.join(["cardhall", "view", str(folder)])
        say(f"{folder / 'report.html'} and `{view}` now mark these decisions")
    return found.games == len(rows)


def _save_positions(results: Results, marks: list[Mark], folder: Path) -> None:
    """Any move but the bot's passes, since others may be as good as the expert's. An edited file is kept."""
    texts = {}
    for mark in marks:
        comment = f"The expert prefers {advice(mark)}, by {mark.cost} points."
        record, move = results.records.find(mark.game_id).record, mark.move_index + 1
        name = f"{mark.game_id}-move-{move}-{record.seed[:6]}.json"  # Two runs may have a game of that id.
        texts[name] = position_json(record, move, avoid=[mark.move], comment=comment)
    write_all(folder, {name: text for name, text in texts.items() if not (folder / name).exists()})
    say(f"to test a bot on these positions: cardhall check-bot BOT --positions {shlex.quote(str(folder))}")


def _with_progress(results: Results, rows: list[int]) -> Iterator[Record]:
    with Terminal() as terminal:
        for done, record in enumerate(results.load(rows, terminal.say), 1):
            yield record
            terminal.update(done, len(rows), None)
