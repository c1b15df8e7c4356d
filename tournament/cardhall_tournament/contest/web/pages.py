"""A contest's page, from its template."""

from datetime import UTC, datetime

from markupsafe import Markup

from cardhall_tournament.report.pages.templates import drawn, styled_page
from cardhall_tournament.report.text import counted
from cardhall_tournament.text import printable

_PACKAGE = "cardhall_tournament.contest.web"


def render(template: str, title: str, **values: object) -> str:
    return styled_page(printable(title), part(template, **values), _PACKAGE, connect="'self'")


def part(template: str, **values: object) -> Markup:
    return Markup(drawn(template, _PACKAGE, when=_when, roughly=_roughly, **values))


def _when(moment: float) -> Markup:
    """The page's script turns it into the reader's own time."""
    time = datetime.fromtimestamp(moment, UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        time.isoformat(timespec="seconds"), f"{time:%d %b %Y, %H:%M} UTC"
    )


def _roughly(seconds: float) -> str:
    for unit, size in ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(max(round(seconds), 1), "second")
