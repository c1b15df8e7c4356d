"""Imagines many rivals, and plays the card that does most against them for its chance of winning the game."""

from collections.abc import Iterable
from math import log
from random import Random

from cardhall.engine.games import View
from cardhall.engine.views import Observation
from cardhall_bots.house.experts.sipa.cards import card_set, number, whole_suits
from cardhall_bots.house.experts.sipa.habits import odds
from cardhall_bots.house.experts.sipa.rivals import imagine
from cardhall_bots.house.experts.sipa.search import Search
from cardhall_bots.house.experts.sipa.stakes import stakes
from cardhall_bots.house.opinions import Opinion

# In the first two tricks a search is slow, and its rivals are few for the hands that there may be. So habit
# rules out the cards that it likes far less than its favourite, and settles close calls among the rest.
_EARLY = 2
_FAR_LESS = 4  # In log odds.
_HABIT = 0.03  # Points for each unit of log odds.
_SEARCHES = 4  # To assess a move. After only one, the best move would often be just the luckiest.


def choose(observation: Observation, seed: int) -> str:
    likings = _candidates(observation)
    if len(likings) == 1:
        return next(iter(likings))
    worths = _worths(observation.view, likings, Random(seed))
    # Rounding keeps equal moves equal, whatever the last digits of the sums.
    return max(likings, key=lambda move: round(worths[move] + _HABIT * likings[move], 9))


def assess(observation: Observation, move: str) -> Opinion:
    view, legal = observation.view, observation.legal
    assert view.sipa
    rng = Random(view.step)
    searches = [_worths(view, legal, rng) for _ in range(_SEARCHES)]
    worths = {each: sum(search[each] for search in searches) / _SEARCHES for each in legal}
    best = max(worths, key=worths.__getitem__)
    return Opinion("reply" if view.sipa.lead else "lead", (best,), worths[best] - worths[move])


def _candidates(observation: Observation) -> dict[str, float]:
    """The moves that are worth a search, and the log odds that habit gives each."""
    view, shown = observation.view, observation.view.sipa
    assert shown and view.seat is not None
    if len(shown.tricks) >= _EARLY:
        return dict.fromkeys(observation.legal, 0.0)
    led, lacks = number(shown.lead) if shown.lead else None, whole_suits(shown.lacks[1 - view.seat])
    likings = {card: log(weight) for weight, card in odds(card_set(view.hand), led, lacks)}
    least = max(likings.values()) - _FAR_LESS
    return {move: liking for move in observation.legal if (liking := likings[number(move[-2:])]) > least}


def _worths(view: View, moves: Iterable[str], rng: Random) -> dict[str, float]:
    """What one search makes of each move."""
    shown = view.sipa
    assert shown and view.seat is not None
    search, rivals = Search(stakes(view)), imagine(view, rng)
    hand, lacks = card_set(view.hand), whole_suits(shown.lacks[view.seat])
    tricks, sevens = "", 0
    for trick in shown.tricks:
        tricks += "W" if trick.winner == view.seat else "L"
        sevens = sevens + 1 if trick.lead[0] == "7" and trick.winner == trick.leader else 0

    def worth(card: int) -> float:
        if shown.lead:
            return search.replying(card, number(shown.lead), hand, rivals, tricks, sevens, lacks)
        return search.leading(card, hand, rivals, tricks, sevens, lacks)

    return {move: worth(number(move[-2:])) for move in moves}
