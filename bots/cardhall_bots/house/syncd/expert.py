"""Counts the cards, and makes the bid or play that its network rates highest."""

from cardhall.engine.views import Observation
from cardhall_bots.house.learned import stored_network
from cardhall_bots.house.opinions import Opinion, from_worths
from cardhall_bots.house.syncd.plans import plan, plans


def choose(observation: Observation, seed: int) -> str:
    return plan(observation, stored_network("syncd")).moves[0]


def assess(observation: Observation, move: str) -> Opinion:
    worths = {each.moves[0]: each.worth for each in plans(observation, stored_network("syncd"))}
    return from_worths(move.split()[0], worths, move)
