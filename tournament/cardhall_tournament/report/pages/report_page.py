"""report.html: one file that needs no server and no network."""

import math

from cardhall.engine.record import Record
from cardhall.web.document import document
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.pages.templates import Axis, report_style, templates
from cardhall_tournament.report.replay.viewer import asset, viewer
from cardhall_tournament.report.results import Results

# These keep the page far below 10 MB, and quick to write, since every run ends with it.
MOST_DEALS = 30
MOST_MOVES = 15_000
MOST_IN_GRID = 60
MOST_FAULTS = 100
_SKIPS_PER_FRAME = 10  # Moves that can be replayed unseen in the time that one frame takes.


def report_page(results: Results, public: bool) -> str:
    facts = Facts(results, public)
    games = _choose_games(facts)
    body = (
        templates()
        .get_template("report.html")
        .render(
            facts=facts,
            grid=facts.head_to_head(MOST_IN_GRID),
            time_at=_time_at,
            most_faults=MOST_FAULTS,
            replayed={record.id: moves for record, moves in games},
            viewer=viewer(games) if games else "",
            Axis=Axis,
        )
    )
    script = asset("replay.js", "viewer.js") if games else ""
    return document(
        f"{facts.title} · Cardhall", body, style=asset("viewer.css") + report_style(), script=script
    )


def _choose_games(facts: Facts) -> list[tuple[Record, range]]:
    """Whole deals, the most telling first, for as long as their moves fit."""
    games: list[tuple[Record, range]] = []
    work = 0
    for records in facts.highlights(MOST_DEALS):
        deal = [(record, _window(record, MOST_MOVES // max(record.players, 4))) for record in records]
        work += sum(len(moves) + moves.start // _SKIPS_PER_FRAME for _, moves in deal)
        if games and work > MOST_MOVES:
            break
        games += deal
    return games


def _window(record: Record, most: int) -> range:
    """All the moves of a game, or of a very long one those around its first fault, or else its first."""
    fault = record.result.faults[0].move_index if record.result and record.result.faults else 0
    start = max(min(fault - most // 2, len(record.moves) - most), 0)
    return range(start, min(start + most, len(record.moves)))


def _time_at(seconds: float) -> float:
    """On a logarithmic axis from a microsecond to a hundred seconds."""
    return Axis(-6, 2, []).at(math.log10(max(seconds, 1e-9)))
