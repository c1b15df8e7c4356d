"""How long rating takes, and how much memory it adds to that of the games themselves."""

import time
import tracemalloc

import numpy as np

from benchmarks.speed.measure import PLAIN_HEADER, row
from benchmarks.statistics.simulations import SEAT_LUCK, play, round_robin
from cardhall_tournament.ratings.intervals import rate


def measure(bots: int, game_count: int) -> None:
    rng = np.random.default_rng(0)
    tables = rng.permutation(round_robin(bots, SEAT_LUCK.seats))
    deals = -(-game_count // tables.size)
    tables = tables[: game_count // (deals * SEAT_LUCK.seats)]
    games = play(SEAT_LUCK, rng.normal(0, 150, bots), tables, deals, rng)
    started = time.perf_counter()
    rate(games)
    seconds = time.perf_counter() - started
    # Tracing slows the work down, so it has a run of its own.
    tracemalloc.start()
    rate(games)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(f"Rating {len(games.deal):,} games of {bots} bots", f"{seconds:.1f} s, {peak / 1e6:.0f} MB")


def main() -> None:
    print(PLAIN_HEADER)
    measure(50, 1_002_050)
    measure(500, 249_500)


if __name__ == "__main__":
    main()
