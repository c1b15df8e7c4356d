"""What a block and a game cost the runner, Dask's scheduler and its workers.

It plays one league of many tiny blocks and one of few long ones, and solves for the two costs.
They are processor times, less what each process uses while it waits, so a busy machine changes them little.
"""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from cardhall_tournament.cli.flags import LeagueFlags
from cardhall_tournament.cli.words import league_of
from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.pools.dask.pool import DaskPool
from cardhall_tournament.pools.pool import J
from cardhall_tournament.runner.league_run import LeagueRun
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.folder import writing
from tests.pools.dask.cluster import Cluster

IDLE_SECONDS = 10
Parts = dict[str, list[psutil.Process]]


class Nobody:
    def say(self, text: str) -> None:
        pass

    def update(self, played: int, planned: int, verdict: object) -> None:
        pass


class CountingPool(DaskPool):
    blocks = 0

    def submit(self, function: Callable[[J], object], job: J) -> None:
        self.blocks += 1
        super().submit(function, job)


def measure(parts: Parts, work: Callable[[], object]) -> tuple[np.ndarray, float]:
    """The processor time of each part during `work`, and the time that it took."""

    def used() -> np.ndarray:
        return np.array([sum(sum(each.cpu_times()[:2]) for each in part) for part in parts.values()])

    before, began = used(), time.monotonic()
    work()
    return used() - before, time.monotonic() - began


def play(
    cluster: Cluster, parts: Parts, folder: Path, bots: int, deals: int
) -> tuple[tuple[int, int], np.ndarray]:
    """Its blocks and games, and each part's processor time for them."""
    league = league_of("gin-rummy", ["house:simple"] * bots, deals, LeagueFlags(seed="benchmark"))
    with (
        writing(folder) as store,
        closing(CountingPool(cluster.address, None, None, Nobody().say, Stop())) as pool,
    ):
        idle, waited = measure(parts, lambda: [pool.collect(0.1) for _ in range(IDLE_SECONDS * 10)])
        run = LeagueRun(store, pool, Settings(folder), Nobody())
        run.prepare(league)
        busy, took = measure(parts, run.play)
    return (pool.blocks, bots * (bots - 1) * deals), busy - idle * took / waited


def main() -> None:
    with TemporaryDirectory() as scratch, Cluster(Path(scratch)) as cluster:
        parts = {
            "the runner": [psutil.Process()],
            "Dask's scheduler": [cluster.scheduler],
            "a Dask worker, beside the play": cluster.add_workers("first", "second"),
        }
        runs = [Path(scratch, "tiny"), Path(scratch, "long")]
        counts, seconds = zip(play(cluster, parts, runs[0], 25, 1), play(cluster, parts, runs[1], 2, 3000))
        game_bytes = (runs[1] / STORE_FILE).stat().st_size / counts[1][1]
    per_block, per_game = np.linalg.solve(counts, seconds).clip(0)
    print("| process | ms for a block | ms for a game |\n|---|--:|--:|")
    for name, block, game in zip(parts, per_block, per_game):
        print(f"| {name} | {block * 1000:.1f} | {game * 1000:.2f} |")
    print(f"\nA game takes {game_bytes:,.0f} bytes in the store.")


if __name__ == "__main__":
    main()
