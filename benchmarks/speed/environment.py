"""The PettingZoo environment against RLCard's Gin environment, both with random actions.

A step is all that a learner needs of one: the action, then the next observation's array and legal actions.
"""

from collections.abc import Sequence
from functools import partial
from random import Random
from time import process_time
from typing import Any

import rlcard

import cardhall_bots
from benchmarks.speed.measure import HEADER, compare, rate

STEPS = 5_000
PEER_STEPS = 1_000
rng = Random(0)


def play(env: Any) -> int:
    steps = 0
    while steps < STEPS:
        env.reset()
        for _ in env.agent_iter():
            seen, _, over, _, _ = env.last()
            env.step(None if over else any_of(seen["action_mask"].nonzero()[0]))
            steps += not over
    return steps


def play_rlcard(env: Any) -> int:
    steps = 0
    while steps < PEER_STEPS:
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(any_of(list(state["legal_actions"])))
            steps += 1
    return steps


def any_of(actions: Sequence[int]) -> int:
    return actions[int(rng.random() * len(actions))]


def main() -> None:
    env = cardhall_bots.env("gin-rummy", options={"max_rounds": 1})  # RLCard's episode is one round too.
    env.reset(seed=0)
    ours = partial(rate, partial(play, env), process_time)
    theirs = partial(rate, partial(play_rlcard, rlcard.make("gin-rummy", {"seed": 0})), process_time)
    compare("Steps of Gin's training environment", "RLCard", ours, theirs, repeats=25)


if __name__ == "__main__":
    print(HEADER)
    main()
