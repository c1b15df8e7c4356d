"""Plans as Rummy's expert does, digs included, with a network fitted to this game's scoring."""

from cardhall.engine.views import Observation
from cardhall_bots.house.learned import stored_network
from cardhall_bots.house.opinions import Opinion
from cardhall_bots.house.rummy.assessing import opinion
from cardhall_bots.house.rummy.turns import plan


def choose(observation: Observation, seed: int) -> str:
    return plan(observation, stored_network("rummy-500")).moves[0]


def assess(observation: Observation, move: str) -> Opinion:
    return opinion(observation, move, stored_network("rummy-500"))
