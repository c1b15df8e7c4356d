"""The ladder's choice of tables against random pairing, and the coverage of its intervals, by simulation."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from cardhall_tournament.ratings.bradley_terry import ELO, Pairs
from cardhall_tournament.ratings.gain import Z_95
from cardhall_tournament.ratings.ladder import LadderRatings, rate_ladder
from cardhall_tournament.scheduling.ladder import Contender, Ladder

HOUSE = [0.0, -400.0, 230.0]  # The anchor first.
GAMES_A_TABLE = 4


def simulate(
    truth: np.ndarray,
    seats: int,
    at_random: bool,
    rng: np.random.Generator,
    lucky_start: int = 0,
    longest_block: int = GAMES_A_TABLE,
) -> Iterator[tuple[int, LadderRatings]]:
    """The games so far and the ratings, at each fit. Games go as the ratings' model says.

    The first entry begins by winning `lucky_start` games against the anchor. As in a contest, a table plays
    as many games as its newest bot has had, up to `longest_block`.
    """
    count = len(truth)
    points: Counter[tuple[int, int]] = Counter()
    met: Counter[tuple[int, int]] = Counter()
    rating, information, games, total = np.zeros(count), np.zeros(count), np.zeros(count, int), 0
    if lucky_start:
        points[0, len(HOUSE)], met[0, len(HOUSE)] = 0, lucky_start
        games[[0, len(HOUSE)]] = lucky_start
    while True:
        contenders = [
            Contender(i, str(i), i < len(HOUSE), rating[i], games[i], information[i], met[0, i])
            for i in range(count)
        ]
        ladder = Ladder(contenders, seats, rng)
        for _ in range(max(count // 4, total // longest_block // 20)):
            table = sorted(
                rng.choice(count, seats, replace=False) if at_random else ladder.next_table() or ()
            )
            block = int(np.clip(games[table].min(), GAMES_A_TABLE, longest_block))
            ladder.count_in(table, block)
            form = truth[table] / ELO + rng.gumbel(size=(block, seats))
            for a, b in combinations(range(seats), 2):
                points[table[a], table[b]] += int((form[:, a] > form[:, b]).sum())
                met[table[a], table[b]] += block
            games[table] += block
            total += block
        first, second = np.array([*met]).T
        pairs = Pairs(
            first, second, np.array([points[pair] for pair in met], float), np.array([*met.values()], float)
        )
        ratings = rate_ladder(pairs, rating, np.arange(count), seats)
        rating, information = ratings.rating, ratings.information
        yield total, ratings


def field(bots: int, spread: float, rng: np.random.Generator) -> np.ndarray:
    return np.concatenate([HOUSE, rng.normal(0, spread, bots)])


def misordered(truth: np.ndarray, rating: np.ndarray) -> float:
    """The share of pairs of entries that the ratings put in the wrong order."""
    truth, rating = truth[len(HOUSE) :], rating[len(HOUSE) :]
    wrong = (truth[:, None] > truth) & (rating[:, None] <= rating)
    return float(wrong.sum() / (len(truth) * (len(truth) - 1) / 2))


def games_to_reach(wrong: float, spread: float, at_random: bool, repeats: int) -> float:
    """For 100 entries: the games after which the mean share of misordered pairs is down to `wrong`."""
    fields = [field(100, spread, np.random.default_rng(seed)) for seed in range(repeats)]
    runs = [
        simulate(truth, 2, at_random, np.random.default_rng([1, seed])) for seed, truth in enumerate(fields)
    ]
    for fits in zip(*runs):
        if np.mean([misordered(truth, ratings.rating) for truth, (_, ratings) in zip(fields, fits)]) <= wrong:
            return fits[0][0]
    raise AssertionError("a ladder never ends")


def coverage(seats: int, bots: int, games: int, repeats: int) -> float:
    """The share of the entries whose 95% interval holds their true rating."""
    held = []
    for seed in range(repeats):
        rng = np.random.default_rng(seed)
        truth = field(bots, 300, rng)
        ratings = next(ratings for total, ratings in simulate(truth, seats, False, rng) if total >= games)
        held += (abs(ratings.rating - truth) <= Z_95 * ratings.errors)[len(HOUSE) :].tolist()
    return float(np.mean(held))


def worst_error_after_a_lucky_start(seed: int, longest_block: int) -> float:
    """In Elo, after 4,000 games of four entries, the first of which is weak but wins its first four games."""
    rng = np.random.default_rng(seed)
    truth = np.concatenate([[0.0, -180.0, 60.0, -180.0], rng.uniform(-200, 100, 3)])
    fits = simulate(truth, 2, False, rng, lucky_start=4, longest_block=longest_block)
    ratings = next(ratings for total, ratings in fits if total >= 4000)
    return float(abs(ratings.rating - truth).max())


def main() -> None:
    print(
        "| Spread of the entries | Pairs in the right order | Random pairing "
        "| The ladder | Ratio |\n|--:|--:|--:|--:|--:|"
    )
    for spread, wrong in (200, 0.04), (300, 0.03), (400, 0.025), (600, 0.02):
        at_random, ladder = (games_to_reach(wrong, spread, each, repeats=10) for each in (True, False))
        print(
            f"| {spread} Elo | {1 - wrong:.1%} | {at_random:,} | {ladder:,} | {ladder / at_random:.2f} |",
            flush=True,
        )
    for seats in 2, 4:
        print(
            f"\nWith {seats} seats, the intervals hold {coverage(seats, 30, 6000, 100):.1%} "
            "of the true ratings."
        )
    for block in GAMES_A_TABLE, 200:
        errors = np.array([worst_error_after_a_lucky_start(seed, block) for seed in range(500)])
        print(
            f"\nAfter a lucky start, with blocks of up to {block} games, {(errors >= 100).sum()} of 500 "
            f"ladders have a bot 100 Elo off. The worst is {errors.max():.0f} Elo off."
        )


if __name__ == "__main__":
    main()
