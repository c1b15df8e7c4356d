"""Each game's sum for a seat's points in a round, from the round's result, which everybody has seen."""

from collections import Counter

from cardhall.engine.reasons import ZERO, Reason, Working, reason
from cardhall.engine.state import RoundResult


def figures(result: RoundResult, seat: int) -> Counter[str]:
    """The seat's details by name. A state from outside may lack one, which then counts as 0."""
    return Counter({detail.name: detail.value for detail in result.seats[seat].details})


def gin_rummy(result: RoundResult, seat: int) -> Working:
    if seat != result.winner:
        return ZERO.plus(0, reason("lost-round"))
    points = ZERO.plus(*_deadwood(result, 1 - seat))
    if result.reason in ("knock", "undercut"):
        points = points.minus(*_deadwood(result, seat))
    own = figures(result, seat)
    if result.reason != "knock":
        points = points.plus(own["bonus"], reason(f"{result.reason}-bonus"))
    return points.times(own["multiplier"], reason("spades-double")) if own["multiplier"] else points


def _deadwood(result: RoundResult, seat: int) -> tuple[int, Reason]:
    shown = result.seats[seat]
    used = {*(card for meld in shown.melds for card in meld.cards), *(each.card for each in shown.layoffs)}
    loose = tuple(card for card in shown.cards if card not in used)
    return figures(result, seat)["deadwood"], reason("deadwood", seat, loose, laid_off=len(shown.layoffs))


def _hand(result: RoundResult, seat: int) -> tuple[int, Reason]:
    return figures(result, seat)["hand"], reason("hand", seat, result.seats[seat].cards)


def rummy(result: RoundResult, seat: int) -> Working:
    if seat != result.winner:
        return ZERO.plus(0, reason("lost-round"))
    points = ZERO
    for other in range(len(result.seats)):
        if other != seat:
            points = points.plus(*_hand(result, other))
    return points.times(2, reason("going-rummy")) if result.reason == "going-rummy" else points


def rummy_500(result: RoundResult, seat: int) -> Working:
    melded = tuple(card for meld in result.seats[seat].melds for card in meld.cards)
    points = ZERO.plus(figures(result, seat)["melded"], reason("melded", seat, melded))
    return points.minus(*_hand(result, seat))


def sipa(result: RoundResult, seat: int) -> Working:
    own = figures(result, seat)
    if seat != result.winner:
        return ZERO.plus(0, reason("lost-last-trick", tricks=own["tricks"]))
    if own["sevens"]:
        points = ZERO.plus(2 * own["sevens"], reason("sevens", sevens=own["sevens"], each=2))
    else:
        points = ZERO.plus(1, reason("last-trick"))
    match result.reason:
        case "sublime":
            return points.times(2, reason("sublime", bars=own["bars"]))
        case "nice":
            return points.plus(2, reason("nice", bars=own["bars"]))
        case "good":
            return points.plus(1, reason("good", bars=own["bars"]))
        case "combo-breaker":
            return points.plus(1, reason("combo-breaker"))
    return points


def syncd(result: RoundResult, seat: int) -> Working:
    own = figures(result, seat)
    place = reason("place", bid=own["bid"], tricks=own["tricks"], miss=own["miss"])
    return ZERO.plus(len(result.seats), reason("players")).minus(own["place"], place)


def sipa_ending(result: RoundResult) -> Reason:
    return reason("last-trick", result.winner)


def syncd_ending(result: RoundResult) -> Reason:
    miss = min(figures(result, seat)["miss"] for seat in range(len(result.seats)))
    return reason("tied-bids" if result.winner is None else "closest-bid", result.winner, miss=miss)
