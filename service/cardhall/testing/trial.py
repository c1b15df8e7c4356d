"""Plays one game under the laws."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import cardhall
from cardhall.engine.games import GAMES, installed
from cardhall.engine.state import State
from cardhall.testing.hidden import hidden_cards
from cardhall.testing.laws import Law, Position, secrets_are_kept
from cardhall.testing.secrecy import demand


class LawBroken(AssertionError):
    """A law is broken. `law` is its name, and `record` is the shortest game that was found to show it.

    The message has that record too, as JSON that `cardhall replay` reads.
    """

    def __init__(self, law: str, detail: str, record: dict[str, Any]) -> None:
        moves, when = record["moves"], "before the first move"
        if moves:
            when = f"after move {len(moves)}, seat {moves[-1]['seat']}'s {moves[-1]['move']!r}"
        game = f"It shows {when}, in this game:\n{json.dumps(record)}"
        super().__init__(f"{record['game']} breaks the law {law}: {detail}\n{game}")
        self.law, self.record = law, record


def at_random(state: State, seat: int, rng: Random) -> str:
    return rng.choice(cardhall.legal(state, seat))


def near_misses(state: State) -> Sequence[str]:
    """Each legal move, and the same with its first card or its first number changed."""
    pack, moves = GAMES[state.game].pack(state.options), set()
    legal = [move for seat in state.acting_seats for move in cardhall.legal(state, seat)]
    for shape in {re.sub(r"\b[A2-9TJQK][CDHS]\b", "\0", move, count=1) for move in legal[:200]}:
        moves |= {shape.replace("\0", card) for card in pack}
    for move in legal[:20]:
        moves |= {re.sub(r" \d+\b", f" {number}", move, count=1) for number in range(-1, 15)}
    return sorted(moves)


def _longest_round(state: State) -> int:
    # A turn of a rummy game has at most a card taken, two packs put on the table, and a discard.
    return max(2000, 110 * state.options.get("max_turns", 0))


class Trial:
    def __init__(
        self,
        rng: Random,
        shares: Mapping[Law, float],
        choose: Callable[[State, int, Random], str] = at_random,
        attempts: Callable[[State], Sequence[str]] = near_misses,
    ) -> None:
        """`shares` has the laws to run, each with the share of the positions that get it."""
        self._rng, self._shares, self._choose, self._attempts = rng, shares, choose, attempts
        self.record: dict[str, Any] = {}

    def start(self, game: str, players: int, options: Mapping[str, int], seed: str, round: int = 1) -> State:
        self.record = {"game": game, "players": players, "options": dict(options), "seed": seed}
        self.record |= {"start": {"round": round}, "moves": []} if round > 1 else {"moves": []}
        with self._under("games_can_start"):
            start = self.record.get("start")
            return cardhall.start(
                game, players=players, options=options, seed=seed, start=start, log=cardhall.Log()
            )

    def play(self, state: State, most_moves: int | None = None) -> State:
        """From a state that has just been dealt, to the end of the game or for so many moves."""
        start = {name: getattr(state, name) for name in ("round", "scores", "rounds_won", "dealer")}
        setup: dict[str, Any] = {
            "game": state.game,
            "players": len(state.scores),
            "options": dict(state.options),
        }
        self.record = self.record or setup | {"seed": state.seed, "start": start, "moves": []}
        hidden, dealt_at, rng = None, state.step, self._rng
        longest = _longest_round(state)
        while True:
            with self._under("every_card_is_in_one_place"):
                hidden = hidden_cards(state, hidden)
            at = Position(state, None, hidden, state.step == dealt_at, self._attempts, self._play_out, rng)
            after, refusal = state, None
            if state.acting_seats:
                try:
                    seat = rng.choice(state.acting_seats)
                    move = self._choose(state, seat, rng)
                    after = cardhall.apply(state, seat, move, cardhall.Log())
                    at = at._replace(move=(seat, move))
                except Exception as error:  # A law may have a better account of it.
                    refusal = error
            is_edge = at.is_new_deal or after.round != state.round or after.outcome
            # One draw for all the laws. A round's first and last positions go wrong most often.
            luck = 0.0 if refusal else rng.random() / (4 if is_edge else 1)
            for law, share in self._shares.items():
                if luck < share:
                    # No other law looks at the move that is to come.
                    with self._under(law.__name__, at.move if law is secrets_are_kept else None):
                        law(at)
            if refusal:
                with self._under("only_listed_moves_apply"):
                    raise refusal
            if not at.move or len(self.record["moves"]) == most_moves:
                return state
            self.record["moves"].append({"seat": at.move[0], "move": at.move[1]})
            if after.round != state.round:
                hidden, dealt_at = None, after.step
            with self._under("rounds_end"):
                demand(after.step - dealt_at <= longest, f"a round has gone on for {longest:,} moves")
            state = after

    def _play_out(self, state: State) -> State:
        """To the end of the round, or for as long as a round may last."""
        round = state.round
        for _ in range(_longest_round(state)):
            if not state.acting_seats or state.round > round:
                break
            seat = self._rng.choice(state.acting_seats)
            state = cardhall.apply(state, seat, self._choose(state, seat, self._rng))
        return state

    @contextmanager
    def _under(self, law: str, move: tuple[int, str] | None = None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            detail = str(error) if type(error) is AssertionError else f"{type(error).__name__}: {error}"
            detail += installed.whereabouts(error)
            detail += f"\nThe next move was to be seat {move[0]}'s {move[1]!r}." if move else ""
            raise LawBroken(law, detail, self.record) from error
