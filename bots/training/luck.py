"""Fits a game's value function, with which cardhall_bots.luck judges the cards.

The usual habits come from rounds between the house bots. The network then learns a round's lead from the
function's own quick play-outs, between players whose habits are drawn around those.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from learner import BATCH, Learner, rounded

from cardhall import apply, observe, start
from cardhall.engine.state import SeatMove
from cardhall_bots import house
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.network import Array, run, softmax
from cardhall_bots.house.experts.stakes import SCORING
from cardhall_bots.luck import syncd
from cardhall_bots.luck.chances import MODELS, Round
from cardhall_bots.luck.forecasts import FOLDER, certain, inputs
from cardhall_bots.luck.habits import Choices, Habits, learn, one_by_one
from cardhall_bots.luck.rummies.features import features
from cardhall_bots.luck.rummies.tables import Tables
from cardhall_bots.luck.rummies.turns import Turns
from cardhall_bots.luck.tricks import size, suit_of

# For each game: the rounds that its network learns from, and the tables' sizes. SIPA needs no network.
LESSONS = {
    "gin-rummy": (240_000, [2]),
    "rummy": (36_000, [2, 2, 2, 2, 3, 3, 4, 5, 6]),
    "rummy-500": (40_000, [2, 2, 2, 3, 4]),
    "sipa": (0, [2]),
    "syncd": (150_000, [3, 3, 4, 5]),
}
HOUSE_ROUNDS = 80
AT_ONCE = 1000  # Rounds.
HIDDEN = (96, 48)
EPOCHS = 6
TRACE = 0.5
LONGEST = 45  # Draws, after which a round of Rummy counts as a stalemate.

# Inputs, the forecast that came true for each, and whether the one before is of the same seat and round.
Examples = tuple[Array, Array, Array]


def house_choices(game: str, level: str) -> Iterator[dict[str, Choices]]:
    rng = Random(0)
    for number in range(HOUSE_ROUNDS):
        state = start(game, players=LESSONS[game][1][0], options={"max_rounds": 1}, seed=f"habits-{number}")
        round = Round(state, [], [], [])
        while state.acting_seats:
            seat = state.acting_seats[0]
            round.moves.append(SeatMove(seat, house.choose(level, observe(state, seat), rng.getrandbits(31))))
            round.rows.append(MODELS[game].row(state))
            state = apply(state, seat, round.moves[-1].move)
        yield {kind: each._replace(seats=each.seats * 0) for kind, each in round.choices().items()}


def house_habits(game: str) -> dict[str, Array]:
    """For each kind of choice, a row of weights for both bots together, for `simple` and for the expert."""
    simple, expert = ([*house_choices(game, level)] for level in ("simple", "expert"))
    found = {}
    for kind, spreads in MODELS[game].SPREADS[game].items():
        fits = [np.zeros((1, len(spreads)))] * 3
        for _ in range(4):
            played = ([each[kind] for each in rounds] for rounds in (simple + expert, simple, expert))
            fits = [learn(made, spreads * 0, spreads, fit) for made, fit in zip(played, fits)]
        found[kind] = np.concatenate(fits)
    return found


def players_like(game: str, house: dict[str, Array], players: int, rng: np.random.Generator) -> Habits:
    """Each is decided enough to be a bot, and few are so far from the house as to play badly."""
    like, habits = rng.integers(3, size=(AT_ONCE, players)), {}
    for kind, spreads in MODELS[game].SPREADS[game].items():
        strays = rng.normal(size=(*like.shape, len(spreads))) * spreads * rng.random((*like.shape, 1))
        habits[kind] = 2 * house[kind][like] + strays * (1 if kind in ("show", "play") else 0.3)
    if "show" in habits:  # Nobody throws away ways to meld on purpose, and many keep them.
        habits["discard"][..., 2:4] = np.abs(habits["discard"][..., 2:4]) * 2
    if "bid" in habits:  # Nobody prefers the bids that are furthest off.
        habits["bid"][..., 0] = np.minimum(habits["bid"][..., 0], -2)
        habits["bid"][..., 1] += habits["bid"][..., 0] * rng.normal(size=like.shape)
    return habits


def rummy_rounds(game: str, rows: Array, habits: Habits, rng: np.random.Generator) -> Examples:
    def one(likings: Array, _: Array) -> Array:
        drawn: Array = np.eye(likings.shape[1])[(likings + rng.gumbel(size=likings.shape)).argmax(axis=1)]
        return drawn

    at, cards, turns = Tables.of(rows), np.zeros(len(rows), np.int64), Turns(game, habits, one)
    points, seen, owners = np.zeros(at.hands.shape), [], []
    for _ in range(LONGEST):
        at, ended = turns.after(at, cards)
        points[ended.origin[:, None], ended.seats()] = ended.melded
        at = at.pick(at.stock != 0)
        if not len(at.turn):
            break
        seen.append(np.concatenate(inputs(game, features(game, at, habits)).astype(np.float16)))
        owners.append((at.origin[:, None] * at.hands.shape[1] + at.seats()).ravel())
        left = size(at.stock)
        cards = one_by_one(at.stock, left.max())[np.arange(len(left)), rng.integers(left)]
    order = np.argsort(owner := np.concatenate(owners), kind="stable")
    goes_on = np.r_[False, np.diff(owner[order]) == 0]
    return np.concatenate(seen)[order], np.concatenate(certain(game, points))[owner[order]], goes_on


def syncd_rounds(game: str, rows: Array, habits: Habits, rng: np.random.Generator) -> Examples:
    """One moment of each round, which is then played out with many Centers."""
    players, trumps = habits["play"].shape[1], suit_of(rows[:, 2:3])
    hands, bids, _ = np.hsplit(rows[:, 3:], 3)

    def play_out(orders: int, lead: Array, tricks: Array) -> tuple[Array, Array, Array]:
        needs, ways = syncd.intentions(rows, habits, rng.gumbel(size=(1, orders, players, syncd.NOISES)))
        packs = rng.permuted(np.tile([*syncd.BIT.values()], (len(rows), orders, 1)), axis=2)
        held, leads = np.repeat(hands[:, None], orders, 1), syncd.in_order(packs, rows[:, 1:2], lead[:, None])
        syncd.play_out(held, needs, ways, trumps, leads, tricks)
        return held, needs, leads

    played = rng.integers(-2, size(hands[:, 0]))  # Below 0, the moment is the deal.
    held, needs, leads = (each[:, 0] for each in play_out(1, played * 0, played))
    rows[:, 1] ^= (leads * (np.arange(leads.shape[1]) < played[:, None])).sum(axis=1)
    lead = leads[np.arange(len(rows)), played] * (played >= 0)
    hands[:], bids[played >= 0] = held, needs[played >= 0] + 13
    rows[played >= 0, -players:] = 13
    results = certain(game, syncd.round_points(play_out(12, lead, size(hands[:, 0]))[1])).mean(axis=1)
    seen = np.concatenate(inputs(game, syncd.features(rows, lead, habits)))
    return seen, np.concatenate(results), np.zeros(len(seen), bool)


def examples(game: str, house: dict[str, Array]) -> Iterator[Examples]:
    (rounds, sizes), rng = LESSONS[game], np.random.default_rng(0)
    for first in range(0, rounds, AT_ONCE):
        players = sizes[first // AT_ONCE % len(sizes)]
        dealt = (start(game, players=players, seed=f"luck-{first + each}") for each in range(AT_ONCE))
        rows, habits = np.array([*map(MODELS[game].row, dealt)]), players_like(game, house, players, rng)
        yield (syncd_rounds if game == "syncd" else rummy_rounds)(game, rows, habits, rng)


def targets(judge: network.Network, seen: Array, results: Array, goes_on: Array) -> Array:
    """Lambda returns: later forecasts hold less of the luck that was still to come than the result does."""
    forecasts = np.concatenate([softmax(run(judge, chunk)) for chunk in np.array_split(seen, 400)])
    returns, later = results.copy(), np.flatnonzero(~np.r_[goes_on[1:], False])
    while len(later := later[goes_on[later]]):
        returns[later - 1] = (1 - TRACE) * forecasts[later] + TRACE * returns[later]
        later -= 1
    return returns


def fit(game: str, seen: Array, results: Array, goes_on: Array) -> network.Network:
    bins, spread = SCORING[game][:2]
    scaled, rng = (bins / spread).astype(np.float32), np.random.default_rng(0)
    learner = Learner(seen[:: 1 + len(seen) // 50_000].astype(np.float32), (*HIDDEN, len(bins)), decay=0.02)
    for epoch in range(EPOCHS):
        wanted = targets(learner.network(), seen, results, goes_on) if epoch else results
        for batch in np.array_split(rng.permutation(len(seen)), len(seen) // BATCH):
            learner.fit_forecasts(seen[batch], wanted[batch], scaled, 0.003 * (1 - epoch / EPOCHS))
    return learner.network()


def train(game: str, folder: Path) -> None:
    house = house_habits(game)
    usual = msgspec.json.decode((FOLDER / "habits.json").read_bytes())
    usual[game] = {kind: weights[0].round(2).tolist() for kind, weights in house.items()}
    (folder / "habits.json").write_bytes(msgspec.json.encode(usual) + b"\n")
    if LESSONS[game][0]:
        learned = fit(game, *map(np.concatenate, zip(*examples(game, house))))
        network.write(rounded(learned), folder / f"{game}.json")
