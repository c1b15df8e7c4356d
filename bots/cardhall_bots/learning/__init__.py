"""The games as arrays, for bots that learn; see docs/environment.md.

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
    """A PettingZoo environment. With an `opponent`, there is one agent, and that bot has the other seats."""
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
    """A bot that plays `policy(array, action_mask)`, which was trained in `env(game, players, options)`."""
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
