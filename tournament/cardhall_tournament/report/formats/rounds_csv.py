"""For `export --rounds`: a row for each seat of each round."""

from collections.abc import Iterator

from cardhall.engine.record import Record
from cardhall_tournament.report.formats.spreadsheet import cell
from cardhall_tournament.report.games.rounds import played_rounds

COLUMNS = (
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
    "version",
)


def round_rows(record: Record) -> Iterator[tuple[object, ...]]:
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
                record.versions[seat] if record.versions else "",
            )
