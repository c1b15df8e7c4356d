"""The plans that Gin's expert chooses from: a draw, or a discard or a knock, perhaps after the upcard."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardhall.engine.cards import BIT, PACK, CardSet, card_set, names
from cardhall.engine.games import View
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import VALUE
from cardhall.engine.views import Observation
from cardhall_bots.house.experts.gin_rummy.hands import outs
from cardhall_bots.house.experts.gin_rummy.prospects import Prospects
from cardhall_bots.house.experts.gin_rummy.reading import Reading
from cardhall_bots.house.experts.network import Network
from cardhall_bots.house.experts.plans import Plan

_MOST_DISCARDS = 7  # That are worth judging, out of eleven.


class Option(NamedTuple):
    """A plan that is not yet described."""

    moves: tuple[str, ...]
    hand: CardSet  # The ten cards kept.
    card: int = -1  # The discard's place in the pack. A draw has none.
    knocks: bool = False


def plans(observations: Sequence[Observation], reader: Network) -> list[list[Plan]]:
    """The sensible plans for each observation. Training asks about many at once."""
    found = [options(observation) for observation in observations]
    # Training learns what a knock brings even from one that has no rival.
    asked = [at for at, own in enumerate(found) if len(own) > 1 or own[0].knocks]
    views, choices = [observations[at].view for at in asked], [found[at] for at in asked]
    judged = dict(zip(asked, described(views, choices, reader))) if asked else {}
    return [judged.get(at) or [Plan(own[0].moves)] for at, own in enumerate(found)]


def described(views: Sequence[View], found: Sequence[Sequence[Option]], reader: Network) -> list[list[Plan]]:
    rows = [(view, *option[1:]) for view, own in enumerate(found) for option in own]
    view, hand, card, knocks = np.array(rows, np.int64).T
    reading = Reading(views)
    features = Prospects(views, reading, reading.guesses(reader), view, hand, card).features()
    each = iter(np.column_stack([knocks, features]).astype(reader[0].weights.dtype))
    return [[Plan(option.moves, next(each), 0, option.knocks) for option in own] for own in found]


def options(observation: Observation) -> list[Option]:
    view, legal, shown = observation.view, observation.legal, observation.view.gin_rummy
    assert shown is not None
    hand = card_set(view.hand)
    if shown.phase == "discard":
        ways = endings((), hand, shown.taken, shown.knock_limit)
        pays = view.options["big_gin_bonus"] >= view.options["gin_bonus"]
        return [Option(("big-gin",), hand)] if "big-gin" in legal and (pays or not _is_gin(ways)) else ways
    refusal, upcard = Option(("pass" if "pass" in legal else "draw",), hand), shown.discards[-1]
    melds = outs(hand) & BIT[upcard]
    if "take" not in legal or not (melds or VALUE[upcard] <= 6):
        return [refusal]
    ways = endings(("take",), hand | BIT[upcard], upcard, shown.knock_limit)
    if _is_gin(ways):
        return ways
    return [refusal, *ways] if melds or deadwood(ways[0].hand) < deadwood(hand) else [refusal]


def _is_gin(ways: list[Option]) -> bool:
    return ways[0].knocks and len(ways) == 1


def endings(start: tuple[str, ...], hand: CardSet, taken: str | None, limit: int) -> list[Option]:
    """The ways to end a turn with these eleven cards, the least deadwood first. Gin has no rival."""
    left = sorted([(deadwood(hand ^ BIT[card]), card) for card in names(hand) if card != taken])
    # Breaking a meld is worth a look only when few cards are loose, or the hand may do as well without it.
    most = max(deadwood(hand), left[0][0] + (6 if left[0][0] <= 10 else 0))
    found = []
    for rest, card in left[:_MOST_DISCARDS]:
        knock = Option((*start, f"knock {card}"), hand ^ BIT[card], PACK.index(card), True)
        if not rest:
            return [knock]
        if rest <= most:
            found.append(Option((*start, f"discard {card}"), knock.hand, knock.card))
            if rest <= min(limit, left[0][0] + 2):
                found.append(knock)
    return found
