"""Counts the cards, and makes the bid or play that its network rates highest."""

from cardhall.engine.views import Observation
from cardhall_bots.house.experts.plans import best, lead
from cardhall_bots.house.experts.syncd.plans import plans
from cardhall_bots.house.opinions import Opinion


def choose(observation: Observation, seed: int) -> str:
    return best(observation.view, plans(observation)).moves[0]


def assess(observation: Observation, move: str) -> Opinion:
    view, every = observation.view, plans(observation)
    own, made = best(view, every), every[observation.legal.index(move)]
    return Opinion(move.split()[0], own.moves, lead(view, own) - lead(view, made))
