"""How much the cards did for each seat of a finished game. docs/luck.md has the method.

This file loads no numpy. `cardhall_bots.luck.judging` does the work.
"""

# For each game that has a value function. Raise its number when a network, a feature or the stakes change.
REVISIONS = {"gin-rummy": 1, "rummy": 1, "rummy-500": 1, "sipa": 1, "syncd": 1}
