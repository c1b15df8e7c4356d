"""A position: a record whose moves stop where a seat is to move, with the moves that are best or to avoid."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from cardhall import GameError, check_move
from cardhall.engine.errors import near_miss, quote
from cardhall.engine.record import Record
from cardhall_tournament.config.bot_file import is_clutter
from cardhall_tournament.config.reading import Texts, at, converted
from cardhall_tournament.config.record_file import POSITION_FIELDS, BadRecord, read_documents, replay
from cardhall_tournament.errors import Refusal

_SUFFIXES = (".json", ".jsonl")


class Position(NamedTuple):
    name: str
    record: Record
    seat: int
    best: tuple[str, ...]  # In the engine's spelling.
    avoid: tuple[str, ...]

    @property
    def move(self) -> int:
        return len(self.record.moves) + 1

    def objection(self, move: str) -> str:
        """Why this is a wrong answer, if it is."""
        try:
            move = check_move(replay(self.record), self.seat, move)
        except GameError as error:
            return f"{quote(move)} is refused: {error}"

        def is_among(moves: tuple[str, ...]) -> bool:
            # A knock may name melds.
            return any(move == each or move.startswith(f"{each} ") for each in moves)

        if is_among(self.avoid):
            return f"it chose {move!r}, which is a move to avoid"
        return (
            ""
            if is_among(self.best or (move,))
            else f"it chose {move!r}, and the best is {' or '.join(map(repr, self.best))}"
        )


def read_positions(path: Path) -> list[Position]:
    """Those of a file, or of all the JSON files in a folder and below."""
    if not path.is_dir():
        return [*_in_file(path, path.name)]
    files = (each for each in sorted(path.rglob("*")) if each.suffix.lower() in _SUFFIXES and each.is_file())
    kept = (each for each in files if not any(map(is_clutter, each.relative_to(path).parts)))
    if positions := [position for each in kept for position in _in_file(each, str(each.relative_to(path)))]:
        return positions
    raise Refusal(f"{path} holds no position; each is a file whose name ends in .json")


def _in_file(path: Path, name: str) -> Iterator[Position]:
    documents = [*read_documents(str(path))]
    for number, (record, fields) in enumerate(documents, 1):
        place = f", position {number}" * (len(documents) > 1)
        with at(f"{path}{place}"):
            yield _position(name + place, record, fields)


def _position(name: str, record: Record, fields: dict[str, Any]) -> Position:
    for key in fields.keys() - {*POSITION_FIELDS, *Record.__struct_fields__}:
        if meant := near_miss(key, POSITION_FIELDS):  # Or the test would pass whatever the bot plays.
            raise Refusal(f"unknown field {quote(key)}; did you mean {meant!r}?")
    try:
        state = replay(record)
    except BadRecord as bad:
        raise Refusal(bad.text(record)) from None
    if not state.acting_seats:
        raise Refusal("its game is over; a position's moves stop where the bot is to move")
    seat = fields.get("seat", state.acting_seats[0])
    if type(seat) is not int:
        raise Refusal(f"its seat must be a whole number, with no quotes or point, and not {quote(seat)}")
    if seat not in state.acting_seats:
        raise Refusal(f"its seat is {quote(seat)}, but seat {state.acting_seats[0]} is to move")

    def moves(key: str) -> tuple[str, ...]:
        given = fields.get(key) or []
        try:
            return tuple(check_move(state, seat, each) for each in converted(key, given, Texts))
        except GameError as error:
            raise Refusal(f"{key} has a move that cannot be made: {error}") from None

    record = replace(record, options=dict(state.options), game=state.game, result=None)
    return Position(name, record, seat, moves("best"), moves("avoid"))


def setup_of(record: Record) -> dict[str, Any]:
    """The fields that its moves begin from."""
    names = "format_version", "game", "players", "seed", "options", "deals", "start"
    return {name: getattr(record, name) for name in names if getattr(record, name) not in (None, ())}


def position_json(record: Record, move: int, **more: object) -> str:
    """Where that move, from 1, was still to make."""
    fields = {"seat": record.moves[move - 1].seat, **more} | setup_of(record)
    return (
        msgspec.json.format(msgspec.json.encode(fields | {"moves": record.moves[: move - 1]})).decode() + "\n"
    )
