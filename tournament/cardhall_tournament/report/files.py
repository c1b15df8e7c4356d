"""The files that a run leaves in its folder."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from cardhall_tournament.runner.metrics import metrics_text
from cardhall_tournament.runner.results import Results

FORMAT_VERSION = 1  # Of standings.json and verdict.json.


def write_figures(results: Results, folder: Path, public: bool = False) -> None:
    """The files that are quick to make."""
    folder.mkdir(exist_ok=True)
    _write(folder / "standings.json", _json(_standings(results, public)))
    if results.verdict:
        _write(folder / "verdict.json", _json(_verdict(results, public)))
    if not public:
        _write(folder / "metrics.prom", metrics_text(results))


def write_reports(results: Results, folder: Path, public: bool = False) -> None:
    if not (Path(__file__).parent / "page.py").exists():  # SCAFFOLD
        return
    from cardhall_tournament.report.junit import junit_xml
    from cardhall_tournament.report.page import report_page
    from cardhall_tournament.report.summary import summary_markdown

    _write(folder / "summary.md", summary_markdown(results, public))
    _write(folder / "junit.xml", junit_xml(results, public))
    _write(folder / "report.html", report_page(results, public))


def _standings(results: Results, public: bool) -> dict[str, object]:
    name = results.public_name if public else str
    return {
        "format_version": FORMAT_VERSION,
        "game": results.league.game,
        "games": results.games,
        "finished": results.finished,
        "standings": [replace(standing, name=name(standing.name)) for standing in results.standings],
        "too_close": [[name(a), name(b)] for a, b in results.too_close],
        "seeds": results.seeds,
        "move_times": [
            {
                "name": name(bot),
                "moves": times.count,
                "typical_ms": round(times.typical * 1000, 3),
                "slowest_ms": round(times.slowest * 1000, 3),
            }
            for bot, times in results.move_times.items()
        ],
    }


def _verdict(results: Results, public: bool) -> dict[str, object]:
    assert results.verdict
    name = results.public_name if public else str
    return {
        "format_version": FORMAT_VERSION,
        **msgspec.to_builtins(results.verdict),
        "candidate": name(results.verdict.candidate),
        "baseline": name(results.verdict.baseline),
        "faults": {name(bot): faults for bot, faults in results.faults.items()},
    }


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"


def _write(path: Path, text: str) -> None:
    """A reader sees the old file or the new one, never half of one."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
