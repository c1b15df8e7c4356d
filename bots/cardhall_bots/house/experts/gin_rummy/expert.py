"""Reads the opponent's hand, and follows the plan that its network thinks best for the whole game."""

from cardhall.engine.cards import BIT, PACK, card_set
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import points
from cardhall.engine.views import Observation
from cardhall_bots.house.experts.gin_rummy.plans import Option, described, endings, plans
from cardhall_bots.house.experts.gin_rummy.prospects import HIGHEST_BONUS
from cardhall_bots.house.experts.gin_rummy.reading import READER
from cardhall_bots.house.experts.network import stored
from cardhall_bots.house.experts.plans import best, lead
from cardhall_bots.house.experts.stakes import stakes
from cardhall_bots.house.opinions import Opinion


def choose(observation: Observation, seed: int) -> str:
    return best(observation.view, plans([observation], stored(READER))[0]).moves[0]


def assess(observation: Observation, move: str) -> Opinion:
    view, own = observation.view, choose(observation, 0)
    kind = {"discard": "discard", "knock": "knock", "big-gin": "knock"}.get(move.split()[0], "draw")
    if move == own:
        return Opinion(kind, (own,), 0)
    wanted, made = _points(observation, own), _points(observation, move)
    if kind == "discard" and not own.startswith("discard"):
        # It chose to play on, and it chose a card. The kind is the choice that cost more.
        playing_on = max(_points(observation, each) for each in observation.legal if "discard" in each)
        if wanted - playing_on > playing_on - made:
            kind = "knock"
    return Opinion(kind, (own,), (wanted - made) * stakes(view).multiplier)


def _points(observation: Observation, move: str) -> float:
    """The lead that any legal move should bring, even one that the expert would not consider."""
    view, shown, options = observation.view, observation.view.gin_rummy, observation.view.options
    assert shown is not None
    hand = card_set(view.hand)

    def rated(*ways: Option) -> float:
        plan = best(view, described([view], [ways], stored(READER))[0])
        if not plan.ends_round or deadwood(next(way.hand for way in ways if way.moves == plan.moves)):
            return lead(view, plan)
        return lead(view, plan) + max(0, options["gin_bonus"] - HIGHEST_BONUS)

    match move.split():
        case ["big-gin"]:
            gin = rated(*endings((), hand, None, 0))
            return gin + options["big_gin_bonus"] - options["gin_bonus"]
        case ["take"]:
            upcard = shown.discards[-1]
            return rated(*endings((move,), hand | BIT[upcard], upcard, shown.knock_limit))
        case [verb, card, *melds]:
            kept = hand ^ BIT[card]
            # A knock may name its melds, and so leave more deadwood than it must.
            wasted = points(kept ^ card_set(",".join(melds).split(","))) - deadwood(kept) if melds else 0
            worth = rated(Option((move,), kept, PACK.index(card), verb == "knock"))
            return worth - wasted - (options["gin_bonus"] if wasted and not deadwood(kept) else 0)
        case _:
            return rated(Option((move,), hand))
