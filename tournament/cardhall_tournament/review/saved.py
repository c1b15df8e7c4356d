"""The reviews that are kept in a run's folder: one for each version of a bot."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall.engine.state import SeatMove
from cardhall_tournament.errors import Refusal
from cardhall_tournament.review.findings import FORMAT_VERSION, Mark, Review
from cardhall_tournament.store.records import Records

FOLDER = "reviews"


def file_name(review: Review) -> str:
    """A hash, since a bot's name may be any text."""
    return f"{sha256(f'{review.version} {review.bot}'.encode()).hexdigest()[:16]}.json"


def saved_reviews(folder: Path, records: Records, versions: dict[str, str | None]) -> list[Review]:
    """`versions` are those that the bots have now. Of two reviews of one version, the newer format counts."""
    reviews = sorted(_read(folder, records, versions), key=attrgetter("format_version"))
    return [*{(review.bot, review.version): review for review in reviews}.values()]


def _read(folder: Path, records: Records, versions: dict[str, str | None]) -> Iterator[Review]:
    for path in sorted((folder / FOLDER).glob("*.json")):
        # A review can be made again, so one that cannot be read must not keep a run from its report.
        with suppress(OSError, ValueError, msgspec.MsgspecError, Refusal):
            review = msgspec.json.decode(path.read_bytes(), type=Review)
            if review.version is None and review.costliest:  # Its games tell which version it is about.
                mark = review.costliest[0]
                record = records.find(mark.game_id).record
                then = record.versions[mark.seat] if record.versions else "former"
                review = replace(review, version=then if record.superseded else versions.get(review.bot))
            if review.format_version <= FORMAT_VERSION:
                yield review


def marks_in(record: Record, reviews: list[Review]) -> list[Mark]:
    """In the order of play."""
    marks = [mark for review in reviews for mark in review.marks.get(record.id or "", ())]
    # A damaged game is played again under its old id, and may go another way.
    if all(record.moves[m.move_index : m.move_index + 1] == (SeatMove(m.seat, m.move),) for m in marks):
        return sorted(marks, key=attrgetter("move_index"))
    return []
