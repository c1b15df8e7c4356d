"""Fits the networks of a house expert from nothing, and writes them where that expert reads them.

    OPENBLAS_NUM_THREADS=1 python bots/training/train.py rummy

Each generation plays whole games against a pool of opponents, and then moves the network's forecasts
towards what followed them, by Q(lambda).
"""

import argparse
import gc
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import luck
import numpy as np
from gin_reader import GinPlanner
from learner import BATCH, Learner, rounded
from recipes import RECIPES, Recipe
from self_play import CUT, Experience, Planner, SelfPlay

from cardhall import Observation
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.gin_rummy.reading import READER
from cardhall_bots.house.experts.network import Array, Network, run, softmax
from cardhall_bots.house.experts.plans import Plan
from cardhall_bots.house.experts.rummy import turns
from cardhall_bots.house.experts.stakes import SCORING
from cardhall_bots.house.experts.syncd import plans as syncd
from cardhall_bots.luck import forecasts

REMEMBERED = 60  # Generations, at most.
REPLAYED = 12  # Generations that are drawn from those, to learn from after each new one.
RATE = 0.003


def moved(chances: Array, by: Array, leads: Array) -> Array:
    """The forecasts, with `by` points added to each."""
    rows, found = np.flatnonzero(by), chances.copy()
    places = np.interp(leads + by[rows, None], leads, np.arange(len(leads)))
    below = np.minimum(places.astype(int), len(leads) - 2)
    above = chances[rows] * (places - below)
    cells = (below + len(leads) * np.arange(len(rows))[:, None]).ravel()
    size = len(rows) * len(leads)
    sums = np.bincount(cells, (chances[rows] - above).ravel(), size) + np.bincount(
        cells + 1, above.ravel(), size
    )
    found[rows] = sums.reshape(-1, len(leads))
    return found


def targets(judge: Network, seen: Experience, leads: Array, trace: float) -> Array:
    """What each row's forecast should have been: its lambda return."""
    chunks = np.array_split(seen.features, 1 + len(seen.features) // BATCH)
    forecasts = np.concatenate([softmax(run(judge, chunk)) for chunk in chunks])
    returns, ended = forecasts.copy(), np.isfinite(seen.ending)
    level = np.tile(leads == 0, (ended.sum(), 1)).astype(np.float32)
    returns[ended] = moved(level, (seen.ending - seen.banked)[ended], leads)
    goes_on = np.isnan(seen.ending)
    rows = np.flatnonzero(~goes_on)
    while len(rows := rows[goes_on[rows - 1]] - 1):
        following = (1 - trace) * forecasts[rows + 1] + trace * returns[rows + 1]
        returns[rows] = moved(following, seen.banked[rows + 1] - seen.banked[rows], leads)
    return returns


def fit(learner: Learner, game: str, seen: Experience, trace: float, rate: float) -> None:
    leads, spread = SCORING[game][:2]
    wanted = targets(learner.network(), seen, leads, trace)
    scaled = (leads / spread).astype(np.float32)
    rows = np.random.default_rng(learner.steps).permutation(np.flatnonzero(seen.ending != CUT))
    for batch in np.array_split(rows, 1 + len(rows) // BATCH):
        learner.fit_forecasts(seen.features[batch], wanted[batch], scaled, rate)


def one_by_one(plans: Callable[[Observation], list[Plan]]) -> Planner:
    return lambda states, observations: [plans(observation) for observation in observations]


def train(game: str, recipe: Recipe, folder: Path) -> None:
    rng = np.random.default_rng(0)
    gin = GinPlanner()
    planners: dict[str, Planner] = {"gin-rummy": gin, "syncd": one_by_one(syncd.plans)}
    planner = planners.get(game) or one_by_one(turns.plans)
    games = SelfPlay(game, recipe, planner)
    if planner is gin:  # The features mislead until the reader has had some lessons.
        games.play(None, None, 1)
    memory = deque([games.play(None, None, 1)], REMEMBERED)
    learner = Learner(memory[0].features, (*recipe.hidden, len(SCORING[game].leads)), recipe.decay)
    selves: list[Network] = []
    for generation in range(1, recipe.generations + 1):
        # Early play teaches little about later play, so the memory starts short.
        recent = list(memory)[-(2 * generation // 3 + 1) :]
        rate = RATE * min(1, 1.6 - 1.5 * generation / recipe.generations)
        # Until the forecasts are good, the results themselves count for more.
        trace = recipe.trace + (0.9 - recipe.trace) * 0.9**generation
        for index in [-1, *rng.integers(len(recent), size=min(2 + generation, REPLAYED) - 1)]:
            fit(learner, game, recent[index], trace, rate)
        selves.append(learner.network())
        network.write(rounded(selves[-1]), folder / f"{game}.json")
        if gin.reader:
            network.write(rounded(gin.reader.network()), folder / f"{READER}.json")
        if generation < recipe.generations:
            earlier = selves[rng.integers(generation // 4, generation)]
            memory.append(games.play(selves[-1], earlier, recipe.noise * (1 + 8 / generation)))
            lead = np.mean(games.leads_over_simple or [0])
            print(
                f"{generation}: {lead:+.2f} a round against simple, {time.process_time():.0f} s", flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=luck.LESSONS)
    parser.add_argument(
        "--luck", action="store_true", help="fit the game's value function, and not its expert"
    )
    parser.add_argument("--out", type=Path, help="write into this folder instead")
    arguments = parser.parse_args()
    gc.set_threshold(200_000)  # The games make many small objects, and hardly any cycles.
    if arguments.luck:
        luck.train(arguments.game, arguments.out or forecasts.FOLDER)
    elif arguments.game in RECIPES:
        train(arguments.game, RECIPES[arguments.game], arguments.out or network.FOLDER)
    else:
        parser.error("that game's expert has no network")
