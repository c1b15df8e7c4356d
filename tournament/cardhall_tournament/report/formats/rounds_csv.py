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
"""`cardhall export --rounds` prints a row for each seat of each round. With `--bot` it has that bot's games,
with all their seats.

- `game_id`, `stage`, `deal`, `round`: Which round this is.
- `seat`, `bot`: The seat, and who sat there.
- `opponents`: The others' names, with a space, a vertical bar and a space between them.
- `dealer`: The seat that dealt.
- `reason`: How the round ended, as the game's rules name it.
- `winner`, `ended_by`: The seats that won and ended the round. Each is empty if nobody did.
- `points`, `opponents_points`: The seat's points in this round, and the sum of the others'.
- `score_before`: Its score before this round.
- `details`: The figures behind the points, as in `deadwood=7 bonus=0`.
- `place`: The seat's place in the game.
- `forfeited`: It is 1 if the house played any of the round for this seat, and otherwise 0.
- `move`: The number of moves up to the round's end, for a link to its scoring.
- `version`: The SHA-256 of the version that played. It is empty for a game of release 1.0.
"""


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
