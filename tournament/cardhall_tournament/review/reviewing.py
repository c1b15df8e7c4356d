"""Adds up what the expert thinks of some of a bot's games."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from operator import attrgetter

from cardhall.engine.record import Record
from cardhall_tournament.review.findings import FORMAT_VERSION, KindTotal, Mark, Review
from cardhall_tournament.review.judging import decisions, forfeited_at

MARKS_IN_A_GAME = 20
_COST = attrgetter("cost")


def review(game: str, bot: str, records: Iterable[Record], games_played: int, top: int) -> Review:
    """Of these games, which the bot played in, with its `top` costliest decisions."""
    counts: Counter[str] = Counter()
    differed: Counter[str] = Counter()
    costs: defaultdict[str, float] = defaultdict(float)
    costliest: list[Mark] = []
    marks: dict[str, list[Mark]] = {}
    games = forfeits = rounds = 0
    for record in records:
        seat = record.bots.index(bot)
        judged = list(decisions(record, seat))
        costly = [mark for mark in judged if mark.cost]
        games += 1
        forfeits += forfeited_at(record, seat) is not None
        rounds += len({mark.round for mark in judged})
        counts.update(mark.kind for mark in judged)
        differed.update(mark.kind for mark in costly)
        for mark in costly:
            costs[mark.kind] += mark.cost
        costliest = nlargest(top, costliest + costly, _COST)
        if costly:
            kept = nlargest(max(MARKS_IN_A_GAME, top), costly, _COST)
            marks[costly[0].game_id] = sorted(kept, key=attrgetter("move_index"))
    kinds = [
        KindTotal(kind, counts[kind], differed[kind], round(costs[kind], 2), round(costs[kind] / rounds, 3))
        for kind in sorted(counts, key=lambda kind: (-costs[kind], kind))
    ]
    return Review(
        format_version=FORMAT_VERSION,
        game=game,
        bot=bot,
        games=games,
        games_played=games_played,
        forfeits=forfeits,
        rounds=rounds,
        decisions=counts.total(),
        cost_per_round=round(sum(costs.values()) / (rounds or 1), 3),
        kinds=kinds,
        costliest=costliest,
        marks=marks,
    )
