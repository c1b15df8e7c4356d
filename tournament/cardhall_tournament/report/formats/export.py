"""`cardhall export`: a run's games, as records or as a table of rounds."""

import sys

import msgspec

from cardhall_tournament.config.league import check_is_among
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.formats.rounds_csv import rounds_writer
from cardhall_tournament.report.public import public_names, public_record
from cardhall_tournament.store.records import DamagedGame
from cardhall_tournament.store.store import Store
from cardhall_tournament.text import say


def export(
    store: Store, bot: str | None, *, superseded: bool, public: bool, lost: bool, rounds: bool
) -> bool:
    """Gives whether every game was whole."""
    records, is_whole = store.records(), True
    names = records.all_names if superseded else records.league.names
    if bot is not None:
        check_is_among("--bot", bot, names)
    if public and not store.finished:
        raise Refusal("--public: the cards stay secret until the league is finished")
    shown = public_names(records.league, store.left_out)
    write_rounds = rounds_writer(sys.stdout, shown.values() if public else names) if rounds else None
    for row in records.rows(bot, superseded):
        try:
            record = records.load(row).record
        except DamagedGame as damaged:
            is_whole = False
            say(f"cardhall: {damaged}")
            continue
        assert record.result
        if lost and record.result.places[record.bots.index(bot)] == 1:
            continue
        record = public_record(record, shown) if public else record
        if write_rounds:
            write_rounds(record)
        else:
            sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")
    return is_whole
