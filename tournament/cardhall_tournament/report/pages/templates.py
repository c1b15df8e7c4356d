"""The templates of the pages, with the filters and scales that they draw with."""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import jinja2
from jinja2 import ChoiceLoader, Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from msgspec.structs import asdict

import cardhall
from cardhall.web.document import document, read
from cardhall_tournament.report import text
from cardhall_tournament.report.games.stages import why_first
from cardhall_tournament.report.replay.viewer import viewer_file
from cardhall_tournament.report.standings import Standing
from cardhall_tournament.report.text import bot_key
from cardhall_tournament.text import elo, printable

_PACKAGE = "cardhall_tournament.report.pages"
_STYLES = "assets/report.css", "assets/bot.css", "assets/contest.css"


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[float]

    def at(self, value: float) -> float:
        """In percent of the axis's length."""
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)


class _Compiled(FileSystemBytecodeCache):
    """Compiling the templates takes a sixth of a small match. They are kept as Python keeps its modules."""

    def __init__(self) -> None:
        versions = f"{cardhall.__version__}-{jinja2.__version__}-{sys.implementation.cache_tag}"
        super().__init__(str(Path(__file__).with_name("__pycache__")), f"%s.{versions}.jinja")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # An installation may be read-only.
            super().dump_bytecode(bucket)


def styled_page(title: str, body: str, scripts: str | None = _PACKAGE, connect: str = "'none'") -> str:
    """Reports and contests have the same styles. `scripts` is the package with the page's bundle."""
    style = viewer_file("viewer.css") + read(_PACKAGE, *_STYLES)
    script = read(scripts, "scripts/bundle.js") if scripts else ""
    return document(title, body, style=style, script=script, connect=connect)


def drawn(template: str, *packages: str, **values: object) -> str:
    return _templates(*packages).get_template(template).render(values)


@cache
def _templates(*more: str) -> Environment:
    """The report's, and those in the `assets` of more packages."""
    loaders = [PackageLoader(package, "assets") for package in (_PACKAGE, *more)]
    loaders.append(PackageLoader(_PACKAGE, "sections"))
    pages = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        bytecode_cache=_Compiled(),
    )
    words = text.clip, text.counted, text.fault_deed, text.tally, duration, printable, why_first
    figures = text.gain, text.gain_sentence, text.interval, text.rating, text.score, elo, rating_axis
    pages.filters.update({each.__name__: each for each in (*words, *figures, asdict, bot_link)})
    return pages


def bot_link(name: str, against: str | None = None) -> str:
    """The end of the address of a bot's page."""
    return "#" + urlencode({"bot": bot_key(name)} | ({"against": bot_key(against)} if against else {}))


def rating_axis(standings: Sequence[Standing]) -> Axis:
    low = min(-10, *(each.rating_low for each in standings))
    high = max(10, *(each.rating_high for each in standings))
    return axis_between(low, high)


def axis_between(low: float, high: float) -> Axis:
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5)
    margin = (high - low) * 0.04
    ticks = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(low - margin, high + margin, ticks)


def duration(seconds: float) -> str:
    for unit, scale in (("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:,.1f} s"
