"""`cardhall tune` against a grid, in finding a planted optimum of two parameters.

The bot plays SIPA, and blunders more the further it is from the optimum, in eleven rings.
Each ring plays the same deals once, by rounds. Many searches and grids then draw their deals from those.
"""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.statistics.changed_bot import ring
from benchmarks.statistics.paired_rounds import CARDHALL, CHANGED_BOT, HERE, REPEATABLE, play_every_deal
from cardhall_tournament.ratings.results import Floats
from cardhall_tournament.runner.gate import GateTest
from cardhall_tournament.store.folder import reading
from cardhall_tournament.tuning.parameters import Values, read_parameters
from cardhall_tournament.tuning.search import Search
from cardhall_tournament.tuning.tuner import SHARE_FOR_SEARCH
from tests.support import ENV

PARAMETERS = ["KNOCK=0..10", "RISK=0.0..1.0"]
GRID = [{"KNOCK": knock, "RISK": risk / 10} for knock in range(11) for risk in range(11)]
DEALS, TRIES, NEAR = 1000, 100, 2  # The optimum is found if the answer lies within this ring.

Method = Callable[[Floats, int, np.random.Generator], Values]


def ring_of(values: Values) -> int:
    return ring(int(values["KNOCK"]), values["RISK"])


def scores_of_ring(number: int) -> list[float]:
    flags = "--by-rounds", "--env=CHANGE=planted", "--env=KNOCK=7", f"--env=RISK={0.3 + number / 20}"
    with tempfile.TemporaryDirectory() as scratch:
        play_every_deal(Path(scratch), "sipa", DEALS, *flags)
        with reading(Path(scratch)) as store:
            league, (table,) = store.league, store.tables.current()
            assert league
            gate = GateTest(store, league)
            return [gate.score_by_rounds(table, deal) for deal in range(1, DEALS + 1)]


def by_search(scores: Floats, games: int, rng: np.random.Generator) -> Values:
    deals = int(games / 2 * SHARE_FOR_SEARCH)
    search = Search.within(deals, read_parameters(PARAMETERS), seed=str(rng.random()))
    drawn = scores[:, rng.integers(DEALS, size=deals)]
    for _ in search.go_on(deals, lambda values, length: (drawn[ring_of(values), :length].mean(), 0)):
        pass
    return search.best.values


def by_grid(scores: Floats, games: int, rng: np.random.Generator) -> Values:
    """It too shares its deals and plays by rounds. One of its points is the optimum itself."""
    means = scores[:, rng.integers(DEALS, size=games // 2 // len(GRID))].mean(axis=1)
    return max(
        (GRID[index] for index in rng.permutation(len(GRID))), key=lambda values: means[ring_of(values)]
    )


def success(method: Method, scores: Floats, games: int, tries: int) -> float:
    rng = np.random.default_rng(0)
    return sum(ring_of(method(scores, games, rng)) <= NEAR for _ in range(tries)) / tries


def main() -> None:
    scores = np.array([scores_of_ring(number) for number in range(11)])
    print("| Games | `tune` finds it | The grid finds it |\n|--:|--:|--:|")
    for games in 2500, 5000, 10_000, 15_000, 20_000, 40_000:
        search, grid = success(by_search, scores, games, TRIES), success(by_grid, scores, games, 10 * TRIES)
        print(f"| {games:,} | {search:.0%} | {grid:.0%} |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        words = ["tune", "sipa", CHANGED_BOT, "house:simple", "--env=CHANGE=planted", "--max-games=5000"]
        words += [f"--param={each}" for each in PARAMETERS]
        words = [*CARDHALL, *words, *REPEATABLE, f"--out={scratch}"]
        subprocess.run(words, cwd=HERE, env=ENV, check=True, capture_output=True)
        best = json.loads(Path(scratch, "best.json").read_text())["params"]
    print(f"\nThe command itself, with 5,000 games, chose {best}, which is in ring {ring_of(best)}.")


if __name__ == "__main__":
    main()
