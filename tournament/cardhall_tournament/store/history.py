"""The standings of each time that a run was played."""

import msgspec

from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import to_json


class PastRating(msgspec.Struct, frozen=True):
    name: str
    version: str | None
    rating: float
    rating_low: float
    rating_high: float
    open_end: str | None = None  # As in the standings. An entry of an earlier release does not say.


class PastStandings(msgspec.Struct, frozen=True):
    label: str
    played_at: str  # RFC 3339, in UTC.
    games: int
    anchor: str | None
    ratings: list[PastRating]


class History(Part):
    def add(self, standings: PastStandings) -> None:
        self._db.execute("INSERT INTO past_standings VALUES (NULL, ?)", (to_json(standings),))

    def latest(self, most: int = -1) -> list[PastStandings]:
        """So many, or else all of them. The oldest comes first."""
        rows = self._db.execute("SELECT entry FROM past_standings ORDER BY id DESC LIMIT ?", (most,))
        return [msgspec.json.decode(entry, type=PastStandings) for (entry,) in rows][::-1]
