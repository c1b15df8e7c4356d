"""A bot's page, which a script draws from these figures and from the listings of its games."""

from msgspec import Struct


class BotFigures(Struct, omit_defaults=True):
    key: str
    name: str
    has_page: bool = False
    standing: str = ""
    faults: str = ""
    faulted: int = 0
    games: tuple[int, int, int] | None = None  # Played, won and lost, if the page does not list them all.
    opponents: list[tuple[str, int, int, int]] = []  # Each key, with the same for the games that it sat in.
    review: object = None
