"""Each seat's luck: how far the cards that came moved its prospects, against those that might have come."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardhall.engine.cards import Card
from cardhall.engine.record import Record
from cardhall.engine.state import State
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.network import Array, run, softmax
from cardhall_bots.house.experts.stakes import SCORING, Stakes, share_beaten
from cardhall_bots.luck import REVISIONS
from cardhall_bots.luck.chances import chances, inputs

FOLDER = Path(__file__).with_name("networks")
_OTHER_DEALS = 40  # Their own luck adds a fortieth of a deal's variance.
_BATCH = 48  # Chances, so that a game of any length needs little memory.


class Stroke(NamedTuple):
    """One deal, or one card that was turned up."""

    round: int
    move: int  # How many moves had been made once it was known.
    card: Card | None  # None for a deal.
    luck: tuple[
        float, ...
    ]  # By seat, in the share of its rivals that it may expect to beat. They add up to 0.


def can_judge(record: Record) -> bool:
    """A prepared deal is nobody's luck, and a forfeit stands as it is."""
    return record.game in REVISIONS and not record.deals and not (record.result and record.result.faults)


def luck_of(record: Record) -> tuple[float, ...]:
    """By seat."""
    return tuple(sum((np.array(each.luck) for each in strokes(record)), np.zeros(record.players)).tolist())


def strokes(record: Record) -> Iterator[Stroke]:
    moments, worths = chances(record, _OTHER_DEALS), {}
    while batch := [*islice(moments, _BATCH)]:
        seen, sizes = inputs(record.game, batch)
        forecasts = softmax(run(_network(record.game), seen.reshape(-1, seen.shape[2])))
        for each, rows in zip(batch, np.split(forecasts.reshape(*seen.shape[:2], -1), sizes.cumsum())):
            if each.state.round not in worths:
                worths[each.state.round] = _worths(each.state)
            gains = ((rows[0] - rows[1:].mean(axis=0)) * worths[each.state.round]).sum(axis=1)
            yield Stroke(each.state.round, each.move, each.card, tuple((gains - gains.mean()).tolist()))


def _worths(state: State) -> Array:
    """As [seat, lead]: the share of its rivals that a seat may expect to beat after such a round."""
    needs = tuple(state.options["target"] - score for score in state.scores)
    rounds_left, leads = state.options["max_rounds"] - state.round, SCORING[state.game].leads
    stakes = (Stakes(state.game, needs[seat:] + needs[:seat], rounds_left, 1) for seat in range(len(needs)))
    return np.array([share_beaten(each, leads) for each in stakes])


@cache
def _network(game: str) -> network.Network:
    layers = network.read(FOLDER / f"{game}.json")
    return [network.Layer(*(part.astype(np.float32) for part in layer)) for layer in layers]
