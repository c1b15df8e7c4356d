"""The moments of a game at which chance had a say, each with what else might have come."""

from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cardhall.engine.cards import Card
from cardhall.engine.dealing import deal_out, shuffle
from cardhall.engine.games import GAMES
from cardhall.engine.play import apply
from cardhall.engine.record import Record
from cardhall.engine.state import State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck import rummies, sipa, syncd

_SEEN_BY: dict[str, ModuleType] = {"sipa": sipa, "syncd": syncd}


class Chance(NamedTuple):
    state: State  # Of its round, for the scores.
    move: int  # How many moves had been made once it was known.
    card: Card | None  # None for a deal.
    # The first of these is what came. The others are a fair sample of what might have, or all of it.
    rows: list[list[int]]
    cards: tuple[Card, ...]


def chances(record: Record, other_deals: int) -> Iterator[Chance]:
    """With no `other_deals`, nothing is given but what came."""
    module, state = _SEEN_BY.get(record.game, rummies), record.first_state()
    has_dealt = True
    for number, (seat, move) in enumerate(((each.seat, each.move) for each in record.moves), 1):
        if has_dealt:
            dealt = [state, *(_dealt_again(state, other) for other in range(other_deals))]
            yield Chance(state, number - 1, None, [*map(module.row, dealt)], ())
        before, state = state, apply(state, seat, move)
        if turned_up := module.chance(before, move, state):
            row, cards = turned_up
            yield Chance(before, number, cards[0], [row], (cards[0], *(cards if other_deals else ())))
        has_dealt = state.round != before.round


def _dealt_again(state: State, number: int) -> State:
    rules, players = GAMES[state.game], len(state.scores)
    pack = shuffle(rules.pack(state.options), state.seed, state.round, f"luck-{number}")
    hands, rest = deal_out(pack, players, rules.seating(state.options)[players], None)
    return replace(state, table=rules.begin(hands, rest, state))


def inputs(game: str, batch: list[Chance]) -> tuple[Array, Array]:
    """The network's inputs as [row, seat, input], and how many rows each chance has."""
    module = _SEEN_BY.get(game, rummies)
    sizes = np.array([len(each.cards or each.rows) for each in batch])
    repeats = [len(each.cards) or 1 for each in batch for _ in each.rows]
    rows = np.repeat(np.array([row for each in batch for row in each.rows], np.int64), repeats, axis=0)
    cards = [bit for each in batch for bit in [*map(module.BIT.get, each.cards)] or [0] * len(each.rows)]
    own = module.features(game, rows, np.array(cards, np.int64))
    others = np.stack([np.roll(own, -step, axis=1) for step in range(1, own.shape[1])])
    extremes = [others.min(axis=0), others.max(axis=0)] if max(GAMES[game].hand_sizes) > 2 else []
    return np.concatenate([own, others.mean(axis=0), *extremes], axis=2), sizes
