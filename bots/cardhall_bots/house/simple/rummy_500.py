"""Plays as Rummy's simple bot does, and digs for any card that it can play near the top of the pile."""

from cardhall.engine.cards import card_set
from cardhall.engine.rummy.melds import points_ace_high
from cardhall.engine.views import Observation
from cardhall_bots.house.simple.habits import can_play_upcard, play_or_discard

_DEEPEST_DIG = 5


def choose(observation: Observation, seed: int) -> str:
    shown, hand, legal = observation.view.rummy_500, card_set(observation.view.hand), observation.legal
    assert shown
    if shown.phase != "draw":
        return play_or_discard(legal, hand, points_ace_high)
    for card in shown.discards[-_DEEPEST_DIG:-1]:
        if f"dig {card}" in legal:
            return f"dig {card}"
    if can_play_upcard(observation.view, True):
        return "take"
    return "draw" if shown.stock_size else "pass"
