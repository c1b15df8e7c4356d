"""standings.csv: a row for every entrant, whether or not it could play."""

import csv
import io
from collections.abc import Iterable, Sequence

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.text import printable

_FIGURES = ("rank", "games", "score", "rating", "rating_low", "rating_high", "version")
# Canvas takes a file back only if it begins with these.
_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Section")


def standings_csv(facts: Facts) -> str:
    """`standings.csv` has a row for every entrant, and is a contest's marks sheet.

    - `name`: The bot's or the entrant's name.
    - `status`: It is `played`, `retired`, or `broken` for one that could not play. A contest also has
      `absent` for a remote bot that missed games, `no entry`, `withdrawn`, `disqualified` and `off the
      roster`.
    - `rank`, `games`, `score`, `rating`, `rating_low`, `rating_high`, `version`: These are as in
      `standings.json`. An entrant who did not play has 0 `games`, and the others are empty.
    - `team`, `team_rank`: They are there if any bot has a team.
    - `remote`: It is there if any bot played from its entrant's own machine.
    - `raw_score`, `luck`: They are there if luck is taken out of `score`.
    - `plays_like`: The bots that this one was flagged as playing like, with `; ` between them. It is there in
      a contest, and after `cardhall similar`.

    A contest's file also has the roster's own columns, and begins with Canvas's if the roster came from
    there.

    In every CSV file, a name that a spreadsheet would take for a formula gets a `'` in front. If any name is
    not ASCII, the file begins with the byte order mark that Excel needs, so read it as `utf-8-sig`.
    """
    rows: dict[str, dict[str, object]] = {}
    for bot in facts.standings:
        status = next((kind for kind in ("absent", "retired") if kind in bot.faults), "played")
        row = rows[bot.name] = {key: getattr(bot, key) for key in (*_FIGURES, "team_rank")}
        row |= {"status": status, "score": round(bot.score, 6), "team": cell(bot.team or "")}
        row["remote"] = str(bot.remote).lower()
        if isinstance(bot.raw_score, float) and isinstance(bot.luck, float):
            row |= {"raw_score": round(bot.raw_score, 6), "luck": round(bot.luck, 6)}
    rows |= {name: {"status": "broken", "games": 0} for name in facts.left_out}
    has_teams = any(each.team for each in facts.standings) or any(each.team for each in facts.roster)
    columns = ["name", "status", *_FIGURES, *["team", "team_rank"] * has_teams]
    columns += ["remote"] * any(each.remote for each in facts.standings)
    columns += ["raw_score", "luck"] * bool(facts.league.luck)
    theirs = {
        title: cell(f"roster {title}" if title.lower() in (*columns, "plays_like") else title)
        for entrant in facts.roster
        for title in entrant.columns
    }
    for entrant in facts.roster:
        row = rows.setdefault(entrant.name, {"games": 0})
        row |= {"team": cell(entrant.team), "status": entrant.status or row.get("status")}
        row |= {theirs[title]: cell(text) for title, text in entrant.columns.items()}
    columns += theirs.values()
    if (plays_like := facts.plays_like) is not None:
        columns.append("plays_like")
        for name in rows.keys() & plays_like.keys():
            rows[name]["plays_like"] = cell("; ".join(plays_like[name]))
    if {*_CANVAS[:2]} <= {*columns}:
        columns.sort(key=lambda title: _CANVAS.index(title) if title in _CANVAS else len(_CANVAS))
    return csv_text(
        [columns, *([*map((row | {"name": cell(name)}).get, columns)] for name, row in rows.items())]
    )


def cell(text: str) -> str:
    """Somebody's text. A spreadsheet would run it as a formula if it began with one of these signs."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return byte_order_mark(text.getvalue()) + text.getvalue()


def byte_order_mark(text: str) -> str:
    """Excel reads UTF-8 only after one, which plain ASCII can do without."""
    return "" if text.isascii() else "\ufeff"
