"""`cardhall transcript`: finding the game and the seat that are meant."""

from pathlib import Path

from cardhall.engine.errors import quote
from cardhall.engine.record import Record
from cardhall_tournament.config.league import STORE_FILE, Limits
from cardhall_tournament.config.record_file import BadRecord, read_documents, replay
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.transcript import lines_sent
from cardhall_tournament.store.folder import reading
from cardhall_tournament.text import say


def transcript_of(source: Path, id: str | None, seat: int | None, move: int | None) -> list[bytes]:
    """A file knows nothing of its league's limits, so its lines have the usual ones."""
    if source.is_dir() or (id and (source.parent / STORE_FILE).exists()) or not source.exists():
        with reading(source.parent if source.is_file() else source) as store:
            if id is None:
                raise Refusal("name a game; each record of `cardhall export` has its id")
            stored = store.records().find(id)
        return stored.transcript(_seat(stored.record, seat, move), move)
    found = [each for each in read_documents(str(source)) if id in (None, each[0].id)]
    if len(found) != 1:
        raise Refusal(
            f"{source} has no game {quote(id)}"
            if not found
            else f"{source} has several games; name one by its id"
        )
    [(record, fields)] = found
    try:
        replay(record)
    except BadRecord as bad:
        raise Refusal(f"{source}: {bad.text(record)}") from None
    own_seat = fields.get("seat") if move is None else None
    return lines_sent(record, _seat(record, own_seat if seat is None else seat, move), Limits(), move=move)


def _seat(record: Record, seat: object, move: int | None) -> int:
    if seat is None and move is not None:
        if move > len(record.moves):
            raise Refusal(f"--move: this game has {len(record.moves)} moves")
        mover = record.moves[move - 1].seat
        say(", ".join([f"move {move} was made by seat {mover}", *record.bots[mover : mover + 1]]))
        return mover
    if type(seat) is not int or not 0 <= seat < record.players:
        raise Refusal(f"--seat: give one of the seats, 0 to {record.players - 1}")
    return seat
