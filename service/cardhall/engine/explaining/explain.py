"""What there is to explain in a state, or in a log of moves."""

from bisect import bisect_left
from operator import itemgetter

from cardhall.engine.events import Log
from cardhall.engine.explaining.endings import explain_game, explain_round
from cardhall.engine.explaining.tricks import explain_trick
from cardhall.engine.games import GAMES
from cardhall.engine.reasons import Explanation, TrickExplanation
from cardhall.engine.state import State


def explain(state: State, log: Log | None = None, since: int = 0) -> Explanation | None:
    """The tricks, rounds and game that ended in `log` from `since` on, or None. Anybody may see it all.

    With no log, those that the state recalls: this round's tricks, the last round and the outcome.
    """
    if log is None:
        played = () if GAMES[state.game].is_plugin else getattr(state.table, "tricks", ())
        taken = range(1, len(played) + 1)
        tricks = [explain_trick(state.table, state.round, number) for number in taken]
        scored = [state] if state.last_round else []
    else:
        tricks, scored = _in_log(log, since, state.round)
    if not tricks and not scored:
        return None
    game = explain_game(scored[-1]) if scored and scored[-1].outcome else None
    return Explanation(tuple(tricks), tuple(map(explain_round, scored)), game)


def _in_log(log: Log, since: int, round: int) -> tuple[list[TrickExplanation], list[State]]:
    """It goes backwards, since a table does not know its round, but the end of that round does."""
    tricks, scored = [], []
    for _, kept in reversed(log.kept[bisect_left(log.kept, since, key=itemgetter(0)) :]):
        if isinstance(kept, State):
            scored.append(kept)
            round = kept.round
        else:
            tricks.append(explain_trick(kept, round, len(kept.tricks)))
    return tricks[::-1], scored[::-1]
