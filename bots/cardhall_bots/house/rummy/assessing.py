"""What the experts of Rummy and Rummy 500 think of a move: the best plan after it, beside their own."""

from cardhall.engine.views import Observation
from cardhall_bots.house.learned import Judge, Plan, best
from cardhall_bots.house.opinions import Opinion
from cardhall_bots.house.rummy.turns import RUMMY_WON, Turn

# Rummy's expert always goes out, so its network never learnt what waiting is worth, and overrates it.
# Among two, three and five experts, one that waited a turn kept 50 to 65% of what going out would win.
_KEPT_BY_WAITING = 0.6


def opinion(observation: Observation, move: str, judge: Judge) -> Opinion:
    turn = Turn(observation, judge)
    own = best(list(turn.plans()))
    if move == own.moves[0]:
        return Opinion(_kind(move), own.moves, 0)
    made = best(list(turn.beginning_with(move)))
    cost = _cost_of_waiting(turn, made) if own.worth == RUMMY_WON else own.worth - made.worth
    return Opinion(_kind(_choice_at_fault(turn, own, made)), own.moves, cost)


def _kind(move: str) -> str:
    return "draw" if move in ("take", "pass") else move.split()[0]


def _cost_of_waiting(turn: Turn, made: Plan) -> float:
    """In Rummy, where the expert would go out."""
    outlook = turn.outlook
    is_ready = made.moves == ("draw",) and not turn.arrangements(outlook.hand, turn.melds)[0].loose
    if made.worth == RUMMY_WON or is_ready:
        return 0
    won = outlook.their_hands * (len(outlook.shown.known) - 1) * (2 if outlook.may_double else 1)
    return won - min(made.worth, _KEPT_BY_WAITING * won)


def _choice_at_fault(turn: Turn, own: Plan, made: Plan) -> str:
    """The move that names the kind of decision: the bot's, or one that it left out."""
    move, goes_out = made.moves[0], not own.features
    if own.moves[0].startswith("dig") or (goes_out and move.startswith("discard")):
        return own.moves[0]
    if move.startswith("discard"):
        # A discard is also a choice to put nothing more down. Which of the two cost more?
        after_plays = best(list(turn.ending_with(move[-2:])))
        if after_plays.worth - made.worth > own.worth - after_plays.worth:
            return after_plays.moves[0]
    return move
