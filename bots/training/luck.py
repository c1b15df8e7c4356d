"""Fits a game's value function, with which cardhall_bots.luck judges the cards.

It learns a round's lead from the whole table, in rounds between house bots that are careless now and then.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from learner import BATCH, Learner, rounded

from cardhall import apply, observe, start
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove, lead_over_others
from cardhall_bots import house
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.network import Array, run, softmax
from cardhall_bots.house.experts.stakes import SCORING
from cardhall_bots.luck.chances import Chance, chances, inputs

# For each game: the rounds to play, the share of seats that the slow expert takes, and the tables' sizes.
LESSONS = {
    "gin-rummy": (24_000, 0.12, [2]),
    "rummy": (20_000, 0.1, [2, 2, 2, 2, 3, 3, 4, 5, 6]),
    "rummy-500": (14_000, 0.06, [2, 2, 2, 3, 4]),
    "sipa": (50_000, 0.03, [2]),
    "syncd": (16_000, 0.05, [3, 3, 4, 5]),
}
HIDDEN = (64, 32)
EPOCHS = 10
TRACE = 0.6


def one_round(game: str, players: int, expert: float, rng: Random) -> tuple[Record, list[float]]:
    """With each seat's lead."""
    state = start(game, players=players, options={"max_rounds": 1}, seed=f"luck-{rng.getrandbits(64)}")
    levels = ["expert" if rng.random() < expert else "simple" for _ in range(players)]
    careless, moves = [rng.choice([0, 0, 0.03, 0.1]) for _ in levels], []
    while state.acting_seats:
        seat = state.acting_seats[0]
        level = "random" if rng.random() < careless[seat] else levels[seat]
        moves.append(SeatMove(seat, house.choose(level, observe(state, seat), rng.getrandbits(31))))
        state = apply(state, seat, moves[-1].move)
    assert state.last_round
    points = [seat.points for seat in state.last_round.seats]
    record = Record(
        format_version=RECORD_VERSION,
        game=game,
        players=players,
        seed=state.seed,
        options={"max_rounds": 1},
        deals=(),
        moves=tuple(moves),
        bots=(),
    )
    return record, [lead_over_others(points, seat) for seat in range(players)]


def examples(game: str) -> Iterator[tuple[Array, Array, Array]]:
    """Inputs, the lead that followed each, and how many rows on its seat's next one is, or 0 for the last."""
    rounds, expert, sizes = LESSONS[game]
    rng = Random(0)
    for _ in range(rounds // 200):
        players, leads, steps = rng.choice(sizes), [], []
        batch: list[Chance] = []
        for _ in range(200):
            record, lead = one_round(game, players, expert, rng)
            moments = [*chances(record, other_deals=0)]
            batch += moments
            leads += lead * len(moments)
            steps += [players] * players * (len(moments) - 1) + [0] * players
        seen, _ = inputs(game, batch)
        yield seen.reshape(len(leads), -1), np.array(leads), np.array(steps)


def targets(judge: network.Network, seen: Array, results: Array, steps: Array) -> Array:
    """Lambda returns: later forecasts hold less of the luck that was still to come than the result does."""
    forecasts = np.concatenate([softmax(run(judge, chunk)) for chunk in np.array_split(seen, 200)])
    returns, before = results.copy(), np.full(len(seen), -1)
    goes_on = np.flatnonzero(steps)
    before[goes_on + steps[goes_on]] = goes_on
    rows = np.flatnonzero(steps == 0)
    while len(later := rows[before[rows] >= 0]):
        rows = before[later]
        returns[rows] = (1 - TRACE) * forecasts[later] + TRACE * returns[later]
    return returns


def fit(game: str, seen: Array, leads: Array, steps: Array) -> network.Network:
    bins, spread = SCORING[game][:2]
    places = np.interp(leads, bins, np.arange(len(bins)))
    results = np.maximum(1 - np.abs(places[:, None] - np.arange(len(bins))), 0).astype(np.float32)
    scaled, rng = (bins / spread).astype(np.float32), np.random.default_rng(0)
    learner = Learner(seen[:: 1 + len(seen) // 50_000], (*HIDDEN, len(bins)), decay=0.1)
    for epoch in range(EPOCHS):
        wanted = targets(learner.network(), seen, results, steps) if epoch else results
        for batch in np.array_split(rng.permutation(len(seen)), len(seen) // BATCH):
            learner.fit_forecasts(seen[batch], wanted[batch], scaled, 0.003 * (1 - epoch / EPOCHS))
    return learner.network()


def train(game: str, folder: Path) -> None:
    seen, leads, steps = map(np.concatenate, zip(*examples(game)))
    print(f"{len(seen):,} positions, {time.process_time():.0f} s", flush=True)
    network.write(rounded(fit(game, seen, leads, steps)), folder / f"{game}.json")
