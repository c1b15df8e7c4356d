"""The files that a run leaves in its folder."""

from pathlib import Path

import msgspec
from prometheus_client import generate_latest

from cardhall_tournament.process.bot_log import log_path
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.formats.metrics import RunMetrics
from cardhall_tournament.report.formats.spreadsheet import standings_csv
from cardhall_tournament.report.results import Results
from cardhall_tournament.writing import write_all

PUBLIC = "public"
FORMAT_VERSION = 1  # Of standings.json and verdict.json.


def write_figures(results: Results) -> None:
    """The files that are quick to make."""
    write_all(results.folder, figures(Facts(results, public=False)))


def write_reports(results: Results) -> None:
    write_all(results.folder, _reports(Facts(results, public=False)))


def write_public(results: Results) -> None:
    """In a folder of their own, so that a public file and a private one never share a path."""
    facts = Facts(results, public=True)
    write_all(results.folder / PUBLIC, figures(facts) | _reports(facts))


def write_entrants_page(results: Results, name: str) -> Path:
    from cardhall_tournament.report.pages.report_page import whole_page

    # Named as its log is, so that no name can lead out of the folder or clash with another.
    path = results.folder / "entrants" / log_path(results.folder, name).with_suffix(".html").name
    write_all(path.parent, {path.name: whole_page(Facts(results, public=True, entrant=name))})
    return path


def figures(facts: Facts) -> dict[str, str]:
    texts = {
        "standings.json": json_text(standings_json(facts)),
        "standings.csv": standings_csv(facts),
        "metrics.prom": generate_latest(RunMetrics(facts)).decode(),
    }
    if verdict := facts.verdict:
        fields = {"format_version": FORMAT_VERSION, **msgspec.to_builtins(verdict), "faults": facts.faults}
        texts["verdict.json"] = json_text(fields)
    return texts


def _reports(facts: Facts) -> dict[str, str]:
    # Slow to import, and a run that is interrupted has no time for them.
    from cardhall_tournament.report.formats.junit import junit_xml
    from cardhall_tournament.report.formats.summary import summary_markdown
    from cardhall_tournament.report.pages.report_page import whole_page

    return {
        "summary.md": summary_markdown(facts),
        "junit.xml": junit_xml(facts),
        "report.html": whole_page(facts),
    }


def remove_verdict(folder: Path) -> None:
    """If a gate then fails or is stopped, CI must not find the last one's answer."""
    for name in "verdict.json", "summary.md", "junit.xml", "report.html":
        (folder / name).unlink(missing_ok=True)


def standings_json(facts: Facts) -> dict[str, object]:
    """`standings.json` is one object with these fields.

    - `format_version`: The version of the file's own format.
    - `game`, `duplicate`, `same_deals`, `anchor`: The league's settings.
    - `games`: The number of games that count.
    - `finished`: Whether the run has played all that it is to play.
    - `standings`: A row for each bot, with the fields below.
    - `left_out`: Each bot that could not play, with its `name` and the `cause`.
    - `copies`: Lists of bots that are the same version. It is empty in a public report.
    - `too_close`: Pairs of neighbours that cannot be told apart yet.
    - `seeds`: Each seed's `sha256`, and at the end the `seed` itself.
    - `move_times`: For each bot, its `name`, its number of `moves`, the median `typical_ms` and the
      `slowest_ms`.
    """
    return {
        "format_version": FORMAT_VERSION,
        "game": facts.league.game,
        "duplicate": facts.league.duplicate,
        "same_deals": facts.league.same_deals,
        "anchor": facts.anchor,
        "games": facts.games,
        "finished": facts.finished,
        "standings": facts.standings,
        "left_out": [
            {"name": name} | ({"cause": why} if why else {}) for name, why in facts.left_out.items()
        ],
        "copies": facts.copies,
        "too_close": facts.too_close,
        "seeds": facts.seeds,
        "move_times": [
            {
                "name": name,
                "moves": times.count,
                "typical_ms": round(times.typical * 1000, 3),
                "slowest_ms": round(times.slowest * 1000, 3),
            }
            for name, times in facts.move_times.items()
            if times.count
        ],
    }


def json_text(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"
