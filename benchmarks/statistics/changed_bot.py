"""`house:simple` with one small change, as a bot's process. The variable CHANGE names the change."""

import math
import os
from random import Random

from cardhall import Observation
from cardhall.engine.cards import BIT, card_set
from cardhall.engine.games.tricks import STRENGTH
from cardhall.engine.rummy.deadwood import deadwood
from cardhall_bots import Bot, house, run

BLUNDERS = {"gin-rummy": 0.01, "rummy": 0.01, "rummy-500": 0.005, "sipa": 0.05, "syncd": 0.02}


def by_other_threshold(seen: Observation, move: str) -> str:
    view, (verb, _, rest) = seen.view, move.partition(" ")
    if view.gin_rummy and verb == "knock" and deadwood(card_set(view.hand) ^ BIT[rest]) > 8:
        return f"discard {rest}"  # It knocks only with 8 or less.
    if view.rummy and "take" in seen.legal and view.rummy.discards[-1][0] == "A":
        return "take"  # Any ace is cheap enough to take.
    if view.rummy_500 and verb == "dig" and rest not in view.rummy_500.discards[-4:]:
        return "draw" if "draw" in seen.legal else move  # It digs four cards deep, and not five.
    if view.sipa and view.sipa.lead and not view.sipa.tricks and rest[0] == "K":
        return min(seen.legal, key=lambda each: STRENGTH[each[-2:]])  # The first trick is not worth a king.
    if view.syncd and verb == "bid":
        return f"bid {min(int(rest), 3)}"  # It never bids more than three.
    return move


def ring(knock: int, risk: float) -> int:
    """For tuning: how many twentieths of the ranges it is from KNOCK=7 and RISK=0.3, and at most 10."""
    return min(round(20 * math.hypot((knock - 7) / 10, risk - 0.3)), 10)


class Changed(Bot):
    def start(self, seat: int, bot_seed: int) -> None:
        self._bot_seed = bot_seed

    def act(self, observation: Observation, rng: Random) -> str:
        view, change = observation.view, os.environ["CHANGE"]
        move = house.choose("simple", observation, self._bot_seed)
        if change == "threshold" or (change == "score" and view.scores[view.seat or 0] < max(view.scores)):
            return by_other_threshold(observation, move)
        chance = BLUNDERS[view.game] if change == "blunder" else 0.0
        if change == "planted":
            chance = (ring(int(os.environ["KNOCK"]), float(os.environ["RISK"])) / 10) ** 2
        roll, blunder = rng.random(), observation.legal[int(rng.random() * len(observation.legal))]
        return blunder if roll < chance else move


if __name__ == "__main__":
    run(Changed())
