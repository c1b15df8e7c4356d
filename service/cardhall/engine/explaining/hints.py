"""What a move does for the seat that would make it. These are facts of its view, whoever chose the move."""

from typing import Any

from cardhall.engine.cards import ANY_BIT, Card, card_set, plus
from cardhall.engine.errors import IllegalMove, quote
from cardhall.engine.explaining.arranging import arrange, can_arrange
from cardhall.engine.games import GAMES, View, sipa
from cardhall.engine.games.rummy_500 import dug_cards
from cardhall.engine.games.sipa import SipaView
from cardhall.engine.games.syncd import SyncdView
from cardhall.engine.games.tricks import beats
from cardhall.engine.moves import Move
from cardhall.engine.reasons import Reason, reason
from cardhall.engine.rummy.melding import melding_moves
from cardhall.engine.views import Observation


def explain_move(observation: Observation, move: str) -> Reason:
    """Says what a move does, as the code of a hint.

    A move that is not in `observation.legal` is refused with the rule `not-listed`.
    """
    view, legal = observation.view, observation.legal
    rules = GAMES[view.game]
    read = rules.read(move)
    if read.text not in legal:
        raise IllegalMove(f"{quote(read.text)} is not among the observation's legal moves", rule="not-listed")
    if view.rummy_500 and view.rummy_500.dug:
        return reason("play-dug-card", cards=(view.rummy_500.dug,))
    if len(legal) == 1:
        return reason("only-move")
    if view.plugin:
        return reason("bot-choice")
    if rules.is_ace_high:
        return _rummy(view, getattr(view, rules.field), read, legal)
    playable = [rules.read(each).card for each in legal]
    if view.sipa:
        return _sipa(view, view.sipa, read.card, playable)
    assert view.syncd
    return _syncd(view, view.syncd, read, playable)


def _rummy(view: View, table: Any, move: Move, legal: tuple[str, ...]) -> Reason:
    if move.verb == "pass" and view.rummy_500:
        return reason("end-round")
    if move.verb in ("take", "draw", "pass"):
        return _about_upcard(view, table, move.verb == "take")
    if move.verb == "dig":
        return reason("dig", cards=dug_cards(table.discards, move))
    if move.verb == "big-gin":
        return reason("big-gin")
    cards = move.cards or (move.card,)
    if len(cards) == len(view.hand):
        return reason("go-out", cards=cards)
    if move.verb in ("meld", "layoff"):
        return reason(move.verb, cards=cards)
    if not can_arrange(card_set(view.hand)):
        return reason("discard-from-many", cards=cards)
    after = {each.card: each.deadwood for each in arrange(view.game, view.hand, view.options).discards}
    left, least = after[move.card], min(after[card] for card in after if f"discard {card}" in legal)
    if move.verb == "knock":
        code, figures = ("knock", {"deadwood": left, "limit": table.knock_limit}) if left else ("gin", {})
        return reason(code, None, cards, **figures)
    if left == least:
        return reason("discard-best", cards=cards, deadwood=left)
    return reason("discard-other", cards=cards, deadwood=left, least=least)


def _about_upcard(view: View, table: Any, takes: bool) -> Reason:
    assert view.seat is not None
    is_ace_high = GAMES[view.game].is_ace_high
    assert is_ace_high
    upcard, ace_high = table.discards[-1], is_ace_high(view.options)
    hand = plus(card_set(view.hand), ANY_BIT[upcard])
    plays = melding_moves(getattr(table, "melds", ()), view.seat, hand, ace_high, view.options, upcard)
    if not takes:
        return reason("leave-upcard" if plays else "upcard-no-use", cards=(upcard,))
    if melds := [tuple(play.split()[1].split(",")) for play in plays if play.startswith("meld")]:
        return reason("take-for-meld", cards=max(melds, key=len))
    if plays:
        return reason("take-for-layoff", cards=(upcard,))
    if not can_arrange(hand):
        return reason("take-upcard", cards=(upcard,))
    arranged = arrange(view.game, (*view.hand, upcard), view.options)
    after = {each.card: each.deadwood for each in arranged.discards}
    now = after.pop(upcard)
    then = min(after.values(), default=now)
    if then < now:
        return reason("take-lowers-deadwood", cards=(upcard,), deadwood=now, deadwood_after=then)
    return reason("take-upcard", cards=(upcard,))


def _sipa(view: View, table: SipaView, card: Card, playable: list[Card]) -> Reason:
    if table.lead is None:
        assert view.seat is not None
        seen = {*view.hand, *(each for trick in table.tricks for each in (trick.lead, trick.reply))}
        higher = [other for other in sipa.pack(view.options) if other not in seen and beats(other, card)]
        code = "lead" if higher and card[1] not in table.lacks[1 - view.seat] else "lead-winner"
    elif beats(card, table.lead):
        code = "take-trick"
    else:
        code = "duck" if any(beats(other, table.lead) for other in playable) else "cannot-win"
    return reason(code, cards=(card,))


def _syncd(view: View, table: SyncdView, move: Move, playable: list[Card]) -> Reason:
    trumps = table.trump_card[1]
    if table.lead is None:
        held = sum(card[1] == trumps for card in view.hand)
        high = sum(card[0] in "AK" and card[1] != trumps for card in view.hand)
        return reason("bid", bid=move.number, trumps=held, high_cards=high)
    assert view.seat is not None
    bid, tricks = table.bids[view.seat], table.tricks_won[view.seat]
    if beats(move.card, table.lead, trumps):
        code = "chase-bid" if tricks < bid else "risk-overtrick"
    elif tricks >= bid:
        code = "keep-bid"
    else:
        code = "duck" if any(beats(other, table.lead, trumps) for other in playable) else "cannot-win"
    return reason(code, cards=(move.card,), bid=bid, tricks=tricks)
