"""The rivals that the expert imagines: hands that fit the cards seen, with styles that explain the plays."""

from itertools import combinations
from math import comb
from operator import mul
from random import Random

from cardhall.engine.games import View
from cardhall.engine.games.sipa import pack
from cardhall_bots.house.experts.sipa.cards import (
    SUIT,
    Cards,
    card_set,
    listed,
    number,
    playable,
    whole_suits,
)
from cardhall_bots.house.experts.sipa.styles import STYLES, Style, likelihoods

# By the cards that the bot holds: how many hands to weigh, and about how many rivals to keep for the search.
_HANDS = {5: 60, 4: 160, 3: 170, 2: 220}
_RIVALS = {5: 60, 4: 100, 3: 120, 2: 300}

Rival = tuple[Cards, Style, float]  # Its hand, its style and its chance.
_Play = tuple[int, int | None, Cards]  # A card, the lead that it answered if any, and the bot's known lacks.


def imagine(view: View, rng: Random) -> list[Rival]:
    """Their chances add up to about 1."""
    plays, hands = _plays(view)[::-1], _hands(view, rng)
    weighed = [_weigh(hand, plays) for hand in hands]
    total = sum(map(sum, weighed))
    # Systematic resampling. Unlikely rivals take turns to stand for each other, so none wastes a search.
    step = 1 / _RIVALS[len(view.hand)]
    rivals, due = [], rng.random() * step
    for style, weights in zip(STYLES, zip(*weighed)):
        for hand, weight in zip(hands, weights):
            chance = weight / total
            if chance >= step:
                rivals.append((hand, style, chance))
            elif (due := due - chance) < 0:
                rivals.append((hand, style, step))
                due += step
    return rivals


def _hands(view: View, rng: Random) -> list[Cards]:
    """All that the rival may hold or, if those are too many, a sample."""
    shown, seat = view.sipa, view.seat
    assert shown and seat is not None
    seen = {*view.hand, shown.lead, *(card for trick in shown.tricks for card in (trick.lead, trick.reply))}
    possible = card_set(set(pack(view.options)) - seen) & ~whole_suits(shown.lacks[1 - seat])
    unseen = [1 << card for card in listed(possible)]
    size, most = view.hand_sizes[1 - seat], _HANDS[len(view.hand)]
    if comb(len(unseen), size) <= most:
        return list(map(sum, combinations(unseen, size)))
    # Dealing a whole shuffle into hands puts each card in about as many hands as any other.
    hands: list[Cards] = []
    while len(hands) < most:
        rng.shuffle(unseen)
        hands += [sum(unseen[end - size : end]) for end in range(size, len(unseen) + 1, size)]
    return hands


def _plays(view: View) -> list[_Play]:
    """The rival's plays in this round."""
    shown = view.sipa
    assert shown
    plays: list[_Play] = []
    lacks = 0
    for trick in shown.tricks:
        led, reply = number(trick.lead), number(trick.reply)
        if trick.leader == view.seat:
            plays.append((reply, led, 0))
        else:
            plays.append((led, None, lacks))
            if SUIT[reply] != SUIT[led]:
                lacks |= SUIT[led]
    if shown.lead:
        plays.append((number(shown.lead), None, lacks))
    return plays


def _weigh(hand: Cards, latest_first: list[_Play]) -> list[float]:
    """For each style, the chance that a rival has it and, with this hand left, made these plays."""
    weights = list(STYLES.values())
    for card, led, lacks in latest_first:
        hand |= 1 << card
        if playable(hand, led) != 1 << card:
            weights = list(map(mul, weights, likelihoods(card, hand, led, lacks)))
    return weights
