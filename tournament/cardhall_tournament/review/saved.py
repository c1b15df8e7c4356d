"""The reviews that are kept in a run's folder, from which the viewer marks moves."""

from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import msgspec

from cardhall.engine.record import Record
from cardhall.engine.state import SeatMove
from cardhall_tournament.review.findings import FORMAT_VERSION, Mark, Review

FOLDER = "reviews"


def file_name(bot: str) -> str:
    """A hash, since a bot's name may be any text."""
    return f"{sha256(bot.encode()).hexdigest()[:16]}.json"


class SavedReviews:
    def __init__(self, folder: Path) -> None:
        self.reviews: dict[str, Review] = {}
        for path in sorted((folder / FOLDER).glob("*.json")):
            # A review can be made again, so one that cannot be read must not keep a run from its report.
            with suppress(OSError, ValueError, msgspec.MsgspecError):
                review = msgspec.json.decode(path.read_bytes(), type=Review)
                if review.format_version == FORMAT_VERSION:
                    self.reviews[review.bot] = review

    def marks(self, record: Record, bot: str | None = None) -> list[Mark]:
        """This game's, in the order of play: those of one bot, or of all."""
        marks = [mark for review in self._of(bot) for mark in review.marks.get(record.id or "", ())]
        # A damaged game is played again under its old id, and may go another way.
        if all(record.moves[m.move_index : m.move_index + 1] == (SeatMove(m.seat, m.move),) for m in marks):
            return sorted(marks, key=attrgetter("move_index"))
        return []

    def linked_games(self, bot: str | None = None) -> list[str]:
        """The ids of the games with the costliest decisions, the costliest first."""
        marks = [mark for review in self._of(bot) for mark in review.costliest]
        return list(dict.fromkeys(mark.game_id for mark in sorted(marks, key=lambda mark: -mark.cost)))

    def _of(self, bot: str | None) -> list[Review]:
        return [review for name, review in self.reviews.items() if bot in (None, name)]
