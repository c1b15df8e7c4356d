"""A replayed record, as `cardhall replay` prints it."""

from itertools import groupby

import cardhall
from cardhall import Log, RoundResult, State
from cardhall.engine.record import Fault, Record
from cardhall_tournament.config.record_file import BadRecord
from cardhall_tournament.report.games.rounds import is_one_round
from cardhall_tournament.report.text import clip


def position_json(record: Record, state: State) -> dict[str, object]:
    is_one = is_one_round(record)
    if is_one and not state.outcome and record.result:
        # The engine has dealt the next round, which this record does not play.
        ended = {"round": state.round - 1, "scores": state.scores, "places": record.result.places}
        return {"finished": False, **ended, "turns": [], "one_round": True}
    return {
        "finished": state.outcome is not None,
        "round": state.round,
        "scores": state.scores,
        "places": state.outcome.places if state.outcome else (),
        "turns": [{"seat": seat, "legal": cardhall.legal(state, seat)} for seat in state.acting_seats],
    } | ({"one_round": True} if is_one else {})


def error_json(bad: BadRecord) -> dict[str, object]:
    error = {"move_index": bad.move_index, "reason": bad.error.reason, "rule": bad.error.rule or None}
    given = {key: value for key, value in error.items() if value is not None}
    return {"error": given | {"message": str(bad.error)}}


def game_text(record: Record, state: State, log: Log) -> str:
    """Round by round: the hands, the moves and the scoring."""
    players = range(record.players)
    lines = [f"  seat {seat} is {clip(name)}" for seat, name in enumerate(record.bots)]
    hands = [[event.cards for event in log.seen_by(seat) if event.kind == "hand"] for seat in players]
    ends = [(event.step, event.result) for event in log.seen_by(None) if event.result]
    is_one, faults = is_one_round(record), record.result.faults if record.result else ()
    forfeited_at = {fault.seat: fault.move_index for fault in faults}
    numbers = [event.number for event in log.seen_by(None) if event.kind == "deal"]

    def mover(index: int) -> str:
        seat = record.moves[index].seat
        return (
            f"house for seat {seat}" if index >= forfeited_at.get(seat, len(record.moves)) else f"seat {seat}"
        )

    first, is_over = 0, state.outcome or is_one
    for index, (last, result) in enumerate(ends if is_over else [*ends, (len(record.moves), None)]):
        lines.append(f"  round {numbers[index]}")
        lines += [f"    seat {seat} holds {' '.join(hands[seat][index])}" for seat in players]
        for who, group in groupby(range(first, last), mover):
            turn = [*group]
            moves = ", ".join(" ".join(record.moves[at].move.split()) for at in turn)
            lines.append(f"    move {turn[0] + 1}, {who}: {moves}")
        lines += _scoring(result) if result else []
        first = last
    scores = _spaced(state.scores)
    if is_one and record.result:
        places = _spaced(record.result.places)
        lines.append(f"  this is one round, and not a whole game: scores {scores}, places {places}")
    elif state.outcome and faults and record.result:
        lines.append(f"  finished: scores {scores}, places {_spaced(record.result.places)} after forfeits")
    elif state.outcome:
        lines.append(f"  finished: scores {scores}, places {_spaced(state.outcome.places)}")
    elif record.result and len(forfeited_at) >= record.players - 1:
        lines.append(f"  ended early: scores {scores}, places {_spaced(record.result.places)}")
        lines += [f"  {_named(record, seat)} won" for seat in players if seat not in forfeited_at]
    else:
        lines.append(f"  not finished: scores {scores}")
        lines += [
            f"  seat {seat} may: {', '.join(cardhall.legal(state, seat))}" for seat in state.acting_seats
        ]
    return "\n".join([*lines, *map(_fault, faults)])


def _named(record: Record, seat: int) -> str:
    return f"seat {seat} ({clip(record.bots[seat])})" if seat < len(record.bots) else f"seat {seat}"


def _fault(fault: Fault) -> str:
    if fault.kind == "resigned":
        return f"  seat {fault.seat} resigned at move {fault.move_index + 1}"
    detail = f": {clip(fault.detail, 600)}" if fault.detail else ""
    return f"  seat {fault.seat} forfeited at move {fault.move_index + 1} ({clip(fault.kind)}){detail}"


def _spaced(numbers: tuple[int, ...]) -> str:
    return " ".join(map(str, numbers))


def _scoring(result: RoundResult) -> list[str]:
    lines = [f"    the round ends: {result.reason}"]
    for seat, each in enumerate(result.seats):
        details = ", ".join(f"{detail.name} {detail.value}" for detail in each.details)
        lines.append(f"    seat {seat} scores {each.points}" + (f" ({details})" if details else ""))
    return lines
