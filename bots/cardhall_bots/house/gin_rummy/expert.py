"""Plays the move that two small networks think best for its chance of winning the whole game.

One network judges playing on with a hand, the other knocking with it. bots/training/gin_rummy.py fits them.
"""

from functools import cache
from math import tanh
from operator import mul
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, json

from cardhall.engine.cards import BIT, CardSet, card_set, names
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import VALUE, points
from cardhall.engine.views import Observation
from cardhall_bots.house.gin_rummy.hands import loose_cards, outs, points_left
from cardhall_bots.house.gin_rummy.prospects import Prospects
from cardhall_bots.house.gin_rummy.reading import Tells
from cardhall_bots.house.opinions import Opinion

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MOST_DISCARDS = 7  # That are worth judging, out of eleven.
# The networks' unit is the standard deviation of a round's result, which was about this in their training.
_POINTS_PER_UNIT = 29

# Layers of neurons. A neuron is its bias and its weights.
Network = list[list[tuple[float, list[float]]]]


class Weights(Struct):
    tells: Tells
    play: Network
    knock: Network


class Candidate(NamedTuple):
    move: str
    knocks: bool  # Now or, for `take`, with the discard that follows.
    features: list[float]


def choose(observation: Observation, seed: int) -> str:
    if move := plain_move(observation):
        return move
    return max(candidates(observation, Prospects(observation.view, weights().tells)), key=_worth).move


def assess(observation: Observation, move: str) -> Opinion:
    own = choose(observation, 0)
    kind = {"discard": "discard", "knock": "knock", "big-gin": "knock"}.get(move.split()[0], "draw")
    if move == own:
        return Opinion(kind, (own,), 0)
    prospects = Prospects(observation.view, weights().tells)
    best, made = _points(observation, prospects, own), _points(observation, prospects, move)
    if kind == "discard" and not own.startswith("discard"):
        # It chose to play on, and it chose a card. The kind is the choice that cost more.
        best_discard = max(
            (each for each in candidates(observation, prospects) if not each.knocks), key=_worth
        )
        playing_on = _points(observation, prospects, best_discard.move)
        if best - playing_on > playing_on - made:
            kind = "knock"
    shown = observation.view.gin_rummy
    return Opinion(kind, (own,), (best - made) * (2 if shown and shown.doubled else 1))


def _points(observation: Observation, prospects: Prospects, move: str) -> float:
    """The worth of any legal move, even of one that `candidates` leaves out."""
    hand, options = prospects.reading.mine, observation.view.options

    def rated(candidate: Candidate) -> float:
        # Gin is a plain move, so the knocking network never learnt of its bonus.
        is_gin = candidate.knocks and not candidate.features[0]
        return _POINTS_PER_UNIT * _worth(candidate) + options["gin_bonus"] * is_gin

    match move.split():
        case ["big-gin"]:
            gin = max(rated(each) for each in candidates(observation, prospects) if each.knocks)
            return gin + options["big_gin_bonus"] - options["gin_bonus"]
        case [verb, card, *melds]:
            kept = hand ^ BIT[card]
            # A knock may name its melds, and so leave more deadwood than it must.
            wasted = points(kept ^ card_set(",".join(melds).split(","))) - deadwood(kept) if melds else 0
            worth = rated(Candidate(move, verb == "knock", prospects.describe(kept, BIT[card])))
            return worth - wasted - (options["gin_bonus"] if wasted and not deadwood(kept) else 0)
        case _:
            return max(rated(each) for each in candidates(observation, prospects) if each.move == move)


def plain_move(observation: Observation) -> str | None:
    """Gin, or the upcard that makes it, or the refusal of an upcard that is of no use."""
    view, legal = observation.view, observation.legal
    assert view.gin_rummy is not None
    hand = card_set(view.hand)
    if "take" in legal:
        upcard = view.gin_rummy.discards[-1]
        if _gin_card(hand | BIT[upcard], upcard):
            return "take"
        lowers = VALUE[upcard] + points_left(loose_cards(hand), 1) < deadwood(hand)
        return None if outs(hand) & BIT[upcard] or (lowers and VALUE[upcard] <= 6) else _refusal(legal)
    card = _gin_card(hand, view.gin_rummy.taken)
    if "big-gin" in legal and (not card or view.options["big_gin_bonus"] >= view.options["gin_bonus"]):
        return "big-gin"
    return card and f"knock {card}"


def candidates(observation: Observation, prospects: Prospects) -> list[Candidate]:
    """The moves worth judging. `take` comes once for each way to go on from it."""
    shown = observation.view.gin_rummy
    assert shown is not None
    hand = prospects.reading.mine
    taken = shown.taken if shown.phase == "discard" else shown.discards[-1]
    found = []
    left = sorted([(deadwood(hand ^ BIT[card]), card) for card in names(hand) if card != taken])
    # Breaking a meld is not worth a look, unless there is no other discard.
    unbroken = max(deadwood(hand), left[0][0])
    for rest, card in left[:_MOST_DISCARDS]:
        if rest <= unbroken:
            features = prospects.describe(hand ^ BIT[card], BIT[card])
            found.append(Candidate(f"discard {card}", False, features))
            if rest <= shown.knock_limit:
                found.append(Candidate(f"knock {card}", True, features))
    if shown.phase == "discard":
        return found
    kept = prospects.describe(card_set(observation.view.hand), 0)
    return [
        Candidate(_refusal(observation.legal), False, kept),
        *(way._replace(move="take") for way in found),
    ]


def _refusal(legal: tuple[str, ...]) -> str:
    return "pass" if "pass" in legal else "draw"


def _gin_card(hand: CardSet, taken: str | None) -> str | None:
    if deadwood(hand) > 10:
        return None
    return next((card for card in names(hand) if card != taken and not deadwood(hand ^ BIT[card])), None)


def _worth(candidate: Candidate) -> float:
    *hidden, [(last_bias, last)] = weights().knock if candidate.knocks else weights().play
    signals = candidate.features
    for layer in hidden:
        signals = [tanh(sum(map(mul, row, signals), bias)) for bias, row in layer]
    return sum(map(mul, last, signals), last_bias)


@cache
def weights() -> Weights:
    return json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)
