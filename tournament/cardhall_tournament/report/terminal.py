"""A run in the terminal: progress on standard error, and results on standard output."""

import sys
import time
from typing import TYPE_CHECKING, Self

from rich.cells import cell_len

from cardhall_bots.luck import REVISIONS
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.stages import stage_sentences
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.text import (
    amounts,
    clip,
    counted,
    gain_sentence,
    interval,
    luck_words,
    rating,
    score,
    tally,
)
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.text import printable, say

if TYPE_CHECKING:
    from rich.progress import Progress

_LINE_EVERY_SECONDS = 10
_LUCK_SHOWN = 10
# Luck costs about a millisecond a move, and saves about half of the games.
_SLOW_MOVE_SECONDS = 0.002
_BAR = 20


class Terminal:
    """A live bar on a terminal, and a line now and then in a log."""

    def __init__(self, live: bool = True) -> None:
        self._bar = _live_bar() if live and sys.stderr.isatty() else None
        self._last = ""
        self._next_time = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()
        elif self._last:
            self.say(self._last)

    def say(self, text: str) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.console.out(printable(text), highlight=False)
        else:
            say(text)

    def update(self, played: int, planned: int, verdict: Verdict | None) -> None:
        self._last = _towards_bounds(verdict) if verdict else _share(played, planned)
        if self._bar:
            from rich.progress import TextColumn

            if verdict:
                self._bar.columns = (TextColumn(self._last, markup=False),)
            self._bar.update(self._bar.task_ids[0], completed=played, total=planned)
            self._bar.start()
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + (0.1 if self._bar else _LINE_EVERY_SECONDS)
            if self._bar:
                self._bar.refresh()
            else:
                self.say(self._last)
                self._last = ""


def _live_bar() -> "Progress | None":
    # Slow to import, and a run that writes to a log has no use for them.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("games"), TimeRemainingColumn()
    bar = Progress(*columns, console=console, auto_refresh=False, redirect_stdout=False)
    bar.add_task("")
    return bar if console.is_terminal else None


def _share(played: int, planned: int) -> str:
    return f"[{'#' * (_BAR * played // planned):-<{_BAR}}] {played:,}/{planned:,} games"


def _towards_bounds(verdict: Verdict) -> str:
    at = min(max(round(_BAR * (verdict.llr - verdict.lower) / (verdict.upper - verdict.lower)), 0), _BAR)
    return f"no [{'-' * at}o{'-' * (_BAR - at)}] yes  {counted(verdict.deals, 'deal')}, {_figures(verdict)}"


def _figures(verdict: Verdict) -> str:
    bounds = f"bounds {verdict.lower:+.2f}, {verdict.upper:+.2f}"
    return f"score {verdict.score:.1%}, LLR {verdict.llr:+.2f} ({bounds})"


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f}"


def aligned(rows: list[list[str]], on_the_left: set[int]) -> list[str]:
    """Never wrapped or cut to the terminal's width, so that it reads the same in a log."""
    widths = [max(map(cell_len, column)) for column in zip(*rows)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if column in on_the_left else padding + cell

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in rows]


def _would_gain_by_luck(results: Results) -> bool:
    league, times = results.league, [*map(results.times_of, results.league.names)]
    is_slow = sum(each.total for each in times) > _SLOW_MOVE_SECONDS * sum(each.count for each in times)
    # The wait for a timeout is not thought, and a forfeit is never corrected.
    timed_out = any("timeout" in row.faults for row in results.standings.rows)
    return is_slow and not timed_out and league.game in REVISIONS and not league.by_rounds


def results_text(results: Results) -> str:
    league = results.league
    if results.verdict and results.verdict.reason == "identical":
        return results.verdict.sentence
    planned = "" if league.gate else f" of {results.games_planned:,}"
    state = "" if results.finished else f"{planned} (not finished)"
    unit = "rounds" if league.by_rounds else "games"
    cells = results.standings.ranking_cells
    counts = [unit, "won" if league.by_rounds else "wins", "score"]
    own = cells[results.standings.rows[0].name]
    rows = [["#", "bot", *own, *counts, "rating", "95% interval", "move ms", "slowest", "faults"]]
    for each in results.standings.rows:
        times = results.times_of(each.name)
        place = [str(each.rank), clip(each.name, 120), *cells[each.name].values()]
        counts = [f"{each.games:,}", f"{each.wins:,}", score(each)]
        speed = [_milliseconds(times.typical), _milliseconds(times.slowest)]
        rows.append([*place, *counts, rating(each), interval(each), *speed, tally(each.faults)])
    table = aligned(rows, on_the_left={1, len(rows[0]) - 1})
    lines = [f"{league.game}, {results.games:,} {unit}{state}", "", *table, ""]
    teams = {row.team: row.team_rank for row in results.standings.rows if row.team}
    lines += [f"Team {clip(team)} has rank {rank}." for team, rank in teams.items()]
    if verdict := results.verdict:
        lines += [verdict.sentence, gain_sentence(verdict), f"The test: {_figures(verdict)}."]
        lines += [f"Faults of {clip(bot)}: {tally(kinds)}." for bot, kinds in results.faults.items() if kinds]
    elif league.has_stages:  # Its ranks come from matches, and not from ratings.
        lines += stage_sentences(Facts(results, public=False), clip)
    else:
        lines += [
            f"{clip(a)} and {clip(b)} cannot be told apart yet." for a, b in results.standings.too_close
        ]
    if league.luck:
        lines.append("The luck of the cards is taken out of the scores and ratings.")
        lines += [f"{clip(row.name)} {luck_words(row)}." for row in results.standings.rows[:_LUCK_SHOWN]]
    elif _would_gain_by_luck(results):
        lines.append("These bots think for so long that --luck would give the same precision sooner.")
    lines += [f"{clip(row.name)} used {amounts(row.usage)}." for row in results.standings.rows if row.usage]
    lines += [f"{clip(bot.name)} could not play." for bot in results.left_out]
    if league.seed is None:
        lines += [f"Seed {seed.seed or 'still secret'}, SHA-256 {seed.sha256}" for seed in results.seeds]
    return "\n".join(lines).rstrip()
