"""For `export --rounds`: a row for each seat of each round."""

import csv
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from cardhall.engine.record import Record
from cardhall_tournament.report.formats.spreadsheet import cell
from cardhall_tournament.report.games.rounds import played_rounds

_COLUMNS = (
    "game_id",
    "stage",
    "deal",
    "round",
    "seat",
    "bot",
    "opponents",
    "dealer",
    "reason",
    "winner",
    "ended_by",
    "points",
    "opponents_points",
    "score_before",
    "details",
    "place",
    "forfeited",
    "move",
)


def rounds_writer(file: TextIO, names: Iterable[str]) -> Callable[[Record], None]:
    """Writes the heading. `names` are those of the bots that may come up."""
    # Excel reads UTF-8 only after a byte order mark, which plain ASCII can do without.
    file.write("\ufeff" * (not all(map(str.isascii, names))))
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_COLUMNS)
    return lambda record: writer.writerows(_rows(record))


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    assert record.result
    faults = {fault.seat: fault.move_index for fault in record.result.faults}
    for each in played_rounds(record):
        result = each.result
        total = sum(seat.points for seat in result.seats)
        for seat, own in enumerate(result.seats):
            yield (
                *(record.id, record.stage, record.deal, result.round, seat, cell(record.bots[seat])),
                cell(" | ".join(name for other, name in enumerate(record.bots) if other != seat)),
                *(each.dealer, result.reason, result.winner, result.ended_by),
                *(own.points, total - own.points, each.scores_before[seat]),
                " ".join(f"{detail.name}={detail.value}" for detail in own.details),
                record.result.places[seat],
                int(faults.get(seat, each.moves) < each.moves),
                each.moves,
            )
