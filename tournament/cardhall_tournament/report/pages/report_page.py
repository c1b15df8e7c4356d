"""A run's pages: as report.html, one file that needs no server and no network, or as they are served."""

import math
from typing import NamedTuple

import numpy as np

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games import choice
from cardhall_tournament.report.games.browsing import GAMES_A_PAGE
from cardhall_tournament.report.games.listing import Listing, listing
from cardhall_tournament.report.games.stages import stages
from cardhall_tournament.report.pages.bot_page import BotFigures
from cardhall_tournament.report.pages.charts import history_charts
from cardhall_tournament.report.pages.templates import Axis, styled_page, templates
from cardhall_tournament.report.replay.viewer import viewer, with_frames
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.text import bot_key, clip, interval, tally
from cardhall_tournament.text import elo

# These keep the page small, and quick to write, since every run ends with it.
MOST_IN_GRID = 60
MOST_CHARTED = 24
MOST_FAULTS = 100
MOST_MATCHES = 5_000
_MOST_MEETINGS = 20_000


class _Games(NamedTuple):
    listed: list[Listing]
    playable: dict[str, range]  # By id, the moves that the viewer can show.


def report_page(results: Results, public: bool) -> str:
    return whole_page(Facts(results, public))


def whole_page(facts: Facts, source: str | None = None) -> str:
    body = templates().get_template("report.html").render(facts=facts, report=report_part(facts, source))
    connect = "'none'" if source is None else "'self'"
    title = f"{facts.title} · Cardhall"
    return styled_page(title, body, connect=connect)


def report_part(facts: Facts, source: str | None = None) -> str:
    """All below a page's header. `source` begins the addresses that `browsing` answers, if it is served."""
    games = _Games([], {})
    if facts.shows_cards:
        games = _held_games(facts) if source is None else _first_games(facts)
    data = {"bots": _bot_figures(facts), "source": source, "secret": not facts.shows_cards}
    is_entered = facts.entrant in facts.results.league.names
    data |= {"home": bot_key(facts.entrant) if facts.entrant and is_entered else None, "unit": facts.unit}
    return (
        templates()
        .get_template("run.html")
        .render(
            facts=facts,
            grid=facts.head_to_head(MOST_IN_GRID),
            stages=stages(facts),
            most_matches=MOST_MATCHES if source is None else math.inf,
            time_at=_time_at,
            history_charts=history_charts(
                facts.history, [each.name for each in facts.standings[:MOST_CHARTED]]
            ),
            most_faults=MOST_FAULTS,
            playable=games.playable,
            is_served=source is not None,
            viewer=viewer(games.listed, **data),
            Axis=Axis,
        )
    )


def _held_games(facts: Facts) -> _Games:
    if facts.entrant and facts.entrant not in facts.results.league.names:
        return _Games([], {})  # It could not play.
    counted = choice.counted_games(facts, facts.entrant)
    others = {listed.id: listed for _, listed in counted}
    held, playable = [], {}
    for record in choice.held_games(facts, counted):
        listed = others.pop(record.id or "", None) or listing(facts.shown(record))
        playable[listed.id] = choice.window(record)
        held.append(with_frames(listed, record, playable[listed.id], facts.marks(record)))
    return _Games([*held, *others.values()], playable)


def _first_games(facts: Facts) -> _Games:
    records = facts.results.load(facts.results.lists.first(GAMES_A_PAGE))
    return _Games([listing(facts.shown(record)) for record in records], {})


def _bot_figures(facts: Facts) -> list[BotFigures]:
    standings, names = facts.results.standings, facts.results.league.names
    keys = [bot_key(facts.names[name]) for name in names]
    met, won, lost = standings.meetings
    most = len(names) if facts.entrant else _MOST_MEETINGS // len(names)
    figures = []
    for row in standings.rows:
        index = names.index(row.name)
        bot = BotFigures(keys[index], clip(facts.names[row.name]), has_page=facts.has_page(row.name))
        if bot.has_page:
            bot.standing = f"Rank {row.rank} of {len(names)}"
            bot.standing += f" · rating {elo(row.rating)} ({interval(row)})" * (row.games > 0)
            faults = facts.results.faults[row.name]
            bot.faults, bot.faulted = tally(faults), sum(faults.values())
            bot.games = row.games, row.wins, int(lost[index, index])
            # In a very large league, those that it lost the most games with.
            order = np.lexsort((-met[index], -lost[index]))
            opponents = order[(met[index, order] > 0) & (order != index)][:most].tolist()
            bot.opponents = [
                (keys[other], int(met[index, other]), int(won[index, other]), int(lost[index, other]))
                for other in opponents
            ]
            bot.review = facts.review(row.name)
        figures.append(bot)
    return figures


def _time_at(seconds: float) -> float:
    """On a logarithmic axis from a microsecond to a hundred seconds."""
    return Axis(-6, 2, []).at(math.log10(max(seconds, 1e-9)))
