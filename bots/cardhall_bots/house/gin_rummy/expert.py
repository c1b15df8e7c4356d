"""Keeps the hand that is likely to have the least deadwood after the next draw."""

from cardhall.engine.cards import ALL_CARDS, BIT, card_set, names
from cardhall.engine.deadwood import deadwood
from cardhall.engine.views import Observation
from cardhall_bots.house.gin_rummy import simple


def choose(observation: Observation, luck: int) -> str:
    view, move = observation.view, simple.choose(observation, luck)
    table = view.gin_rummy
    assert table is not None
    if not move.startswith("discard"):
        return move
    hand = card_set(view.hand)
    unseen = names(ALL_CARDS & ~hand & ~card_set(table.discards))
    return min(
        observation.legal,
        key=lambda move: sum(deadwood(hand ^ BIT[move[-2:]] | BIT[card]) for card in unseen),
    )
