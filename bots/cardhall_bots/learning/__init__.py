"""The games as arrays, for bots that learn.

This folder may import numpy, and `environment.py` also PettingZoo and Gymnasium. Every bot imports this file,
so its functions load those only when they are called.
"""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from random import Random
from typing import TYPE_CHECKING, Any, SupportsIndex

from cardhall.engine.views import Observation
from cardhall_bots.playing import Choose

if TYPE_CHECKING:
    from cardhall_bots.learning.environment import Environment


def env(
    game: str,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    *,
    opponent: str | Choose | None = None,
    reward: str = "places",
    render_mode: str | None = None,
) -> "Environment":
    """A built-in game as a PettingZoo environment in which one agent acts at a time (AEC).

    It needs the extra `train`. A game from a plug-in has no fixed list of actions, and is refused.

    - `players`, `options`: The table size, by default the game's fewest, and any of its options.
    - `opponent`: With `None`, the agents `player_0`, `player_1` and so on have the seats of those numbers.
      With `"random"`, `"simple"` or `"expert"`, that house bot plays every seat but one, and the only agent,
      `player_0`, gets a random seat in each game. Any function `(observation, rng) -> move` will do too, such
      as a `policy_bot`.
    - `reward`: `"places"` pays at the end of the game: the share of the other seats that the agent beat, less
      the share that beat it. So a win is 1, and the last place is -1. `"points"` pays after each round: the
      agent's points, less the mean of the others'. The last round's includes the game's bonuses.
    - `render_mode`: With `"ansi"`, `render()` returns a spectator's view as text. With `"human"`, each step
      prints it.

    An episode is a whole game, so for single rounds set the option `max_rounds` to 1. An agent is terminated
    and never truncated. `reset(seed=1)` fixes the deals of that game and of those after it, and the
    opponent's random choices. `reset` ignores its own `options`. If the opponent ends a round before the
    agent's first move of the game, that round gives no reward. If it ends the whole game so, `reset` deals
    another.

    An observation is a dictionary of two arrays: `observation`, of `float32`, and `action_mask`, of `int8`,
    which has a 1 for each legal action. An agent's `info` has its `seat`, the number of the `round`, and the
    `scores` by seat. These and `render()` depend only on what the seat's view shows, and there is no global
    `state()`. In Sync'd the agents act in seat order, and none learns another's move until the last is in.

    An illegal action changes nothing, and raises an `IllegalMove` that names the rule. Anything that is not
    the number of an action raises `UnreadableMove`.
    """
    if not all(map(find_spec, ("gymnasium", "pettingzoo"))):
        raise ModuleNotFoundError("env needs the train extra: pip install 'cardhall[train]'")
    from cardhall_bots.learning.encoding import encoding_for
    from cardhall_bots.learning.environment import Environment

    return Environment(encoding_for(game, players, options), opponent, reward, render_mode)


def policy_bot(
    policy: Callable[[Any, Any], SupportsIndex],
    game: str,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
) -> Choose:
    """Turns a trained policy into a bot's function `(observation, rng) -> move`.

    The policy is a function `(array, action_mask) -> action`, and gets the same arrays as in `env(game,
    players, options)`. The bot needs numpy, but not PettingZoo. It plays under other options too, such as
    another `target`, as long as they have the same actions. At another game or table size, or if the policy
    chooses an action that the mask rules out, it raises `ValueError`.
    """
    from cardhall_bots.learning.encoding import encoding_for

    encoding = encoding_for(game, players, options)

    def choose(observation: Observation, rng: Random) -> str:
        view, legal = observation.view, observation.legal
        if not legal:
            raise ValueError("this seat has no move to make")
        move = encoding.move(policy(encoding.array_of_view(view), encoding.mask(legal)))
        if move not in legal:
            raise ValueError(f"the policy chose {move!r}, which the action mask rules out")
        return move

    return choose
