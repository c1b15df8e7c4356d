"""The usual baseline, from the EAAI 2021 contest. Other bots are measured by it, so it must not change."""

from cardhall.engine.cards import BIT, card_set
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import melds_in
from cardhall.engine.views import Observation


def choose(observation: Observation, seed: int) -> str:
    view, legal = observation.view, observation.legal
    shown = view.gin_rummy
    assert shown is not None
    hand = card_set(view.hand)
    if "take" in legal:
        upcard = BIT[shown.discards[-1]]
        if any(meld & upcard for meld in melds_in(hand | upcard)):
            return "take"
        return "pass" if "pass" in legal else "draw"
    left = {card: deadwood(hand ^ BIT[card]) for card in view.hand if card != shown.taken}
    least = min(left.values())
    best = [card for card in left if left[card] == least]
    verb = "knock" if least <= shown.knock_limit else "discard"
    return f"{verb} {best[seed % len(best)]}"
