"""The stages of a Swiss or a knockout: each match with its score, the byes, and why a tie went as it did."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.standings import knockout_stage
from cardhall_tournament.report.text import counted
from cardhall_tournament.scheduling.formats import scheduler_for
from cardhall_tournament.scheduling.knockout import bracket
from cardhall_tournament.scheduling.scheduler import Match

_MOST_TIES = 5


class Pairing(NamedTuple):
    names: tuple[str, ...]  # One for a bye, and none while a knockout's pair is not known.
    games: tuple[int, ...] = ()  # Won by each.
    winner: str | None = None
    tie: str = ""  # What became of a match with as many wins each.


class Stage(NamedTuple):
    title: str
    pairings: list[Pairing]
    is_over: bool


def stages(facts: Facts) -> list[Stage]:
    league, standings = facts.league, facts.results.standings
    if not league.has_stages:
        return []
    count, played = scheduler_for(league).stage_count, standings.played_stages
    is_knockout = league.format == "knockout"
    left = bracket(league.names, played) if is_knockout else []
    wins, found = _wins(facts), []
    for number in range(1, count + 1):
        tables = [table for table in facts.results.tables.values() if table.stage == number]
        matches = {match.table: match for match in played[number - 1]} if number <= len(played) else {}
        scores = {table.names: dict(zip(table.names, wins.get(table.id, (0, 0)))) for table in tables}
        pairs: list[tuple[str, ...]]
        if is_knockout and number <= len(left):
            seats = left[number - 1]
            pairs = [tuple(filter(None, pair)) for pair in zip(seats[::2], seats[1::2])]
        elif is_knockout:
            pairs = [()] * 2 ** (count - number)
        elif tables:
            seated = {name for table in tables for name in table.names}
            pairs = [*scores, *((name,) for name in league.names if name not in seated)]
        else:
            break
        through = {*left[number]} if number < len(left) else None
        pairings = [_pairing(facts, pair, scores, matches, through) for pair in pairs]
        title = knockout_stage(count - number).capitalize() if is_knockout else f"Round {number}"
        found.append(Stage(title, pairings, number <= len(played)))
    return found


def why_first(facts: Facts) -> str:
    """What set the champion of a Swiss apart, if its match points did not."""
    first, second = facts.standings[:2]
    if facts.league.format != "swiss" or first.rank == second.rank:
        return ""
    is_level = [first.ranked_by[key] == second.ranked_by[key] for key in first.ranked_by]
    if not is_level[0]:
        return ""
    figures = [*facts.ranking_cells[first.name], "rating" if facts.league.has_teammates else "score"]
    deciding = [*is_level, False].index(False)
    return (
        f"The first two are level on {' and '.join(figures[:deciding])}, and ranked by {figures[deciding]}."
    )


def stage_sentences(facts: Facts, show: Callable[[str], str]) -> list[str]:
    """The champion, and what decided the last few tied matches. `show` makes a name fit to print."""
    first, second = facts.standings[:2]
    is_decided = facts.finished and first.rank < second.rank
    lines = [f"The champion is {show(first.name)}. {why_first(facts)}".strip()] if is_decided else []
    if facts.league.format != "knockout":
        return lines
    ties = [
        f"{stage.title}, {' against '.join(map(show, pairing.names))}: "
        f"{pairing.tie.lower()} The winner is {show(pairing.winner)}."
        for stage in reversed(stages(facts))
        for pairing in stage.pairings
        if pairing.tie and pairing.winner
    ]
    lines += ties[:_MOST_TIES]
    if more := len(ties[_MOST_TIES:]):
        lines.append(f"The report has {counted(more, 'more tie')}.")
    return lines


def _wins(facts: Facts) -> dict[int, tuple[int, ...]]:
    """By table id, the games that each of its bots has won."""
    standings = facts.results.standings
    places = standings.games.places
    wins = [np.bincount(standings.table_ids, places[:, bot] < places[:, 1 - bot]) for bot in (0, 1)]
    return {id: (int(a), int(b)) for id, (a, b) in enumerate(zip(*wins))}


def _pairing(
    facts: Facts,
    pair: tuple[str, ...],
    scores: dict[tuple[str, ...], dict[str, int]],
    matches: dict[tuple[str, ...], Match],
    through: set[str] | None,
) -> Pairing:
    """`through` are those who passed this stage of a knockout."""
    names, table = tuple(facts.names[name] for name in pair), tuple(sorted(pair))
    if table not in scores:
        return Pairing(names)
    games = tuple(scores[table][name] for name in pair)
    if not (match := matches.get(table)):
        return Pairing(names, games)
    if match.games:
        return Pairing(names, games, facts.names[table[match.games < 0]])
    if through is None:
        return Pairing(names, games, None, "Tied: half a point each.")
    if match.forfeits:
        why = "fewer forfeits"
    elif match.points:
        why = f"card points, by {abs(match.points):,}"
    else:
        why = "the higher seed, as card points were level"
    return Pairing(names, games, facts.names[table[table[1] in through]], f"Tied, and decided by {why}.")
