"""`cardhall replay`: checking records against the rules, and printing them."""

import sys

import msgspec

from cardhall import Log
from cardhall_tournament.config import record_file
from cardhall_tournament.report.replay import text as replay_text
from cardhall_tournament.report.text import clip
from cardhall_tournament.text import printable


def print_replays(file: str, as_json: bool, html: bool) -> bool:
    """Gives whether every record was good."""
    good, any_bad = [], False
    for number, record in enumerate(record_file.read_records(file), 1):
        log = None if as_json or html else Log()
        try:
            state = record_file.replay(record, log)
            if html:  # The viewer shows a game whose result differs, and says so.
                good.append(record)
            record_file.check_result(record, state)
        except record_file.BadRecord as bad:
            any_bad = True
            if as_json:
                print(msgspec.json.encode(replay_text.error_json(bad)).decode())
            else:
                text = printable(bad.text(record))
                print(f"record {number}: {text}", file=sys.stderr if html else None)
            continue
        if as_json:
            print(msgspec.json.encode(replay_text.position_json(record, state)).decode())
        elif log is not None:
            print(f"record {number}: {state.game}, seed {clip(record.seed)}")
            print(replay_text.game_text(record, state, log))
    if good:
        from cardhall_tournament.report.replay.viewer import replay_page

        print(replay_page(good))
    return not any_bad
