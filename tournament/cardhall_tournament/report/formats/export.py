"""`cardhall export`: a run's games, as records or as a table of rounds."""

import csv
import sys

import msgspec

from cardhall_tournament.config.league import check_is_among
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.formats.rounds_csv import COLUMNS, round_rows
from cardhall_tournament.report.formats.spreadsheet import byte_order_mark
from cardhall_tournament.report.public import public_record
from cardhall_tournament.report.results import Results
from cardhall_tournament.text import say


def export(
    results: Results, bot: str | None, *, superseded: bool, public: bool, lost: bool, rounds: bool
) -> None:
    names = results.records.all_names if superseded else results.league.names
    if bot is not None:
        check_is_among("--bot", bot, names)
    if public and not results.finished:
        raise Refusal("--public: the cards stay secret until the league is finished")
    table = csv.writer(sys.stdout, lineterminator="\n")
    if rounds:
        sys.stdout.write(byte_order_mark("".join(results.public_names.values() if public else names)))
        table.writerow(COLUMNS)
    for record in results.load(results.records.rows(bot, superseded), say):
        assert record.result
        if lost and record.result.places[record.bots.index(bot)] == 1:
            continue
        record = public_record(record, results.public_names) if public else record
        if rounds:
            table.writerows(round_rows(record))
        else:
            sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")
