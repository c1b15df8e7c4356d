"""Whose card was whose in a trick, and why the winner won."""

from typing import Any

from cardhall.engine.games.sipa import SipaTrick
from cardhall.engine.reasons import Play, TrickExplanation


def explain_trick(table: Any, round: int, number: int) -> TrickExplanation:
    """Of SIPA's table or Sync'd's. Tricks count from 1."""
    trick = table.tricks[number - 1]
    if isinstance(trick, SipaTrick):
        leader, answers, trumps = trick.leader, [(1 - trick.leader, trick.reply)], None
    else:
        leader, answers, trumps = None, list(enumerate(trick.cards)), table.trump_card[1]
    codes = {trumps: "trumped", trick.lead[1]: "followed"}  # If trumps are led, a trump follows.
    plays = (
        Play(trick.lead, "led", leader),
        *(Play(card, codes.get(card[1], "off-suit"), seat) for seat, card in answers),
    )
    best = next(play for play in plays if play.seat == trick.winner)
    alone = [play.card[1] for play in plays].count(best.card[1]) == 1
    if best.code == "trumped":
        code = "only-trump" if alone else "highest-trump"
    else:
        code = "only-of-suit" if alone else "highest-of-suit"
    return TrickExplanation(round, number, code, best.card, plays, trick.winner)
