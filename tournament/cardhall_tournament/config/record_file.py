"""Reading game records: one JSON document, or one a line."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from cardhall.engine.dealing import Deal
from cardhall.engine.errors import GameError, InvalidSeat, near_miss, quote
from cardhall.engine.events import Log
from cardhall.engine.games import find_game
from cardhall.engine.play import apply
from cardhall.engine.record import RECORD_VERSION, Fault, Record, Result
from cardhall.engine.state import Start, State
from cardhall_tournament.config.reading import as_text, at, keyed
from cardhall_tournament.errors import Refusal

MAX_DOCUMENT = 64 << 20
POSITION_FIELDS = ("seat", "best", "avoid")
"""A position is a JSON file that tests a bot's choice, for `check-bot --positions`. It is a game record whose
`moves` stop where the bot is to move, with these fields besides. A folder's positions are its files that end
in `.json` or `.jsonl`.

- `seat`: The bot's seat. The default is the first that may move.
- `best`: A list of moves, of which the bot must play one if there are any.
- `avoid`: A list of moves that the bot must not play.
"""
# Nobody types these, and a record's own field, such as "version" or "seats", may well resemble one.
_EVIDENCE = {"seating", "versions", "played_at", "move_ms", "superseded", "notes", *POSITION_FIELDS}
_NO_SEAT = -(1 << 31)
_SPACE = re.compile(r"[\s\ufeff]+")  # Files joined with cat keep their byte order marks.


class BadRecord(Exception):
    """A record that the rules refuse."""

    def __init__(self, error: GameError, move_index: int | None = None) -> None:
        self.error, self.move_index = error, move_index

    def text(self, record: Record) -> str:
        if self.move_index is None:
            return str(self.error)
        return f"move {self.move_index + 1}, {quote(record.moves[self.move_index].move)}: {self.error}"


class OtherResult(GameError):
    """A record's moves do not give the scores in its `result`. Only `cardhall replay` gives this reason."""

    reason = "OTHER_RESULT"


def read_records(path: str) -> Iterator[Record]:
    return (record for record, _ in read_documents(path))


def read_documents(path: str) -> Iterator[tuple[Record, dict[str, Any]]]:
    """The records in the file, or with - on standard input, each with all its fields, as they are read."""
    found = False
    with at("standard input" if path == "-" else path), open(0 if path == "-" else path, "rb") as file:
        for line, document in _documents(as_text(file)):
            for each in document if isinstance(document, list) else [document]:
                found = True
                with at(f"line {line}"):
                    record = _record(each)
                yield record, keyed(each)
        if not found:
            raise Refusal("it holds no record")


def replay(record: Record, log: Log | None = None) -> State:
    """The state after the record's last move."""
    try:
        state = record.first_state(log)
    except GameError as error:
        raise BadRecord(error) from None
    for index, move in enumerate(record.moves):
        try:
            if move.seat == _NO_SEAT:
                raise InvalidSeat("the move has no seat")
            state = apply(state, move.seat, move.move, log)
        except GameError as error:
            raise BadRecord(error, index) from None
    return state


def check_result(record: Record, state: State) -> None:
    """A record of a built-in game may be cut short to see a position, since its rules never change."""
    stored = record.result.scores if record.result else ()
    if stored and stored != state.scores and (state.outcome or find_game(state.game).is_plugin):
        raise BadRecord(
            OtherResult(
                f"its result has the scores {[*stored]}, but its moves give {[*state.scores]}; "
                "the rules or the record have changed since it was played"
            )
        )


def _documents(file: io.TextIOWrapper) -> Iterator[tuple[int, object]]:
    """Each with the number of its first line. It reads a line at a time, until a document spans lines."""
    parse = json.JSONDecoder().raw_decode
    text, start, line = "", 0, 1
    while True:
        if start == len(text):
            text, start = file.readline(MAX_DOCUMENT), 0
        if not text:
            return
        if space := _SPACE.match(text, start):
            end = space.end()
        else:
            try:
                document, end = parse(text, start)
            except json.JSONDecodeError as error:
                if more := file.read(max(0, MAX_DOCUMENT - len(text) + start)):
                    text, start = text[start:] + more, 0
                    continue
                if len(text) - start >= MAX_DOCUMENT:
                    raise Refusal(
                        f"line {line} begins no whole record of up to {MAX_DOCUMENT >> 20} MiB"
                    ) from None
                line += text.count("\n", start, error.pos)
                raise Refusal(f"line {line}, column {error.colno}: this is not JSON: {error.msg}") from None
            except ValueError:
                raise Refusal(f"line {line}: a number is too long") from None
            yield line, document
        line += text.count("\n", start, end)
        start = end


