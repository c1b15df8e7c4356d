"""A game as a PettingZoo environment, in which one agent acts at a time. An episode is a whole game."""

from collections.abc import Callable, Iterator
from operator import index
from random import Random
from typing import Any, NoReturn

import msgspec
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardhall.engine.errors import quote, suggest
from cardhall.engine.play import apply, legal, start
from cardhall.engine.state import State, lead_over_others
from cardhall.engine.views import observe, view
from cardhall_bots.learning.encoding import Encoding
from cardhall_bots.opponents import house_bot
from cardhall_bots.playing import Choose

RENDER_MODES = ("ansi", "human")


def _by_places(before: State, after: State, seat: int) -> float:
    """At the end of the game, the share of the others that the seat beat, less the share that beat it."""
    if after.outcome is None:
        return 0.0
    places = after.outcome.places
    return sum((other > places[seat]) - (other < places[seat]) for other in places) / (len(places) - 1)


def _by_points(before: State, after: State, seat: int) -> float:
    """The points that the seat has gained, less the mean of the others'."""
    return lead_over_others([new - old for new, old in zip(after.scores, before.scores)], seat)


REWARDS: dict[str, Callable[[State, State, int], float]] = {"places": _by_places, "points": _by_points}


def _no_game() -> NoReturn:
    raise RuntimeError("call reset() to start a game")


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(
        self, encoding: Encoding, opponent: str | Choose | None, reward: str, render_mode: str | None
    ) -> None:
        if reward not in REWARDS:
            raise ValueError(f"there is no reward {quote(reward)}; {suggest(str(reward), REWARDS)}")
        if render_mode not in (None, *RENDER_MODES):
            advice = suggest(str(render_mode), RENDER_MODES)
            raise ValueError(f"there is no render_mode {quote(render_mode)}; {advice}")
        if isinstance(opponent, str):
            opponent = house_bot(opponent.removeprefix("house:"))
        elif opponent is not None and not callable(opponent):
            raise TypeError(f"an opponent is a house bot's level or a function, not {quote(opponent)}")
        self._encoding, self._opponent, self._reward = encoding, opponent, REWARDS[reward]
        # Two streams, so that the deals do not depend on how often the opponent has moved.
        self._deals, self._opponent_rng = Random(), Random()
        self._state: State | None = None
        self._seats: dict[str, int] = {}

        self.actions, self.layout = encoding.actions, dict(encoding.arrays.layout)
        self.cards = encoding.arrays.pack
        self.render_mode = render_mode
        self.metadata = {"name": f"cardhall_{encoding.game}", "render_modes": list(RENDER_MODES)}
        self.possible_agents = [f"player_{seat}" for seat in range(1 if opponent else encoding.players)]
        self.agent_selection = self.possible_agents[0]  # So that `last` can say to reset first.
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (encoding.arrays.size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A new game. PettingZoo passes `options`, which mean nothing here."""
        if seed is not None:
            self._deals.seed(index(seed))
        self.agents = list(self.possible_agents)
        self.rewards, self._has_rewards = dict.fromkeys(self.agents, 0.0), False
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        state = self._new_game()
        while state.outcome:  # The opponent ended it before the agent's first move.
            state = self._new_game()
        self._tell_round(state)
        self._state = state
        self.agent_selection = self.agents[0 if self._opponent else state.acting_seats[0]]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """As PettingZoo's, but a generator is quicker."""
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat, encoding = self._state or _no_game(), self._seats[agent], self._encoding
        return {
            "observation": encoding.arrays.array(state, state.table, seat),
            "action_mask": encoding.mask(legal(state, seat)),
        }

    def step(self, action: Any) -> None:
        """An action that the rules refuse raises a GameError, and changes nothing."""
        before, agent = self._state or _no_game(), self.agent_selection
        if before.outcome:
            if not self.agents:
                _no_game()
            self._was_dead_step(action)
            return
        after = apply(before, self._seats[agent], self._encoding.move(action))
        if self._opponent:
            after = self._opponent_moves(after)
        elif after.acting_seats:  # Where seats move at once, the engine holds each move back.
            self.agent_selection = self.agents[after.acting_seats[0]]
        self._state = after
        self._cumulative_rewards[agent] = 0.0
        if after.last_round is not before.last_round:
            self._end_round(before, after)
        elif self._has_rewards:
            self.rewards, self._has_rewards = dict.fromkeys(self.agents, 0.0), False
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What a spectator sees, with a line for each field of the view."""
        state = self._state or _no_game()
        if self.render_mode is None:
            raise RuntimeError("to render, make the environment with render_mode='ansi' or 'human'")
        fields = msgspec.to_builtins(view(state, None))
        fields |= fields.pop(state.game.replace("-", "_"))
        del fields["hand"], fields["options"]
        text = "\n".join(f"{name}: {msgspec.json.encode(value).decode()}" for name, value in fields.items())
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this beside `render`."""

    def _new_game(self) -> State:
        encoding, players = self._encoding, self._encoding.players
        seed = f"{self._deals.getrandbits(128):032x}"
        state = start(encoding.game, players=players, options=encoding.options, seed=seed)
        if not self._opponent:
            self._seats = dict(zip(self.agents, range(players)))
            return state
        self._seats = {self.agents[0]: self._deals.randrange(players)}
        self._opponent_rng.seed(self._deals.getrandbits(64))
        return self._opponent_moves(state)

    def _opponent_moves(self, state: State) -> State:
        """Plays on until the agent may move, or the game is over."""
        assert self._opponent
        (own,) = self._seats.values()
        while state.acting_seats and own not in state.acting_seats:
            seat = state.acting_seats[0]
            state = apply(state, seat, self._opponent(observe(state, seat), self._opponent_rng))
        return state

    def _end_round(self, before: State, after: State) -> None:
        self.rewards = {agent: self._reward(before, after, seat) for agent, seat in self._seats.items()}
        self._has_rewards = True
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, after.outcome is not None)
        self._tell_round(after)

    def _tell_round(self, state: State) -> None:
        self.infos = {
            agent: {"seat": seat, "round": state.round, "scores": state.scores}
            for agent, seat in self._seats.items()
        }
