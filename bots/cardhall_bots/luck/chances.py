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
from cardhall.engine.state import SeatMove, State
from cardhall_bots.house.experts.network import Array
from cardhall_bots.luck import rummies, sipa, syncd
from cardhall_bots.luck.habits import Choices

# Each has `BIT`, `SPREADS`, `row`, `chance`, `choices` and `forecast`.
MODELS: dict[str, ModuleType] = {"sipa": sipa, "syncd": syncd} | dict.fromkeys(rummies.SPREADS, rummies)


class Chance(NamedTuple):
    move: int  # How many moves had been made once it was known.
    card: Card | None  # None for a deal.
    # The first of these is what came. The others are a fair sample of what might have, or all of it.
    rows: list[list[int]]
    cards: tuple[Card, ...]


class Round(NamedTuple):
    dealt: State
    chances: list[Chance]
    moves: list[SeatMove]
    rows: list[list[int]]  # The table before each move.

    def choices(self) -> dict[str, Choices]:
        seats, moves = np.array([each.seat for each in self.moves]), [each.move for each in self.moves]
        game = self.dealt.game
        made: dict[str, Choices] = MODELS[game].choices(game, np.array(self.rows), seats, moves)
        return made


def rounds(record: Record, other_deals: int) -> Iterator[Round]:
    model, state, round = MODELS[record.game], record.first_state(), None
    for number, each in enumerate(record.moves):
        if not round or round.dealt.round != state.round:
            if round:
                yield round
            dealt = [state, *(_dealt_again(state, other) for other in range(other_deals))]
            round = Round(state, [Chance(number, None, [*map(model.row, dealt)], ())], [], [])
        move = GAMES[record.game].read(each.move).text  # A record may spell it in any way that people type.
        round.moves.append(SeatMove(each.seat, move))
        round.rows.append(model.row(state))
        before, state = state, apply(state, each.seat, move)
        if turned_up := model.chance(before, move, state):
            row, cards = turned_up
            round.chances.append(Chance(number + 1, cards[0], [row], (cards[0], *cards)))
    if round:
        yield round


def _dealt_again(state: State, number: int) -> State:
    rules, players = GAMES[state.game], len(state.scores)
    pack = shuffle(rules.pack(state.options), state.seed, state.round, f"luck-{number}")
    hands, rest = deal_out(pack, players, rules.seating(state.options)[players], None)
    return replace(state, table=rules.begin(hands, rest, state))


def side_by_side(game: str, batch: list[Chance]) -> tuple[Array, Array]:
    """A row for each thing that came or might have, and its card, which is 0 for a deal."""
    repeats = [len(each.cards) or 1 for each in batch for _ in each.rows]
    rows = np.repeat(np.array([row for each in batch for row in each.rows], np.int64), repeats, axis=0)
    bits = MODELS[game].BIT
    cards = [bit for each in batch for bit in [*map(bits.get, each.cards)] or [0] * len(each.rows)]
    return rows, np.array(cards, np.int64)
