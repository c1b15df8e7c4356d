"""A run's history, for the terminal and as CSV."""

from cardhall_tournament.report.formats.spreadsheet import cell, csv_text
from cardhall_tournament.report.terminal import aligned
from cardhall_tournament.report.text import clip, interval
from cardhall_tournament.store.history import PastStandings
from cardhall_tournament.text import elo


def history_csv(history: list[PastStandings]) -> str:
    """`cardhall history --csv` prints a row for each bot, for each time that the run was played.

    - `label`: The `--label` of that play.
    - `played_at`: When it was played.
    - `name`, `version`, `rating`, `rating_low`, `rating_high`, `open_end`: These are as in `standings.json`.
    """
    columns = "label", "played_at", "name", "version", "rating", "rating_low", "rating_high", "open_end"
    rows = []
    for past in history:
        for bot in past.ratings:
            figures = bot.rating, bot.rating_low, bot.rating_high, bot.open_end
            rows.append((cell(past.label), past.played_at, cell(bot.name), bot.version, *figures))
    return csv_text([columns, *rows])


def history_text(history: list[PastStandings]) -> str:
    if not history:
        return "This run has no history yet. Its standings are kept from the next time that it is played.\n"
    rows = [["label", "played at", "games", "bot", "version", "rating", "95% interval"]]
    for past in history:
        when = [clip(past.label, 40), past.played_at, f"{past.games:,}"]
        for bot in past.ratings:
            rows.append([*when, clip(bot.name), (bot.version or "")[:8], elo(bot.rating), interval(bot)])
            when = [""] * len(when)
    return "\n".join(aligned(rows, on_the_left={0, 1, 3, 4})) + "\n"
