"""The standings: the games that count, the ratings from those, and the order of the bots."""

import dataclasses
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain, pairwise, permutations

import numpy as np
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from cardhall_tournament.config.league import League, side_of
from cardhall_tournament.ratings.gain import lead_of, rounded
from cardhall_tournament.ratings.intervals import Ratings, rate
from cardhall_tournament.ratings.luck import between_pairs
from cardhall_tournament.ratings.results import Floats, Games, Ints, head_to_head
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.scheduling.formats import scheduler_for
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.store import Store

ENDLESS = rounded(lead_of(1))  # What a gate's figures have in place of an endless lead.


class Standing(Struct, frozen=True):
    """One bot's row of the standings."""

    name: str
    """The bot's name."""
    rank: int
    """Its rank, from 1. Bots that are level share one."""
    games: int
    """The number of its games that count."""
    wins: int
    """The first places that it held alone."""
    score: float
    """The share of opponents that it finished ahead of, from 0 to 1. A tie counts half."""
    rating: float
    """Its rating on the Elo scale. In a gate the baseline is rated 0, and the candidate has its gain."""
    rating_low: float
    """The lower end of the rating's 95% interval."""
    rating_high: float
    """The upper end of that interval."""
    faults: dict[str, int]
    """Its forfeits, by kind."""
    ranked_by: dict[str, float]
    """In a Swiss or a knockout, the figures that count before `score`."""
    version: str | None
    """The SHA-256 of its version. It is null in a run that only release 1.0 has played."""
    open_end: str | None
    """It is `high` for an unbeaten bot and `low` for one that has beaten nobody, since no game bounds that
    end. A gate's candidate has it whenever its interval reaches a score of 0 or 1.
    """
    team: str | None = None
    """Its team, if it has one."""
    team_rank: int | None = None
    """The rank of its team, by the best bot of each. A bot without a team is a team of one."""
    usage: dict[str, float] = {}
    """The sums of the `usage` in its replies, such as `tokens_in`, also from games that do not count yet."""
    remote: bool = False
    """Whether it played from its entrant's own machine."""
    raw_score: float | UnsetType = UNSET
    """The score as it was played. It is there only if luck is taken out of `score`."""
    luck: float | UnsetType = UNSET
    """How much of `raw_score` was the cards."""


