"""Why a round ended, why the game then goes on or ends, and how its bonuses add up."""

from cardhall.engine.games import GAMES
from cardhall.engine.games.workings import figures
from cardhall.engine.play import progress
from cardhall.engine.reasons import ZERO, GameExplanation, Reason, RoundExplanation, Working, reason
from cardhall.engine.state import Bonus, RoundResult, State, sole_leader


def explain_round(state: State) -> RoundExplanation:
    """Of the state's last round. The table may be that round's own, or the next one's."""
    result = state.last_round
    assert result
    seats = tuple(_working(state.game, result, seat) for seat in range(len(state.scores)))
    return RoundExplanation(result.round, _ending(state, result), seats, _round_points(state), _next(state))


def explain_game(state: State) -> GameExplanation:
    assert state.outcome
    seats = [ZERO.plus(points, reason("round-points")) for points in _round_points(state)]
    for bonus in state.outcome.bonuses:
        seats[bonus.seat] = seats[bonus.seat].plus(bonus.points, _bonus(state, bonus))
    ending = _next(state)
    if ending.code == "target" and ending.seat != sole_leader(state.scores):
        ending = Reason("target-before-bonuses", (), ending.details, ending.seat)
    return GameExplanation(ending, tuple(seats))


def _round_points(state: State) -> tuple[int, ...]:
    """The scores without the bonuses of the game's end."""
    scores = list(state.scores)
    for bonus in state.outcome.bonuses if state.outcome else ():
        scores[bonus.seat] -= bonus.points
    return tuple(scores)


def _working(game: str, result: RoundResult, seat: int) -> Working:
    working = GAMES[game].working
    if working is None:
        return ZERO.plus(result.seats[seat].points, Reason("round-score", (), result.seats[seat].details))
    if result.reason in ("void", "stalemate"):
        return ZERO.plus(0, reason("void-round"))
    return working(result, seat)


def _ending(state: State, result: RoundResult) -> Reason:
    if GAMES[state.game].is_plugin:
        return reason("round-over", result.ended_by)
    if result.reason in ("void", "stalemate", "max-turns"):
        return _why_stopped(state, result)
    if result.reason in ("knock", "undercut") and (knocker := result.ended_by) is not None:
        own, theirs = (figures(result, seat)["deadwood"] for seat in (knocker, 1 - knocker))
        return reason(result.reason, knocker, deadwood=own, defender_deadwood=theirs)
    ending = GAMES[state.game].ending
    return ending(result) if ending else reason(result.reason, result.ended_by)


def _why_stopped(state: State, result: RoundResult) -> Reason:
    most = state.options["max_turns"]
    if result.reason != "max-turns" and state.round != result.round:
        return reason("stock-or-turns", max_turns=most)  # Only the round's own table could say which.
    if result.reason == "max-turns" or state.table.turns_played == most:
        return reason("max-turns", max_turns=most)
    if result.reason == "void":
        return reason("stock-low", stock_size=len(state.table.stock))
    return reason("stock-spent", reshuffles=state.table.reshuffles_used)


def _next(state: State) -> Reason:
    scores, target = _round_points(state), state.options["target"]
    score, goal = progress(state.game, scores), "limit" if GAMES[state.game].penalties else "target"
    if state.outcome is None:
        return reason(f"below-{goal}" if score < target else f"tied-at-{goal}", score=score, target=target)
    if state.outcome.reason == "target":
        return reason(goal, sole_leader(scores), score=score, target=target)
    return reason("max-rounds", max_rounds=state.options["max_rounds"])


def _bonus(state: State, bonus: Bonus) -> Reason:
    code, won = f"{bonus.name}-bonus", state.rounds_won[bonus.seat]
    if bonus.name == "line" and "line_bonus" in state.options:
        return reason(code, rounds=won, each=state.options["line_bonus"])
    return reason(code, rounds=won) if bonus.name == "shutout" else reason(code)
