"""Check the statistics against simulated leagues whose truth is known.

In a game each bot performs at its strength plus Gumbel noise, and the places follow the performances.
At a table of any size, one bot then finishes ahead of another with exactly the Bradley-Terry chance.
Sharing the noise between a deal's seatings leaves that chance alone, and only makes the games dependent.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np

from benchmarks.statistics import toy_game
from cardhall_tournament.ratings.bradley_terry import ELO, fit
from cardhall_tournament.ratings.intervals import Ratings, rate
from cardhall_tournament.ratings.results import Floats, Games, Ints
from cardhall_tournament.ratings.sequential import SequentialTest, expected_score

Scores = Callable[[float, np.random.Generator], Iterator[float]]  # deals' scores at a given lead


@dataclass(frozen=True)
class World:
    """How deals behave. Each share is the chance that a deal is of that kind."""

    name: str
    seats: int = 2
    seat_luck: float = 0  # the cards bring a seat the same luck in every seating
    bot_luck: float = 0  # the cards suit a bot equally well in every seating
    ties: float = 0  # every seating is a tie


INDEPENDENT = World("independent games")
SEAT_LUCK = World("luck stays with the seat", seat_luck=0.7)
BOT_LUCK = World("luck stays with the bot", bot_luck=0.9)
TIES = World("80% ties", ties=0.8)
FOUR = World("tables of four", seats=4, seat_luck=0.5)
# The hardest case for the gate: 20 Elo is nearly the most that so few deals can be worth.
RARE = World("94% ties, the rest swept", bot_luck=1, ties=0.94)
WORLDS = [INDEPENDENT, SEAT_LUCK, BOT_LUCK, TIES, FOUR]


def play(world: World, elo: Floats, tables: Ints, deals: int, rng: np.random.Generator) -> Games:
    """Duplicate games: each row of `tables` plays every deal in every rotation of its seats."""
    seats = world.seats
    count = len(tables) * deals
    rotations = (np.arange(seats)[:, None] + np.arange(seats)) % seats
    bots = np.repeat(tables, deals, axis=0)[:, rotations]
    kind, luck = rng.random((count, 1, 1)), rng.gumbel(size=(count, seats))
    noise = np.select(
        [kind < world.seat_luck, kind < world.seat_luck + world.bot_luck],
        [luck[:, None, :], luck[:, rotations]],
        rng.gumbel(size=bots.shape),
    )
    performance = np.where(rng.random((count, 1, 1)) < world.ties, 0, elo[bots] / ELO + noise)
    places = 1 + (performance[..., None, :] > performance[..., None]).sum(axis=-1)
    table, deal = np.divmod(np.arange(count).repeat(seats), deals)
    return Games(len(elo), bots.reshape(-1, seats), places.reshape(-1, seats), table, deal + 1)


def round_robin(bots: int, seats: int) -> Ints:
    return np.array(list(combinations(range(bots), seats)))


def true_ratings(world: World, elo: Floats) -> Floats:
    """What an endless round robin would give: `elo` about its mean, unless ties draw the bots together."""
    chance = 1 / (1 + 10 ** ((elo - elo[:, None]) / 400))
    points = 1e7 * (world.ties / 2 + (1 - world.ties) * chance)
    return fit(points, points + points.T)


def coverage(
    world: World, bots: int, deals: int, leagues: int, method: Callable[[Games], Ratings] = rate
) -> float:
    """The share of intervals that hold the true rating, over round robins of new bots each time."""
    rng = np.random.default_rng(1)
    held = []
    for _ in range(leagues):
        elo = rng.normal(0, 150, bots)
        ratings = method(play(world, elo, round_robin(bots, world.seats), deals, rng))
        truth = true_ratings(world, elo)
        held.append((ratings.low <= truth) & (truth <= ratings.high))
    return float(np.mean(held))


def by_game(games: Games) -> Ratings:
    """The wrong way, for comparison: as though every game had cards of its own."""
    own_deal = np.arange(len(games.deal)) + 1
    return rate(Games(games.bot_count, games.bots, games.places, games.table, own_deal))


def deal_scores(world: World, lead: float, rng: np.random.Generator) -> Iterator[float]:
    """Endless scores of one candidate among baselines, whose mean is the score that `lead` stands for."""
    untied = 0.5 + (expected_score(lead) - 0.5) / (1 - world.ties)
    elo = np.array([ELO * math.log(untied / (1 - untied)), 0])
    table = np.array([[0] + [1] * (world.seats - 1)])
    while True:
        games = play(world, elo, table, 5000, rng)
        own = games.places[games.bots == 0][:, None]
        others = games.places[games.bots == 1].reshape(len(own), -1)
        yield from ((np.sign(others - own) + 1) / 2).reshape(5000, -1).mean(axis=1).tolist()


def lopsided_scores(lead: float, rng: np.random.Generator) -> Iterator[float]:
    """Endless scores of a candidate that loses most deals narrowly and sweeps the rest."""
    usual = 11 / 24  # half a point short, at a table of four
    sweeps = (expected_score(lead) - usual) / (1 - usual)
    while True:
        yield from np.where(rng.random(5000) < sweeps, 1, usual).tolist()


def gate_errors(scores: Scores, gates: int, elo0: float = 0, elo1: float = 20) -> tuple[float, float, float]:
    """The share of wrong yeses at a lead of `elo0`, that of wrong noes at `elo1`, and the mean deals."""
    wrong, deals = {False: 0, True: 0}, 0
    for truth, lead in [(False, elo0), (True, elo1)]:
        stream = scores(lead, np.random.default_rng(2))
        for _ in range(gates):
            test = SequentialTest(elo0, elo1)
            while test.verdict is None:
                test.add(next(stream))
            wrong[truth] += test.verdict != truth
            deals += test.deals
    return wrong[False] / gates, wrong[True] / gates, deals / (2 * gates)


def stopped_gain(scores: Scores, lead: float, gates: int) -> tuple[float, float]:
    """The mean gain that gates state when they stop, and the share of their intervals that hold `lead`."""
    stream, gains = scores(lead, np.random.default_rng(3)), []
    for _ in range(gates):
        test = SequentialTest()
        while test.verdict is None:
            test.add(next(stream))
        gains.append(test.gain)
    return fmean(each.elo for each in gains), fmean(each.low <= lead <= each.high for each in gains)


GATES: dict[str, Scores] = {world.name: partial(deal_scores, world) for world in [*WORLDS, RARE]}
GATES["narrow losses, rare sweeps"] = lopsided_scores


def main() -> None:
    print("| Deals | Bots | Deals a table | Coverage | Coverage if by game |\n|---|--:|--:|--:|--:|")
    for world in WORLDS:
        for bots, deals, leagues in [(world.seats, 100, 3000 // world.seats), (8, 20, 200)]:
            right = coverage(world, bots, deals, leagues)
            wrong = coverage(world, bots, deals, leagues // 5, by_game)
            print(f"| {world.name} | {bots} | {deals} | {right:.1%} | {wrong:.0%} |", flush=True)
    print("\n| Deals | Elo | Wrong yes | Wrong no | Mean deals |\n|---|---|--:|--:|--:|")
    others = [(SEAT_LUCK.name, -20, 0), (RARE.name, -20, 0), (INDEPENDENT.name, 0, 100)]
    for name, elo0, elo1 in [(name, 0, 20) for name in GATES] + others:
        yes, no, mean = gate_errors(GATES[name], 4000, elo0, elo1)
        print(f"| {name} | {elo0} against {elo1} | {yes:.1%} | {no:.1%} | {mean:.0f} |", flush=True)
    print("\n| True lead | Mean stated gain | Intervals that hold the truth |\n|--:|--:|--:|")
    for lead in -20, 0, 10, 20, 40:
        gain, held = stopped_gain(GATES[SEAT_LUCK.name], lead, 2000)
        print(f"| {lead} | {gain:.0f} | {held:.0%} |", flush=True)
    toy_game.main()


if __name__ == "__main__":
    main()
