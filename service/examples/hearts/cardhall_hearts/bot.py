"""house:simple, and what it shares with the rules: the order of the cards, and what they cost."""

from cardhall import Observation
from cardhall.plugin import Card


def rank(card: Card) -> int:
    return "23456789TJQKA".index(card[0])


def penalty(card: Card) -> int:
    return 13 if card == "QS" else int(card[1] == "H")


def simple(observation: Observation, seed: int) -> str:
    """Leads low, stays under the best card of a trick if it can, and otherwise sheds its worst card."""
    assert observation.view.plugin
    shown = observation.view.plugin.data
    cards = sorted((move[-2:] for move in observation.legal), key=lambda card: rank(card) + penalty(card))
    if shown.pass_to:
        return f"pass {cards[-1]}"
    if not shown.trick:
        return f"play {cards[0]}"
    led = shown.trick[0].card[1]
    best = max(rank(play.card) for play in shown.trick if play.card[1] == led)
    safe = [card for card in cards if card[1] != led or rank(card) < best]
    return f"play {safe[-1] if safe else cards[0]}"
