"""A bot's page, which a script draws from these figures and from the listings of its games."""

from msgspec import Struct

from cardhall.web.document import read
from cardhall_tournament.report.pages.templates import report_style
from cardhall_tournament.report.replay.viewer import viewer_script, viewer_style

_PACKAGE = "cardhall_tournament.report.pages"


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


def games_style() -> str:
    """For a page with the viewer and the bots' pages in it."""
    return viewer_style() + report_style() + read(_PACKAGE, "assets/bot.css")


def games_script() -> str:
    return viewer_script(read(_PACKAGE, "assets/points.js", "assets/bot.js"))
