"""A run's history: adding to it, and reading it on the scale that the league has now."""

from datetime import UTC, datetime
from statistics import fmean

from msgspec import convert
from msgspec.structs import replace

from cardhall_tournament.ratings.gain import rounded
from cardhall_tournament.report.standings import Standing
from cardhall_tournament.store.history import PastRating, PastStandings
from cardhall_tournament.store.store import Store


def remember(store: Store, rows: list[Standing], games: int, anchor: str | None, label: str) -> None:
    """Unless no game counts yet, or the last entry has these figures and no new label is given."""
    ratings = convert(rows, list[PastRating], from_attributes=True)
    is_known = any(
        _figures(past.ratings) == _figures(ratings) and label in ("", past.label)
        for past in store.history.latest(1)
    )
    if games and not is_known:
        store.history.add(
            PastStandings(label, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", games, anchor, ratings)
        )
        store.commit()


def _figures(ratings: list[PastRating]) -> list[PastRating]:
    return [replace(each, open_end=None) for each in ratings]


def on_scale(past: PastStandings, anchor: str | None) -> PastStandings:
    """If it had another anchor, each interval widens by that of the new one, which errs on the safe side."""
    by_name = {each.name: each for each in past.ratings}
    if past.anchor == anchor or (anchor is not None and anchor not in by_name):
        return past
    mean = fmean(each.rating for each in past.ratings)
    zero = PastRating("", None, mean, mean, mean) if anchor is None else by_name[anchor]

    def moved(bot: PastRating) -> PastRating:
        if bot is zero:
            return PastRating(bot.name, bot.version, 0.0, 0.0, 0.0)
        leads = bot.rating - zero.rating, bot.rating_low - zero.rating_high, bot.rating_high - zero.rating_low
        # Nothing bounds a lead over an anchor that has beaten nobody.
        open_end = bot.open_end or {"low": "high", "high": "low"}.get(zero.open_end or "")
        rating, low, high = map(rounded, leads)
        return PastRating(bot.name, bot.version, rating, low, high, open_end)

    return replace(past, anchor=anchor, ratings=[*map(moved, past.ratings)])
