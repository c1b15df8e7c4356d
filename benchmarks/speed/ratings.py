"""How long rating takes, and how much memory it adds to that of the games themselves."""

import time
import tracemalloc

import numpy as np

from benchmarks.statistics.simulations import FOUR, SEAT_LUCK, World, play, round_robin
from cardhall_tournament.ratings.intervals import rate


def measure(world: World, bots: int, game_count: int) -> str:
    rng = np.random.default_rng(0)
    tables = rng.permutation(round_robin(bots, world.seats))
    deals = -(-game_count // tables.size)
    tables = tables[: game_count // (deals * world.seats)]
    games = play(world, rng.normal(0, 150, bots), tables, deals, rng)
    started = time.perf_counter()
    rate(games)
    seconds = time.perf_counter() - started
    # Tracing slows the work down, so it has a run of its own.
    tracemalloc.start()
    rate(games)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"| {len(games.deal):,} | {bots} | {world.seats} | {seconds:.2f} s | {peak / 1e6:.0f} MB |"


def main() -> None:
    print("| Games rated | Bots | Seats | Time | Added memory |\n|--:|--:|--:|--:|--:|")
    for case in [
        (SEAT_LUCK, 4, 1200),
        (SEAT_LUCK, 2, 100_000),
        (SEAT_LUCK, 50, 1_002_050),
        (FOUR, 50, 1_000_000),
        (SEAT_LUCK, 500, 249_500),
        (SEAT_LUCK, 500, 1000),  # Few pairs have met, as early in a Swiss.
    ]:
        print(measure(*case), flush=True)


if __name__ == "__main__":
    main()
