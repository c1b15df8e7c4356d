"""One table's actions and arrays. The environment and a trained policy's bot both go through this."""

from collections.abc import Mapping
from functools import lru_cache
from operator import index
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardhall.engine.errors import UnknownGame, UnreadableMove, quote
from cardhall.engine.games import GAMES, View, find_game
from cardhall.engine.options import FrozenOptions, resolve
from cardhall.engine.play import table_size
from cardhall_bots.learning.actions import list_actions
from cardhall_bots.learning.arrays import ARRAYS

_INT8 = np.dtype(np.int8)


class Encoding:
    def __init__(self, game: str, players: int, options: FrozenOptions) -> None:
        self.game, self.players, self.options = game, players, options
        self.actions = list_actions(GAMES[game], players, options)
        self.numbers = {move: number for number, move in enumerate(self.actions)}
        self.arrays = ARRAYS[game](GAMES[game], players, options)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of an environment shares this, and another process makes its own."""
        return encoding_for, (self.game, self.players, self.options)

    def mask(self, legal: tuple[str, ...]) -> NDArray[np.int8]:
        numbers = self.numbers
        mask = bytearray(len(numbers))
        for move in legal:
            mask[numbers[move]] = 1
        return np.ndarray(len(mask), _INT8, mask)

    def move(self, action: SupportsIndex) -> str:
        try:
            if (number := index(action)) >= 0:
                return self.actions[number]
        except (TypeError, IndexError):
            pass
        last = len(self.actions) - 1
        raise UnreadableMove(f"an action is a whole number from 0 to {last}, not {quote(action)}")

    def array_of_view(self, view: View) -> NDArray[np.float32]:
        """The game may have other options, as long as the actions and the array mean the same under them."""
        players = len(view.scores)
        if (view.game, players) != (self.game, self.players):
            raise ValueError(
                f"the policy is for {self.game} with {self.players}, not {view.game} with {players}"
            )
        played = _encoding(view.game, players, FrozenOptions(view.options))
        if played.actions != self.actions:
            differ = ", ".join(sorted({name for name, _ in self.options.items() ^ view.options.items()}))
            raise ValueError(f"this game has other actions than the policy's; these options differ: {differ}")
        # Every round that fits the view gives the same array.
        rules = GAMES[view.game]
        round = rules.sample(view, getattr(view, rules.field), Random(0))
        assert view.seat is not None
        return played.arrays.array(view, round, view.seat)


_encoding = lru_cache(maxsize=32)(Encoding)


def encoding_for(game: str, players: int | None, options: Mapping[str, object] | None) -> Encoding:
    rules = find_game(game)
    if rules.is_plugin:
        raise UnknownGame(
            f"{rules.id} is a plug-in, and has no fixed list of actions; choose from {', '.join(ARRAYS)}"
        )
    resolved = resolve(rules.id, rules.options, options or {})
    return _encoding(rules.id, table_size(rules, players, resolved), resolved)
