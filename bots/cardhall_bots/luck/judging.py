"""Each seat's luck: how far the cards that came moved its prospects, against those that might have come."""

from collections import deque
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from cardhall.engine.record import Luck, Record, RoundLuck, Stroke
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.house.experts.stakes import SCORING, Stakes, share_beaten
from cardhall_bots.luck import REVISIONS
from cardhall_bots.luck.chances import MODELS, Round, rounds, side_by_side
from cardhall_bots.luck.forecasts import usual_habits
from cardhall_bots.luck.habits import Choices, learn

_OTHER_DEALS = 40  # Their own luck adds a fortieth of a deal's variance.
_TRUST = 0.93  # A forecast takes the habits for known, and so is a little too sure.
_SPREADS_OF_LEADS = {"rummy-500": 70}  # Its experts dig deeper, and so swing more, than most bots.
# These two keep the time and the memory of a round the same in a game of any length.
_ROUNDS_REMEMBERED = 12
_BATCH = 48  # Chances.
_STROKES_SHOWN = 5


def can_judge(record: Record) -> bool:
    """A prepared deal is nobody's luck, and a forfeit stands as it is."""
    return record.game in REVISIONS and not record.deals and not (record.result and record.result.faults)


def luck_of(record: Record) -> tuple[float, ...]:
    """By seat."""
    return tuple(sum((np.array(each.luck) for each in strokes(record)), np.zeros(record.players)).tolist())


def in_detail(record: Record) -> Luck:
    """For people to read, and so rounded."""

    def total(some: Iterable[Stroke]) -> tuple[float, ...]:
        return tuple(np.sum([each.luck for each in some], axis=0).round(3).tolist())

    found = [*strokes(record)] if can_judge(record) else []
    most = nlargest(_STROKES_SHOWN, found, lambda each: max(map(abs, each.luck)))
    return Luck(
        tuple(RoundLuck(number, total(own)) for number, own in groupby(found, lambda each: each.round)),
        tuple(replace(each, luck=total([each])) for each in most),
    )


def strokes(record: Record) -> Iterator[Stroke]:
    """A round is judged with the habits that the rounds before it showed. Its own would bias its luck."""
    usual, spreads = usual_habits(record.game), MODELS[record.game].SPREADS[record.game]
    habits = {kind: np.tile(weights, (record.players, 1)) for kind, weights in usual.items()}
    earlier: deque[dict[str, Choices]] = deque(maxlen=_ROUNDS_REMEMBERED)
    for round in rounds(record, _OTHER_DEALS):
        for kind in habits if earlier else ():
            habits[kind] = learn([each[kind] for each in earlier], usual[kind], spreads[kind], habits[kind])
        yield from _judge(round, habits)
        earlier.append(round.choices())


def _judge(round: Round, habits: dict[str, Array]) -> Iterator[Stroke]:
    game, worths = round.dealt.game, _worths(round.dealt)
    for first in range(0, len(round.chances), _BATCH):
        batch = round.chances[first : first + _BATCH]
        rows, cards = side_by_side(game, batch)
        each_row = {kind: np.broadcast_to(each, (len(rows), *each.shape)) for kind, each in habits.items()}
        values = (MODELS[game].forecast(game, rows, cards, each_row) * worths).sum(axis=2)
        ends = np.cumsum([len(each.cards or each.rows) for each in batch])
        for each, own in zip(batch, np.split(values, ends)):
            gains = _TRUST * (own[0] - own[1:].mean(axis=0))
            yield Stroke(round.dealt.round, each.move, tuple((gains - gains.mean()).tolist()), each.card)


def _worths(state: State) -> Array:
    """As [seat, lead]: the share of its rivals that a seat may expect to beat after such a round."""
    needs = tuple(state.options["target"] - score for score in state.scores)
    rounds_left, leads = state.options["max_rounds"] - state.round, SCORING[state.game].leads
    stakes = (Stakes(state.game, needs[seat:] + needs[:seat], rounds_left, 1) for seat in range(len(needs)))
    return np.array([share_beaten(each, leads, _SPREADS_OF_LEADS.get(state.game)) for each in stakes])
