"""A contest's page, from its template."""

from datetime import UTC, datetime

from markupsafe import Markup

from cardhall.web.document import document, read
from cardhall_tournament.report.pages.bot_page import games_style
from cardhall_tournament.report.pages.templates import report_style, templates
from cardhall_tournament.report.text import counted
from cardhall_tournament.text import printable

_PACKAGE = "cardhall_tournament.contest.web"


def render(template: str, title: str, script: str = "", **values: object) -> str:
    """`script` is the report's or the viewer's, for a page that has those parts in it."""
    body = str(part(template, **values))
    style = (games_style() if script else report_style()) + read(_PACKAGE, "assets/contest.css")
    script = read(_PACKAGE, "assets/contest.js") + script
    return document(printable(title), body, style=style, script=script, connect="'self'")


def part(template: str, **values: object) -> Markup:
    return Markup(templates(_PACKAGE).get_template(template).render(when=_when, roughly=_roughly, **values))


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
