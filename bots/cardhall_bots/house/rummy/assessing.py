"""What the experts of Rummy and Rummy 500 think of a move: the best plan after it, beside their own."""

from cardhall.engine.views import Observation
from cardhall_bots.house.learned import Judge, Plan, best
from cardhall_bots.house.opinions import Opinion
from cardhall_bots.house.rummy.turns import RUMMY_WON, Turn


def opinion(observation: Observation, move: str, judge: Judge) -> Opinion:
    turn = Turn(observation, judge)
    own = best(list(turn.plans()))
    verb, *words = move.split()
    kind = "draw" if verb in ("take", "pass") else verb
    if move == own.moves[0]:
        return Opinion(kind, own.moves, 0)

    def points(plan: Plan) -> float:
        if plan.worth != RUMMY_WON:
            return plan.worth
        others = len(observation.view.scores) - 1
        return turn.outlook.their_hands * others * (2 if turn.outlook.may_double else 1)

    made = best(list(turn.beginning_with(move)))
    if own.moves[0].startswith("dig"):
        kind = "dig"
    elif verb == "discard":
        # A discard is also a choice to put nothing more down. The kind is the choice that cost more.
        after_plays = best(list(turn.ending_with(words[0])))
        if after_plays.moves != made.moves and points(after_plays) > (points(own) + points(made)) / 2:
            kind = after_plays.moves[0].split()[0]
    return Opinion(kind, own.moves, points(own) - points(made))
