"""Bids the tricks that its high cards and trumps are likely to take, and then plays towards the bid."""

from cardhall.engine.cards import Card
from cardhall.engine.games.tricks import STRENGTH, beats
from cardhall.engine.views import Observation

# The rough chance that a card takes a trick, from the two up to the ace.
AS_TRUMP = (0.2, 0.2, 0.2, 0.25, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0)
AS_PLAIN = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.05, 0.1, 0.2, 0.4, 0.7)


def choose(observation: Observation, seed: int) -> str:
    view, shown = observation.view, observation.view.syncd
    assert shown and view.seat is not None
    trumps, lead = shown.trump_card[1], shown.lead

    def chance(card: Card) -> float:
        return (AS_TRUMP if card[1] == trumps else AS_PLAIN)[STRENGTH[card]]

    if lead is None:
        return f"bid {round(sum(map(chance, view.hand)))}"
    cards = sorted((move[-2:] for move in observation.legal), key=lambda card: (chance(card), STRENGTH[card]))
    winners = [card for card in cards if beats(card, lead, trumps)]
    losers = [card for card in cards if card not in winners]
    if shown.tricks_won[view.seat] >= shown.bids[view.seat]:
        return f"play {losers[-1] if losers else cards[0]}"
    if not winners:
        return f"play {cards[0]}"
    # A small trump is usually enough to ruff with; in the suit led it takes a high card.
    return f"play {winners[-1] if winners[0][1] == lead[1] else winners[0]}"
