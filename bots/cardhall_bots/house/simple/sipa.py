"""Wins tricks as cheaply as it can, and saves its best card for the last one."""

from cardhall.engine.games.tricks import STRENGTH, beats
from cardhall.engine.views import Observation


def choose(observation: Observation, seed: int) -> str:
    shown = observation.view.sipa
    assert shown and observation.view.seat is not None
    cards = sorted((move[-2:] for move in observation.legal), key=STRENGTH.__getitem__)
    if shown.lead:
        winners = [card for card in cards if beats(card, shown.lead)]
        return f"play {(winners or cards)[0]}"
    # A card of a suit that the other player lacks is sure to keep the lead.
    sure = [card for card in cards if card[1] in shown.lacks[1 - observation.view.seat]]
    return f"play {(sure or cards)[0]}"
