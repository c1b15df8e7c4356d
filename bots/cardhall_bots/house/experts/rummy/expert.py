"""Plans the rest of its turn in every sensible way, and follows the plan that its network rates highest."""

from cardhall.engine.views import Observation
from cardhall_bots.house.experts.plans import best
from cardhall_bots.house.experts.rummy.assessing import assess
from cardhall_bots.house.experts.rummy.turns import plans

__all__ = ["assess", "choose"]


def choose(observation: Observation, seed: int) -> str:
    return best(observation.view, plans(observation)).moves[0]
