"""What the experts of Rummy and Rummy 500 think of a move: the best plan after it, beside their own."""

from collections.abc import Iterator

from cardhall.engine.views import Observation
from cardhall_bots.house.experts.plans import Plan, best, lead
from cardhall_bots.house.experts.rummy.turns import Turn
from cardhall_bots.house.opinions import Opinion

# Rummy's expert always goes out, so its network never learnt what waiting is worth, and overrates it.
# Among two, three and five experts, one that waited a turn kept 50 to 65% of what going out would win.
_KEPT_BY_WAITING = 0.6


def assess(observation: Observation, move: str) -> Opinion:
    turn, view = Turn(observation), observation.view
    own = _best(turn, turn.plans())
    if move == own.moves[0]:
        return Opinion(_kind(move), own.moves, 0)
    made = _best(turn, turn.beginning_with(move))
    if view.rummy and own.ends_round:
        cost = _cost_of_waiting(turn, own, made)
    else:
        cost = lead(view, own) - lead(view, made)
    return Opinion(_kind(_choice_at_fault(turn, own, made)), own.moves, cost)


def _best(turn: Turn, plans: Iterator[Plan]) -> Plan:
    return best(turn.view, turn.shortlist(plans))


def _kind(move: str) -> str:
    return "draw" if move in ("take", "pass") else move.split()[0]


def _cost_of_waiting(turn: Turn, going_out: Plan, made: Plan) -> float:
    is_ready = made.moves == ("draw",) and not turn.arrangements(turn.outlook.hand, turn.melds)[0].loose
    if made.ends_round or is_ready:
        return 0
    won = lead(turn.view, going_out)
    return won - min(lead(turn.view, made), _KEPT_BY_WAITING * won)


def _choice_at_fault(turn: Turn, own: Plan, made: Plan) -> str:
    """The move that names the kind of decision: the bot's, or one that it left out."""
    move = made.moves[0]
    if own.moves[0].startswith("dig") or (own.ends_round and move.startswith("discard")):
        return own.moves[0]
    if move.startswith("discard"):
        # A discard is also a choice to put nothing more down. Which of the two cost more?
        after_plays = _best(turn, turn.ending_with(move[-2:]))
        if 2 * lead(turn.view, after_plays) > lead(turn.view, own) + lead(turn.view, made):
            return after_plays.moves[0]
    return move
