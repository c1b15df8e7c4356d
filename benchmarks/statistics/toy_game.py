"""Paired rounds in a game whose truth is known exactly: the first to win five rounds wins.

The cards decide a round, and so it goes alike in both seatings, unless the candidate plays it differently.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from cardhall_tournament.ratings.gain import lead_of
from cardhall_tournament.ratings.paired_rounds import PairedRounds, Round
from cardhall_tournament.ratings.sequential import SequentialTest, expected_score

TARGET = 5


class Change(NamedTuple):
    name: str
    differs: Callable[[int, int], float]  # Its chance of playing differently, at its score and the other's.


CHANGES = [
    Change("differs in 3 rounds of 10", lambda own, other: 0.3),
    Change("differs in 1 round of 20", lambda own, other: 0.05),
    Change("differs only when behind", lambda own, other: 0.5 * (own < other)),
    Change("differs only at 4 all", lambda own, other: 0.5 * (own == other == TARGET - 1)),
]


def true_score(change: Change, skill: float) -> float:
    """`skill` is its chance of winning a round that it plays differently."""

    @cache
    def chance(own: int, other: int) -> float:
        if TARGET in (own, other):
            return own == TARGET
        wins = 0.5 + change.differs(own, other) * (skill - 0.5)
        return wins * chance(own + 1, other) + (1 - wins) * chance(own, other + 1)

    return chance(0, 0)


def skill_for(change: Change, lead: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(40):
        skill = (low + high) / 2
        low, high = (skill, high) if true_score(change, skill) < expected_score(lead) else (low, skill)
    assert abs(lead_of(true_score(change, skill)) - lead) < 0.01, "this change cannot be worth that much"
    return skill


def deal_scores(change: Change, skill: float, rng: Random) -> Iterator[float]:
    """Of one gate, which has to learn the worth of each position from its own rounds."""
    paired = PairedRounds(TARGET, max_rounds=200)
    while True:
        scores, deal, followed = (0, 0), [], rng.randrange(2)
        while max(scores) < TARGET:
            lucky, number, seatings = rng.randrange(2), len(deal) + 1, []
            for seat in 0, 1:
                winner = lucky
                if rng.random() < change.differs(scores[seat], scores[1 - seat]):
                    winner = seat if rng.random() < skill else 1 - seat
                seatings.append(
                    Round(number, number % 2, scores, (1 - winner, winner), (number + 1) % 2, seat)
                )
            deal.append(seatings)
            scores = (scores[0] + seatings[followed].points[0], scores[1] + seatings[followed].points[1])
        yield paired.score(deal)


def wrong_verdicts(change: Change, lead: float, gates: int) -> float:
    """Of gates of 0 against 20 Elo, at one of those two leads."""
    rng, skill, wrong = Random(1), skill_for(change, lead), 0
    for _ in range(gates):
        test, scores = SequentialTest(), deal_scores(change, skill, rng)
        while test.verdict is None:
            test.add(next(scores))
        wrong += test.verdict != (lead > 0)
    return wrong / gates


def measured_lead(change: Change, lead: float, deals: int) -> float:
    return lead_of(fmean(islice(deal_scores(change, skill_for(change, lead), Random(2)), deals)))


def main() -> None:
    print("\n| The candidate | Wrong yes | Wrong no | 20 Elo reads as |\n|---|--:|--:|--:|")
    for change in CHANGES:
        yes, no = (wrong_verdicts(change, lead, 500) for lead in (0, 20))
        print(
            f"| {change.name} | {yes:.1%} | {no:.1%} | {measured_lead(change, 20, 50_000):.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
