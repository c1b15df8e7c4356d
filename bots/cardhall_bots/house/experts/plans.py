"""How an expert with a network chooses. It lists its plans, and describes where each leads by some numbers,
its features. From those the network forecasts how the round will end, and the score says what that is worth.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardhall.engine.games import View
from cardhall_bots.house.experts.network import Array, Network, run, softmax, stored
from cardhall_bots.house.experts.stakes import SCORING, stakes, worth_of_leads


class Plan(NamedTuple):
    moves: tuple[str, ...]
    features: Sequence[float] | Array = ()  # A plan that has no rival needs none.
    banked: float = 0  # The part of the lead that is counted, and which the forecast leaves out.
    ends_round: bool = False


def forecasts(network: Network, plans: Sequence[Plan]) -> Array:
    """For each plan, the chance of each of the game's `leads`."""
    features = np.array([plan.features for plan in plans], network[0].weights.dtype)
    return softmax(run(network, features))


def worths(network: Network, views: Sequence[View], plans: Sequence[Sequence[Plan]]) -> list[float]:
    """What each plan is worth to the game, in one list. Training asks about many views at once."""
    by_lead = [worth_of_leads(at, plan.banked) for at, own in zip(map(stakes, views), plans) for plan in own]
    chances = forecasts(network, [plan for own in plans for plan in own])
    # Rounded, so that equal plans stay equal however the processor adds.
    found: list[float] = (chances * by_lead).sum(axis=1).round(6).tolist()
    return found


def best(view: View, plans: Sequence[Plan]) -> Plan:
    """The plan that the stored network thinks best for the game."""
    if len(plans) == 1:
        return plans[0]
    found = worths(stored(view.game), [view], [plans])
    return plans[found.index(max(found))]


def lead(view: View, plan: Plan) -> float:
    """The lead that the round should end with, in points."""
    return plan.banked + float(forecasts(stored(view.game), [plan])[0] @ SCORING[view.game].leads)
