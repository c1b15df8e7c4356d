"""A run's history: adding to it, and reading it on the scale that the league has now."""

from datetime import UTC, datetime
from statistics import fmean

from msgspec.structs import replace

from cardhall_tournament.report.standings import Standing
from cardhall_tournament.store.history import PastRating, PastStandings
from cardhall_tournament.store.store import Store


def remember(store: Store, rows: list[Standing], games: int, anchor: str | None, label: str) -> None:
    """Unless no game counts yet, or nothing but the time differs from the last entry."""
    ratings = [PastRating(row.name, row.version, row.rating, row.rating_low, row.rating_high) for row in rows]
    now = PastStandings(label, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", games, anchor, ratings)
    if games and [replace(last, played_at=now.played_at) for last in store.history.latest(1)] != [now]:
        store.history.add(now)
        store.commit()


def on_scale(past: PastStandings, anchor: str | None) -> PastStandings:
    """If it had another anchor, its ratings and intervals all move by the same amount."""
    ratings = {each.name: each.rating for each in past.ratings}
    if past.anchor == anchor or (anchor is not None and anchor not in ratings):
        return past
    zero = fmean(ratings.values()) if anchor is None else ratings[anchor]
    keys = "rating", "rating_low", "rating_high"
    moved = [
        replace(each, **{key: round(getattr(each, key) - zero, 1) + 0.0 for key in keys})
        for each in past.ratings
    ]
    return replace(past, anchor=anchor, ratings=moved)