def _fields(value: object, known: tuple[str, ...]) -> dict[str, Any]:
    """Newer records may have fields that we do not know, but a near miss is a typing mistake."""
    fields = {key: each for key, each in keyed(value).items() if each is not None}
    for key in fields.keys() - known:
        # A record's own "start_time" is no mistake, unless it has the shape of a start.
        unlikely = _EVIDENCE if isinstance(fields[key], dict) else {*_EVIDENCE, "start"}
        if meant := near_miss(key, {*known} - fields.keys() - unlikely):
            raise Refusal(f"unknown field {quote(key)}; did you mean {meant!r}?")
    return fields


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    value = fields.get(name, [])
    if not isinstance(value, list):
        raise Refusal(f"{name} must be a list, not {quote(value)}")
    return value


def _options(options: dict[str, Any]) -> dict[str, Any]:
    """The services keep a plug-in's own options apart."""
    return {name: value for name, value in options.items() if name != "plugin"} | keyed(
        options.get("plugin", {})
    )


def _move(move: object) -> object:
    if isinstance(move, dict) and move.keys() == {"seat", "move"} and move["seat"] is not None:
        return move
    return {"seat": _NO_SEAT, **_fields(move, ("seat", "move"))}


def _deal(deal: object) -> object:
    fields = _fields(deal, Deal.__struct_fields__)
    hands = [{"cards": hand} if isinstance(hand, list) else hand or {} for hand in _list(fields, "hands")]
    return {**fields, "hands": [_fields(hand, ("cards",)) for hand in hands]}


def _result(result: object) -> object:
    """Protobuf's own JSON printer leaves out zeros, empty text and empty lists."""
    fields = _fields(result, Result.__struct_fields__)
    blank = {"seat": 0, "kind": "", "move_index": 0, "detail": ""}
    faults = [blank | _fields(fault, Fault.__struct_fields__) for fault in _list(fields, "faults")]
    return {"scores": _list(fields, "scores"), "places": _list(fields, "places"), "faults": faults}


def _record(document: object) -> Record:
    if not isinstance(document, dict):
        raise Refusal(f"a record is a JSON object, not {quote(document)}")
    fields = _fields(document, (*Record.__struct_fields__, *POSITION_FIELDS))
    for name in "game", "seed":
        if name not in fields:
            raise Refusal(f"this is no game record: it has no {name}")
    if "players" not in fields:
        fields["players"] = min(find_game(str(fields["game"])).hand_sizes)
    fields |= {
        "format_version": fields.get("format_version") or RECORD_VERSION,
        "seed": str(fields["seed"]) if type(fields["seed"]) is int else fields["seed"],
        "options": _options(keyed(fields.get("options", {}))),
        "deals": [_deal(deal) for deal in _list(fields, "deals")],
        "moves": [_move(move) for move in _list(fields, "moves")],
        "bots": _list(fields, "bots"),
        "result": _result(fields["result"]) if "result" in fields else None,
    }
    notes = fields.get("notes")
    if not (isinstance(notes, list) and all(isinstance(note, str) for note in notes)):
        fields.pop("notes", None)  # It is a field of the writer's own.
    if "start" in fields:
        fields["start"] = _fields(fields["start"], Start.__struct_fields__)
    if fields["format_version"] != RECORD_VERSION:
        version = quote(fields["format_version"])
        raise Refusal(f"the record has format_version {version}, and this Cardhall reads {RECORD_VERSION}")
    try:
        return msgspec.convert(fields, Record, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"this is no game record: {error}") from None
