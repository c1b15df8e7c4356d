"""The roster: a CSV file, as a spreadsheet or a course system saves it."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from itertools import product, zip_longest
from pathlib import Path

from cardhall.engine.errors import quote
from cardhall_tournament.config.entries import composed
from cardhall_tournament.config.league import RosterRow, is_plain_text
from cardhall_tournament.config.reading import as_text, at
from cardhall_tournament.errors import Refusal
from cardhall_tournament.text import say

MAX_ENTRANTS = 950
"""Entrants in a contest. The final needs room for the house's and the organiser's bots too."""
RENAMED_FROM, DEADLINE = "renamed from", "deadline"  # The headings of columns.
_MAX_BYTES = 4 << 20
_MAX_NAME_LENGTH = 100
# The headings that hold a name, in order of preference. All but the first are those of course systems.
_NAME_HEADINGS = (
    *(["name"], ["firstname", "lastname"], ["firstname", "surname"], ["givenname", "familyname"]),
    *(["fullname"], ["studentname"], ["student"]),
)
# What Canvas and spreadsheets put among the names.
_NOBODY = re.compile(
    r"points possible|student, test|test student"
    r"|((grand|sub|overall|class) ?)?(totals?|sum|average|mean|count) ?(:.*|\(\d+\))?",
    re.IGNORECASE,
)
_CANVAS_NOTES = {"", "manual posting", "muted"}  # A row of these has no name.
_NO_TEAM = re.compile(r"[-\u2010-\u2015\u2212.?]*|#?n/a|none|null|no team", re.IGNORECASE)


def read_roster(path: Path, entrants: Collection[str] = ()) -> list[RosterRow]:
    """A roster is a CSV file of up to 4 MiB with a row for each entrant, as a spreadsheet or a course system
    (LMS) saves it. It may be UTF-8 or UTF-16, with commas, semicolons or tabs. Rows such as `Points Possible`
    and `Total` are left out with a message, unless they name somebody who has already entered.

    - `name`: The entrant's public name, of at most 100 characters. Without this column, the names come from
      `First name` and `Last name`, `Full name` or `Student`, as Moodle and Canvas export them.
    - `team`: Entries of one team never share a table. Spell each team in one way. A `-` or `n/a` is no team.
    - `deadline`: This entrant's extension. A date alone, or a date and a time, takes the rest from the
      contest file's deadline.
    - `renamed from`: The name that this entrant had before you corrected it.

    Any other column stays private, and is copied to the marks.
    """
    # `entrants` are those that the contest has. One of them may be called Total, and is no sum.
    with at(path):
        if path.stat().st_size > _MAX_BYTES:
            raise Refusal(f"the file is larger than {_MAX_BYTES >> 20} MiB")
        with path.open("rb") as file:
            if file.peek(2)[:2] == b"PK":
                raise Refusal("this is a spreadsheet's own format; save it as CSV UTF-8")
            lines = as_text(file).readlines()
        start, delimiter, name_titles = _find_header(lines)
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
        rows: dict[str, RosterRow] = {}
        try:
            titles = _titles(next(reader))
            for cells in reader:
                with at(f"line {start + reader.line_num}"):
                    row = _row(titles, name_titles, cells)
                    if row and _NOBODY.fullmatch(row.name) and row.name not in entrants:
                        say(f"{path}: the row {quote(row.name)} is no entrant, and is left out")
                    elif row:
                        check_newcomer(row, rows)
                        rows[row.name] = row
        except csv.Error as error:
            raise Refusal(
                f"line {start + reader.line_num}: a quotation mark is out of place ({error})"
            ) from None
        return [*rows.values()]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line with the headings of a name, what separates its cells, and those headings."""
    for wanted, (number, line), delimiter in product(_NAME_HEADINGS, enumerate(lines[:50]), ",;\t"):
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        titles = {re.sub("[ _]", "", title.lower()): title for title in map(tidy, cells)}
        if titles.keys() >= {*wanted}:
            return number, delimiter, [titles[each] for each in wanted]
    first = quote(lines[0].strip() if lines else "", 200)
    raise Refusal(f"it needs a column with the heading name, and its first line is {first}")


def _titles(cells: list[str]) -> list[str]:
    ours = "name", "team", RENAMED_FROM, DEADLINE
    titles = [title.lower() if title.lower() in ours else title for title in map(tidy, cells)]
    for title, count in Counter(filter(None, titles)).items():
        if count > 1:
            raise Refusal(f"two columns have the heading {quote(title)}")
    return titles


def _row(titles: list[str], name_titles: list[str], cells: list[str]) -> RosterRow | None:
    if not any(map(tidy, cells)):
        return None
    if tidy(cells[0]).startswith("```"):
        raise Refusal("these backticks are a Markdown fence that was pasted with the roster; delete the line")
    if any(map(tidy, cells[len(titles) :])):
        raise Refusal("it has more cells than there are headings; put a name with a comma in quotes")
    columns = {title: text.strip() for title, text in zip_longest(titles, cells, fillvalue="") if title}
    name = (
        columns.pop("name")
        if "name" in columns
        else " ".join(columns.get(title, "") for title in name_titles)
    )
    if not tidy(name) and {tidy(cell).lower() for cell in cells} <= _CANVAS_NOTES:
        return None
    return RosterRow(tidy(name), tidy_team(columns.pop("team", "")), columns)


def tidy(text: str) -> str:
    return " ".join(composed(text.replace("\ufeff", "")).split())


def tidy_team(text: str) -> str:
    return "" if _NO_TEAM.fullmatch(tidy(text)) else tidy(text)


def _unjoined(name: str) -> str:
    """Beside some letters a joiner cannot be seen, so it does not tell two names apart."""
    return name.replace("\u200c", "").replace("\u200d", "")


def check_newcomer(row: RosterRow, names: Collection[str]) -> None:
    """`names` are those that are taken."""
    if not row.name:
        raise Refusal("the name is missing")
    for text in row.name, row.team:
        if len(text) > _MAX_NAME_LENGTH or not is_plain_text(text):
            raise Refusal(f"a name has at most {_MAX_NAME_LENGTH} characters, and no control characters")
    if row.name.lower().startswith("house:"):
        raise Refusal("names that begin with house: are for the house bots")
    if _unjoined(row.name) in map(_unjoined, names):
        raise Refusal(f"the name {quote(row.name)} is taken; add something that tells the two apart")
    if len(names) >= MAX_ENTRANTS:
        raise Refusal(f"a contest has at most {MAX_ENTRANTS} entrants")
