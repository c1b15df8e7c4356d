"""Stand-ins for the house's `choose`. The process of the long calls imports them by name."""

import time


def endless(level, observation, bot_seed):
    time.sleep(1000)


def broken(level, observation, bot_seed):
    raise KeyError(observation.view.hand)
