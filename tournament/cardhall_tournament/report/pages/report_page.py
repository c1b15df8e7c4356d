"""A run's pages: as report.html, one file that needs no server and no network, or as they are served."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games import choice
from cardhall_tournament.report.games.browsing import GAMES_A_PAGE
from cardhall_tournament.report.games.listing import Listing, listing
from cardhall_tournament.report.games.stages import stages
from cardhall_tournament.report.pages.charts import history_charts
from cardhall_tournament.report.pages.templates import Axis, drawn, styled_page
from cardhall_tournament.report.replay.viewer import viewer, with_frames
from cardhall_tournament.report.text import bot_key, clip, interval, luck_words, rating, tally

# These keep the page small, and quick to write, since every run ends with it.
MOST_IN_GRID = 60
MOST_CHARTED = 24
MOST_FAULTS = 100
MOST_MATCHES = 5_000
_MOST_MEETINGS = 20_000


class BotFigures(Struct, omit_defaults=True):
    """A script draws a bot's page from these, and from the listings of its games."""

    key: str
    name: str
    has_page: bool = False
    standing: str = ""
    faults: str = ""
    faulted: int = 0
    games: tuple[int, int, int] | None = None  # Played, won and lost, if the page does not list them all.
    opponents: list[tuple[str, int, int, int]] = []  # Each key, with the games: all, ahead of it, and behind.
    review: object = None
    was_reviewed: bool = False  # In any version.


def whole_page(facts: Facts, source: str | None = None) -> str:
    body = drawn("report.html", title=facts.title, about=facts.overview, report=report_part(facts, source))
    return styled_page(f"{facts.title} · Cardhall", body, connect="'none'" if source is None else "'self'")


def report_part(facts: Facts, source: str | None = None) -> str:
    """All below a page's header. `source` begins the addresses that `browsing` answers, if it is served."""
    league, standings, games = facts.league, facts.results.standings, []
    if facts.shows_cards and facts.entrant in (None, *league.names):  # An entrant may not have played.
        games = _held_games(facts) if source is None else _first_games(facts)
    home = bot_key(facts.entrant) if facts.entrant and facts.entrant in league.names else None
    data = {"bots": _bot_figures(facts), "source": source, "secret": not facts.shows_cards, "home": home}
    order = [league.names.index(row.name) for row in standings.rows[:MOST_IN_GRID]]
    return drawn(
        "run.html",
        facts=facts,
        grid=[[(standings.points[a, b], standings.met[a, b]) for b in order] for a in order],
        stages=stages(facts),
        most_matches=MOST_MATCHES if source is None else math.inf,
        time_at=_time_at,
        history_charts=history_charts(facts.history, [row.name for row in facts.standings[:MOST_CHARTED]]),
        most_faults=MOST_FAULTS,
        playable={game.id: range(*game.shown or (0, game.moves)) for game in games if game.frames},
        is_served=source is not None,
        viewer=viewer(games, **data, unit=facts.unit, seats=league.players, duplicate=league.duplicate),
        Axis=Axis,
    )


def _held_games(facts: Facts) -> list[Listing]:
    counted = choice.counted_games(facts, facts.entrant)
    others, held = {listed.id: listed for _, listed in counted}, []
    for record in choice.held_games(facts, counted):
        shown = facts.shown(record)
        listed = others.pop(record.id or "", None) or listing(shown)
        held.append(with_frames(listed, shown, choice.window(record), facts.marks(record)))
    return [*held, *others.values()]


def _first_games(facts: Facts) -> list[Listing]:
    records = facts.results.load(facts.results.lists.first(GAMES_A_PAGE))
    return [listing(facts.shown(record)) for record in records]


def _bot_figures(facts: Facts) -> list[BotFigures]:
    standings, names = facts.results.standings, facts.league.names
    keys = [bot_key(facts.names[name]) for name in names]
    lost = np.bincount(standings.games.bots[standings.games.places > 1], minlength=len(names))
    most = len(names) if facts.entrant else _MOST_MEETINGS // len(names)
    figures = []
    for row in standings.rows:
        index = names.index(row.name)
        bot = BotFigures(keys[index], clip(facts.names[row.name]), has_page=facts.has_page(row.name))
        if bot.has_page:
            bot.standing = f"Rank {row.rank} of {len(names)}"
            bot.standing += f" · rating {rating(row)} ({interval(row)})" * (row.games > 0)
            bot.standing += f" · version {row.version[:8]}" if row.version else ""
            bot.standing += f" · {luck_words(row)}" if facts.league.luck else ""
            faults = facts.results.faults[row.name]
            bot.faults, bot.faulted = tally(faults), sum(faults.values())
            bot.games = row.games, row.wins, int(lost[index])
            met, ahead, behind = standings.met[index], standings.ahead[index], standings.ahead[:, index]
            # In a very large league, those that it finished behind most often.
            order = np.lexsort((-met, -behind))
            opponents = order[met[order] > 0][:most]
            bot.opponents = [(keys[at], int(met[at]), int(ahead[at]), int(behind[at])) for at in opponents]
            bot.review = (review := facts.review(row.name)) and replace(review, bot="", marks={})
            bot.was_reviewed = any(each.bot == row.name for each in facts.reviews)
        figures.append(bot)
    return figures


def _time_at(seconds: float) -> float:
    """On a logarithmic axis from a microsecond to a hundred seconds."""
    return Axis(-6, 2, []).at(math.log10(max(seconds, 1e-9)))