class Standings:
    """Only the deals that every table of their stage has finished count."""

    def __init__(
        self, store: Store, league: League, tables: list[StoredTable], verdict: Verdict | None
    ) -> None:
        self._store, self._league, self._verdict = store, league, verdict
        # For each game, the index of its table in `tables`, and that table's id.
        self.games, self.table_order, self.even_deals = _counted_games(store, league, tables)
        self.table_ids = np.array([table.id for table in tables], np.int32)[self.table_order]
        whole = [stage for stage, deals in self.even_deals.items() if deals == league.deals]
        self.played_stages = [
            store.counts.matches(store.tables.current(stage), league.deals)
            for stage in whole
            if league.has_stages
        ]
        self.met, self.ahead = _meetings(self.games)
        self.points = (self.met + self.ahead - self.ahead.T) / 2  # A tie counts half.
        if verdict:
            self.rows = _by_verdict(self._rows(*np.zeros((3, len(league.names)))), verdict)
        else:
            self.rows = self._rows(self._ratings.rating, self._ratings.low, self._ratings.high)

    @cached_property
    def _ratings(self) -> Ratings:
        league = self._league
        return rate(self.games, None if league.anchor is None else league.names.index(league.anchor))

    @cached_property
    def too_close(self) -> list[tuple[str, str]]:
        """Neighbours that cannot be told apart yet."""
        pairs, index = pairwise(row.name for row in self.rows), self._league.names.index
        if verdict := self._verdict:
            is_apart = not verdict.gain_low <= 0 <= verdict.gain_high
            return [pair for pair in pairs if not (is_apart and verdict.candidate in pair)]
        return [(a, b) for a, b in pairs if not self._ratings.apart(index(a), index(b))]

    @cached_property
    def ranking_cells(self) -> dict[str, dict[str, str]]:
        """For each bot, its `ranked_by` for people to read, by heading."""
        if self._league.format != "knockout":
            return {
                row.name: {_heading(key): f"{value:g}" for key, value in row.ranked_by.items()}
                for row in self.rows
            }
        # The stages that a bot has passed count a bye, which reads as if it had won something.
        stages = scheduler_for(self._league).stage_count
        seated = {name for table in self._store.tables.current(1) for name in table.names}
        cells = {}
        for row in self.rows:
            passed = int(row.ranked_by["stages_passed"])
            reached = knockout_stage(stages - passed - 1) if passed < stages else "champion"
            won = max(passed - (row.name not in seated), 0)
            cells[row.name] = {"reached": reached, "matches won": str(won)}
        return cells

    def _rows(self, *ratings: Floats) -> list[Standing]:
        """From the bots' ratings, and the low and high ends of their intervals."""
        store, league, counted = self._store, self._league, self.games
        names = league.names
        met = np.maximum(self.met.sum(axis=1), 1)
        scores = raw = (self.points.sum(axis=1) / met).tolist()
        if league.luck:
            scores = (head_to_head(counted)[0].sum(axis=1) / met).tolist()
        games = np.bincount(counted.bots.ravel(), minlength=len(names))
        first = counted.places == 1
        wins = np.bincount(counted.bots[first & (first.sum(axis=1) == 1)[:, None]], minlength=len(names))
        rating, low, high = ([*map(rounded, each.tolist())] for each in ratings)
        ranked_by = scheduler_for(league).ranked_by(self.played_stages)
        # In a gauntlet, or with teams, the scores are against different opponents.
        last = rating if (league.format == "gauntlet" and not league.gate) or league.has_teammates else scores
        keys = [(*ranked_by[name].values(), figure) for name, figure in zip(names, last)]
        faults, versions = fault_counts(store, names, self.even_deals), store.version_ids
        usage = store.counts.usage(league.deals)
        rows = [
            Standing(
                name=name,
                rank=1 + sum(key > keys[index] for key in keys),
                games=int(games[index]),
                wins=int(wins[index]),
                score=scores[index],
                rating=rating[index],
                rating_low=low[index],
                rating_high=high[index],
                faults=faults[name],
                ranked_by=ranked_by[name],
                open_end=None if name == league.anchor else open_end(raw[index], games[index]),
                version=store.versions.sha256(versions[name]),
                usage=usage.get(name, {}),
                remote=bool(league.bots[index].remote),
                raw_score=raw[index] if league.luck else UNSET,
                luck=raw[index] - scores[index] if league.luck else UNSET,
            )
            for index, name in enumerate(names)
        ]
        rows.sort(key=lambda row: (row.rank, row.name))
        return with_teams(rows, {bot.name: bot.team for bot in league.bots})


def _meetings(games: Games) -> tuple[Ints, Ints]:
    """For two bots, the games that both sat in, and those in which the first finished ahead."""
    count = games.bot_count
    met, ahead = np.zeros((2, count * count), np.int64)
    for a, b in permutations(range(games.bots.shape[1]), 2):
        pair = games.bots[:, a] * count + games.bots[:, b]
        met += np.bincount(pair, minlength=len(met))
        ahead += np.bincount(pair[games.places[:, a] < games.places[:, b]], minlength=len(met))
    return met.reshape(count, count), ahead.reshape(count, count)


def _by_verdict(rows: list[Standing], verdict: Verdict) -> list[Standing]:
    """Rates a gate's bots by its gain, with the baseline at 0."""

    def own(score: float, is_candidate: bool) -> float:
        return score if is_candidate else (len(rows) / 2 - score) / (len(rows) - 1)

    rated = []
    for row in rows:
        row = replace(row, open_end=None)
        if is_candidate := row.name == verdict.candidate:
            low, high = verdict.gain_low, verdict.gain_high
            row = replace(
                row, rating=verdict.gain, rating_low=low, rating_high=high, open_end=open_gain(verdict)
            )
        # The places in single rounds do not say who would win games, and the test weighs luck as it goes.
        if verdict.by_rounds or verdict.raw_score is not UNSET:
            score = own(verdict.score, is_candidate)
            if verdict.raw_score is not UNSET:
                raw = own(verdict.raw_score, is_candidate)
                row = replace(row, raw_score=raw, luck=raw - score)
            is_behind = verdict.score < 0.5 if is_candidate else verdict.score > 0.5
            row = replace(row, score=score, rank=(len(rows) if is_candidate else 2) if is_behind else 1)
        rated.append(row)
    return sorted(rated, key=lambda row: (row.rank, row.name))


