"""Takes the discard if it can be played, plays all that it can, and throws its dearest loose card."""

from cardhall.engine.cards import card_set
from cardhall.engine.rummy.melds import points, points_ace_high
from cardhall.engine.views import Observation
from cardhall_bots.house.simple.habits import can_play_upcard, play_or_discard


def choose(observation: Observation, seed: int) -> str:
    shown, hand = observation.view.rummy, card_set(observation.view.hand)
    assert shown
    ace_high = bool(observation.view.options["ace_high"])
    if shown.phase == "draw":
        return "take" if can_play_upcard(observation.view, ace_high) else "draw"
    return play_or_discard(observation.legal, hand, points_ace_high if ace_high else points)
