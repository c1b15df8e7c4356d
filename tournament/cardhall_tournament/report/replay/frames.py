"""A game replayed through the engine, as frames for the viewer, which knows no rules.

A frame holds only the fields that differ from the frame before it, and a game's frames are gzipped.
"""

import gzip
from base64 import b64encode
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

from msgspec import json
from msgspec.structs import asdict

from cardhall import Log, State, apply, explain, view
from cardhall.engine.cards import names
from cardhall.engine.games import GAMES
from cardhall.engine.record import Record
from cardhall_tournament.config.positions import setup_of

Fields = dict[str, Any]


def packed_frames(record: Record, moves: range) -> str:
    """In base64: the table before the first of these moves, and after each."""
    return b64encode(gzip.compress(json.encode(list(_frames(record, moves))), 4, mtime=0)).decode()


def _frames(record: Record, moves: range) -> Iterator[tuple[Fields, ...]]:
    log = Log()
    state = record.first_state(None if moves.start else log)
    for move in record.moves[: moves.start]:
        state = apply(state, move.seat, move.move)
    explanation = explain(state)
    before = _fields(state, log, None, explanation)
    # With these, the viewer can save a position.
    yield *before[:2], before[2] | {"record": setup_of(record) | {"moves": record.moves[: moves.stop]}}
    notes = chain(record.notes[moves.start :], repeat(""))
    for move, note in zip(record.moves[moves.start : moves.stop], notes):
        log = Log()
        state = apply(state, move.seat, move.move, log)
        # A trick stays on the table for some moves, and its explanation with it.
        explanation = explain(state, log) or explanation
        now = _fields(state, log, move.seat, explanation, note)
        yield tuple(map(_changes, before, now))
        before = now


def _fields(
    state: State, log: Log, mover: int | None, explanation: object, note: str = ""
) -> tuple[Fields, Fields, Fields]:
    """A spectator's view, its game's part, and what the viewer adds to those."""
    common = asdict(view(state, None))
    part = asdict(common.pop(GAMES[state.game].field))
    events, own = log.seen_by(None), log.seen_by(mover)
    more = {
        "mover": mover,
        "events": events,
        "own_events": None if own == events else own,
        "explanation": explanation,
        "note": note,
        "held": state.held_moves,
        **{f"hand_{seat}": names(hand) for seat, hand in enumerate(state.table.hands)},
    }
    if GAMES[state.game].is_plugin:
        more["sentences"] = dict(GAMES[state.game].sentences)
    return common, part, more


def _changes(before: Fields, now: Fields) -> Fields:
    return {name: value for name, value in now.items() if value != before[name]}