def open_gain(verdict: Verdict) -> str | None:
    """The one end of the gain's interval that the games do not bound."""
    is_low, is_high = verdict.gain_low <= -ENDLESS, verdict.gain_high >= ENDLESS
    return None if is_low == is_high else "low" if is_low else "high"


def _heading(key: str) -> str:
    return key.replace("opponents_", "opponents'_").replace("_", " ")


def knockout_stage(to_come: int) -> str:
    """The name of the stage that has so many more after it."""
    names = "final", "semi-final", "quarter-final"
    return names[to_come] if to_come < len(names) else f"last {2 ** (to_come + 1)}"


def with_teams(rows: list[Standing], teams: dict[str, str]) -> list[Standing]:
    """`rows` are in the order of their ranks."""
    if not any(teams.values()):
        return rows
    best = {side_of(row.name, teams[row.name]): row.rank for row in reversed(rows)}
    ranks = sorted(best.values())
    return [
        replace(
            row,
            team=teams[row.name] or None,
            team_rank=1 + bisect_left(ranks, best[side_of(row.name, teams[row.name])]),
        )
        for row in rows
    ]


def open_end(score: float, games: int) -> str | None:
    return {0.0: "low", 1.0: "high"}.get(score) if games else None


def fault_counts(store: Store, names: list[str], deals: dict[int, int]) -> dict[str, dict[str, int]]:
    """By bot and kind, in so many deals of each stage."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for stage, most in deals.items():
        for bot, kind, count in store.counts.faults(stage, most):
            counts[bot][kind] += count
    return {name: dict(sorted(counts[name].items())) for name in names}


def _counted_games(
    store: Store, league: League, tables: list[StoredTable]
) -> tuple[Games, Ints, dict[int, int]]:
    """With each one's index in `tables`, and how many deals every table has finished, for each stage."""
    players = league.players
    rows = np.fromiter(chain.from_iterable(store.counts.places(league.deals, players)), np.int32)
    rows = rows.reshape(-1, 3 + players)
    index_of = np.zeros(max((each.id for each in tables), default=0) + 1, np.int32)
    index_of[[each.id for each in tables]] = range(len(tables))
    table, deal = index_of[rows[:, 0]], rows[:, 1]
    stage_of = np.array([each.stage for each in tables], np.int32)
    even, counts = {}, np.zeros(len(deal), bool)
    for stage, size in Counter(stage_of.tolist()).items():
        in_stage = stage_of[table] == stage
        stored = np.bincount(deal[in_stage], minlength=1)[1:]
        # The rounds of a deal are stored together.
        whole = stored > 0 if league.by_rounds else stored == size * players
        even[stage] = int(np.argmin(np.append(whole, False)))
        counts |= in_stage & (deal <= even[stage])
    number = {name: index for index, name in enumerate(league.names)}
    bots = np.array([[number[name] for name in each.names] for each in tables], np.int32).reshape(-1, players)
    table = table[counts]
    # Games on the same cards are not independent, so the intervals count them as one deal.
    group = stage_of[table] if league.same_deals else table
    games = Games(len(number), bots[table], rows[counts, 3:], group, deal[counts])
    if league.luck and len(table):
        stored_luck, none = store.luck.by_row(), (0.0,) * players
        luck = np.array([stored_luck.get(row, none) for row in rows[counts, 2].tolist()])
        games = dataclasses.replace(games, luck=between_pairs(games, luck))
    return games, table, even
