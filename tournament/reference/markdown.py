"""The parts of a page, as Markdown."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

Page = Iterator[str]  # Its headings, paragraphs and tables.
_CODE_OR_FLAG = re.compile(r"`[^`]*`|(?<![\w-])(--[a-z][a-z0-9-]*|[A-Z]+(?:_[A-Z]+)+)")


def line(text: str) -> str:
    """On one line. A help text or a comment leaves flags and CONSTANTS bare, and here they are code."""
    return _CODE_OR_FLAG.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], " ".join(text.split()))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column with nothing in it is left out, and so is a table with no rows."""
    # GitHub and the site disagree on how to escape a bar, which only ever stands between choices.
    cells = [[line(cell.replace("|", " or ")) for cell in row] for row in rows]
    columns = [(heading, "---", *column) for heading, column in zip(headings, zip(*cells)) if any(column)]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns))


def items(text: str) -> list[tuple[str, str]]:
    """Those of its lists that read "- `name`: text"."""
    return re.findall(r"^- (`.+?[`)]): (.*(?:\n  .*)*)", text, re.MULTILINE)


def prose(text: str, heading: str = "Name") -> str:
    """A docstring or a comment. Its list of names is a table, whose first column has this heading."""

    def block(paragraph: str) -> str:
        if rows := items(paragraph):
            return table((heading, "Meaning"), rows)
        return paragraph if paragraph.startswith("1. ") else line(paragraph)

    return "\n\n".join(map(block, text.split("\n\n")))


def opening(text: str) -> str:
    """All that comes before its list of names."""
    return text.partition("\n\n- ")[0]


def literal(value: object) -> str:
    """As TOML and JSON write it. A value that stands for nothing is left blank."""
    return "" if value in (None, "", (), [], {}) else f"`{json.dumps(value)}`"


def span(least: int | None, most: int | None) -> str:
    return "" if least is None else f"{least:,} or more" if most is None else f"{least:,} to {most:,}"
