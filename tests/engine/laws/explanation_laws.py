"""What holds for the explanation of any move, in every game."""

from operator import add, mul, sub

from msgspec import json

import cardhall
from tests.engine.references import slow, slow_table

OPERATORS = {"+": add, "-": sub, "*": mul}


def check_move(before, seat, move):
    """Gives the move's explanation, once it has passed."""
    log = cardhall.Log()
    after = cardhall.apply(before, seat, move, log)
    told, events = cardhall.explain(after, log), log.seen_by(None)
    tricks = [event for event in events if event.kind == "trick"]
    results = [event.result for event in events if event.result]
    assert (told is not None) == bool(tricks or results)
    if told:
        for trick, event in zip(told.tricks, tricks, strict=True):
            check_trick(trick, event, before)
        for round, result in zip(told.rounds, results, strict=True):
            check_round(round, result, before)
        assert (told.game is None) == (after.outcome is None)
        if told.game:
            assert tuple(map(worked_out, told.game.seats)) == after.outcome.scores
        # Every card that it names is one that a spectator has just seen.
        seen = json.encode([cardhall.view(before, None), [event for event in events if event.kind != "deal"]])
        text = json.encode(told)
        assert all(b'"%b"' % card.encode() in seen for card in slow.PACK if b'"%b"' % card.encode() in text)
    return told


def worked_out(working):
    total = 0
    assert working.terms
    for term in working.terms:
        total = OPERATORS[term.operator](total, term.value)
        assert term.total == total
    assert working.points == total
    return total


def check_round(round, result, before):
    points = [seat.points for seat in result.seats]
    assert round.round == before.round
    assert list(map(worked_out, round.seats)) == points
    assert round.scores == tuple(map(add, before.scores, points))
    assert round.ending.seat == (result.ended_by if "rummy" in before.game else result.winner)
    for term in (term for seat in round.seats for term in seat.terms):
        if term.code in ("deadwood", "hand") and before.game != "rummy-500":
            assert term.value == slow_table.in_hand(term.cards, before.options.get("ace_high", False))


def check_trick(trick, event, before):
    assert (trick.round, trick.number) == (before.round, len(before.table.tricks) + 1)
    assert [play.card for play in trick.plays] == [card for card in (event.card, *event.cards) if card]
    assert trick.winner == event.seat
    rivals = [play for play in trick.plays if play.code == "trumped"] or [
        play for play in trick.plays if play.code != "off-suit"
    ]
    best = max(rivals, key=lambda play: "23456789TJQKA".index(play.card[0]))
    assert (best.seat, best.card) == (trick.winner, trick.card)
    how = "only" if len(rivals) == 1 else "highest"
    assert trick.code == how + ("-trump" if best.code == "trumped" else "-of-suit")
    for play in trick.plays[1:]:
        assert play.card in cardhall.view(before, play.seat).hand
