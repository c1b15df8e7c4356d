"""How much the cards did for each seat of a finished game. docs/luck.md has the method.

This file loads no numpy. `cardhall_bots.luck.judging` does the work.
"""

from cardhall.engine.record import Luck, Record

# For each game that has a value function. Raise its number when a network, a feature or the stakes change.
REVISIONS = {"gin-rummy": 2, "rummy": 2, "rummy-500": 2, "sipa": 2, "syncd": 2}


def in_detail(record: Record) -> Luck:
    from cardhall_bots.luck import judging

    return judging.in_detail(record)
