"""Gin Rummy. The rules and rulings are in docs/games/gin-rummy.md."""

from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall.engine.cards import BIT, Card, CardSet, card_set, names
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.game import Game
from cardhall.engine.games import workings
from cardhall.engine.moves import Move, Takes, not_held, reader, spell_meld
from cardhall.engine.options import MAX_TURNS, Option, Options, usual_options
from cardhall.engine.rummy import piles
from cardhall.engine.rummy.deadwood import best_layoffs, best_meldings, deadwood
from cardhall.engine.rummy.melds import VALUE, in_order, is_meld, points
from cardhall.engine.rummy.piles import Piles, as_cards, discard_moves
from cardhall.engine.state import Bonus, CommonView, Layoff, RoundResult, State, Value, seat_result

# The phases before a seat has its card. "must-draw" follows two passes.
_OPENINGS = {"offer": ("take", "pass"), "must-draw": ("draw",), "draw": ("draw", "take")}


class Round(Piles, frozen=True):
    knock_limit: int
    discarded: tuple[CardSet, ...]
    declined: tuple[CardSet, ...]
    taken: Card | None = None
    doubled: bool | None = None  # True or unset.


class GinRummyView(Value, frozen=True):
    phase: str
    turns_played: int
    stock_size: int
    discards: tuple[Card, ...]
    knock_limit: int
    known: tuple[Cards, ...]
    discarded: tuple[Cards, ...]
    declined: tuple[Cards, ...]
    taken: Card | None = None
    doubled: bool | None = None  # True or unset.


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    limit = state.options["knock_limit"]
    if state.options["oklahoma"]:
        limit = 0 if rest[0][0] == "A" else VALUE[rest[0]]
    phase = "offer" if state.options["upcard_offer"] else "draw"
    return Round(
        phase=phase,
        turn=1 - state.dealer,
        turns_played=0,
        hands=hands,
        stock=rest[1:],
        discards=rest[:1],
        known=0,
        knock_limit=limit,
        discarded=(0, 0),
        declined=(0, 0),
        doubled=True if state.options["spades_double"] and rest[0][1] == "S" else None,
    )


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    if round.phase != "discard":
        return _OPENINGS[round.phase]
    hand, limit = round.hands[seat], round.knock_limit
    free = hand ^ BIT[round.taken] if round.taken else hand
    moves = discard_moves(free)
    # Letting a card go lowers deadwood by its value at most, which rules out most knocks at once.
    excess = deadwood(hand) - limit
    if excess > 10:
        return moves
    cards = [card for card in names(free) if VALUE[card] >= excess]
    moves += tuple([f"knock {card}" for card in cards if deadwood(hand ^ BIT[card]) <= limit])
    return (*moves, "big-gin") if excess + limit == 0 and options["big_gin"] else moves


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    verb = move.verb
    if round.phase != "discard":
        if verb not in _OPENINGS[round.phase]:
            raise _wrong_opening(round.phase, move)
    elif move.bit:
        if not round.hands[seat] & move.bit:
            raise not_held(move.card)
        if move.card == round.taken:
            raise piles.just_taken(move.card)
        if verb == "knock":
            _check_knock(round.hands[seat] ^ move.bit, move.melds, round.knock_limit)
    elif verb != "big-gin":
        raise piles.already_drawn()
    elif not options["big_gin"]:
        raise IllegalMove("this game is played without Big Gin", rule="big-gin-off")
    elif deadwood(round.hands[seat]):
        raise IllegalMove("Big Gin needs all eleven cards in melds", rule="not-big-gin")


def _wrong_opening(phase: str, move: Move) -> IllegalMove:
    if phase == "offer":
        return IllegalMove("the upcard is on offer: take it or pass", rule="take-or-pass")
    if move.verb == "pass":
        return IllegalMove("you may pass only while the first upcard is on offer", rule="cannot-pass")
    if move.verb == "take":
        return IllegalMove("both players passed the upcard, so you must draw", rule="upcard-refused")
    return piles.must_draw(move)


def _check_knock(hand: CardSet, melds: tuple[CardSet, ...], limit: int) -> None:
    loose = hand
    for meld in melds:
        if not is_meld(meld):
            raise IllegalMove(f"{spell_meld(meld)} is neither a set nor a run", rule="not-a-meld")
        if meld & ~hand:
            raise IllegalMove(f"{names(meld & ~hand)[0]} is not among your ten cards", rule="card-not-held")
        if meld & ~loose:
            raise IllegalMove(f"{names(meld & ~loose)[0]} is in two melds", rule="melds-overlap")
        loose ^= meld
    left = points(loose) if melds else deadwood(hand)
    if left > limit:
        raise IllegalMove(f"that leaves {left} deadwood, and the limit is {limit}", rule="too-much-deadwood")


def _flip(pair: tuple[CardSet, ...], seat: int, bit: CardSet) -> tuple[CardSet, CardSet]:
    """The two hands, with a card moved into or out of one."""
    return (pair[0], pair[1] ^ bit) if seat else (pair[0] ^ bit, pair[1])


def _note(pair: tuple[CardSet, ...], seat: int, bit: CardSet) -> tuple[CardSet, CardSet]:
    return (pair[0], pair[1] | bit) if seat else (pair[0] | bit, pair[1])


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    verb = move.verb
    if move.bit:
        turns = round.turns_played + 1
        round = replace(
            round,
            phase="draw",
            turn=1 - seat,
            turns_played=turns,
            hands=_flip(round.hands, seat, move.bit),
            discards=(*round.discards, move.card),
            known=round.known & ~move.bit,
            discarded=_note(round.discarded, seat, move.bit),
            taken=None,
        )
        if verb == "knock":
            return _show_down(round, seat, move, state)
        if len(round.stock) == 2 or turns == state.options["max_turns"]:
            return replace(round, phase="over"), RoundResult(state.round, "void", (seat_result(0),) * 2)
        return round, None
    if verb == "big-gin":
        return _show_down(round, seat, move, state)
    upcard = round.discards[-1]
    bit = BIT[upcard]
    if verb == "take":
        hands, pile = _flip(round.hands, seat, bit), round.discards[:-1]
        return replace(
            round, phase="discard", hands=hands, discards=pile, known=round.known | bit, taken=upcard
        ), None
    declined = _note(round.declined, seat, bit)
    if verb == "draw":
        hands = _flip(round.hands, seat, BIT[round.stock[0]])
        return replace(round, phase="discard", hands=hands, stock=round.stock[1:], declined=declined), None
    phase = "must-draw" if seat == state.dealer else "offer"
    return replace(round, phase=phase, turn=1 - seat, declined=declined), None


def _show_down(round: Round, knocker: int, move: Move, state: State) -> tuple[Round, RoundResult]:
    hand, other = round.hands[knocker], round.hands[1 - knocker]
    choices = [move.melds] if move.melds else list(best_meldings(hand))
    melds = choices[0]
    own = points(hand ^ sum(melds))
    laid: dict[Card, int] = {}
    if own == 0:
        theirs = deadwood(other)
        winner, reason = knocker, "big-gin" if move.verb == "big-gin" else "gin"
    else:
        defences = [best_layoffs(other, choice) for choice in choices]
        melds, (theirs, laid) = max(zip(choices, defences), key=lambda pair: pair[1][0])
        winner, reason = (knocker, "knock") if own < theirs else (1 - knocker, "undercut")
    bonus = 0 if reason == "knock" else state.options[reason.replace("-", "_") + "_bonus"]
    shown = {
        knocker: (own, melds, {}),
        1 - knocker: (theirs, next(best_meldings(other ^ card_set(list(laid)))), laid),
    }
    won = (abs(theirs - own) + bonus) * (2 if round.doubled else 1)
    doubling: dict[str, Any] = {"multiplier": 2} if round.doubled else {}
    seats = tuple(
        seat_result(
            won if seat == winner else 0,
            cards=names(round.hands[seat]),
            melds=tuple(Cards(in_order(meld)) for meld in its_melds),
            layoffs=tuple(Layoff(card, meld) for card, meld in its_layoffs.items()),
            deadwood=left,
            bonus=bonus if seat == winner else 0,
            **doubling,
        )
        for seat, (left, its_melds, its_layoffs) in sorted(shown.items())
    )
    round = replace(round, phase="over", known=hand | other, taken=None)
    return round, RoundResult(state.round, reason, seats, winner, knocker)


def bonuses(state: State, winner: int) -> tuple[Bonus, ...]:
    options = state.options
    shutout = options["shutout"] and state.rounds_won[winner] == state.round
    earned = [
        Bonus(winner, "shutout", state.scores[winner] if shutout else 0),
        Bonus(winner, "game", options["game_bonus"]),
        *(Bonus(seat, "line", won * options["line_bonus"]) for seat, won in enumerate(state.rounds_won)),
    ]
    return tuple(bonus for bonus in earned if bonus.points)


def show(round: Round, options: Options) -> GinRummyView:
    hands, known, discarded, declined = round.hands, round.known, round.discarded, round.declined
    return GinRummyView(
        round.phase,
        round.turns_played,
        len(round.stock),
        round.discards,
        round.knock_limit,
        (as_cards(hands[0] & known), as_cards(hands[1] & known)),
        (as_cards(discarded[0]), as_cards(discarded[1])),
        (as_cards(declined[0]), as_cards(declined[1])),
        round.taken,
        round.doubled,
    )


def sample(view: CommonView, shown: GinRummyView, rng: Random) -> Round:
    sure = piles.sure_hands(view, shown.known)
    hands, stock = piles.fill_hands(
        sure, view.hand_sizes, piles.unseen_cards(card_set(shown.discards), *sure), rng
    )
    return Round(
        phase=shown.phase,
        turn=piles.seat_to_move(view),
        turns_played=shown.turns_played,
        hands=hands,
        stock=stock,
        discards=shown.discards,
        known=sum(card_set(known.cards) for known in shown.known),
        knock_limit=shown.knock_limit,
        discarded=tuple(card_set(each.cards) for each in shown.discarded),
        declined=tuple(card_set(each.cards) for each in shown.declined),
        taken=shown.taken,
        doubled=shown.doubled,
    )


def validate(round: Round, state: State) -> None:
    piles.validate(round, state)
    piles.validate_taken(round, round.taken, round.hands[round.turn] & round.known)
    require(
        len(round.discarded) == len(round.declined) == 2, "discarded and declined need a list for each seat"
    )
    options = state.options
    limits = range(11) if options["oklahoma"] else (options["knock_limit"],)
    require(round.knock_limit in limits, "the knock limit does not fit the options")
    require(round.doubled in (None, options["spades_double"] or None), "doubled does not fit the options")
    face_up = card_set(round.discards) | round.known
    for cards in round.discarded + round.declined:
        require(not cards & ~face_up, "a card that was discarded or declined has vanished")
    sizes = round.hands[round.turn].bit_count(), round.hands[1 - round.turn].bit_count()
    if round.phase == "over":
        require(sorted(sizes) in ([10, 10], [10, 11]), "a hand has the wrong size")
    elif round.phase == "discard":
        require(sizes == (11, 10) and len(round.stock) >= 2, "a hand or the stock has the wrong size")
    else:
        require(round.phase in _OPENINGS, "the phase is unknown")
        require(sizes == (10, 10) and 2 < len(round.stock) <= 31, "a hand or the stock has the wrong size")
        if round.phase != "draw":
            first = options["upcard_offer"] and round.turns_played == 0 and len(round.stock) == 31
            require(first, "the upcard is offered only at the start of a round")


GAME = Game(
    id="gin-rummy",
    name="Gin Rummy",
    hand_sizes={2: 10},
    options=(
        *usual_options(target=100),
        MAX_TURNS,
        Option("knock_limit", 10, "the most deadwood that a knock may leave", 0, 10),
        Option("gin_bonus", 25, "points for a knock with no deadwood", 0, 1000),
        Option("big_gin_bonus", 31, "points for all eleven cards in melds", 0, 1000),
        Option("undercut_bonus", 25, "points for a defender with no more deadwood than the knocker", 0, 1000),
        Option("game_bonus", 100, "points for the winner of the game", 0, 1000),
        Option("line_bonus", 25, "points at the end, for each round won", 0, 1000),
        Option("shutout", True, "winning every round doubles the winner's points"),
        Option("big_gin", True, "Big Gin may be called"),
        Option("upcard_offer", True, "a round opens with the offer of the upcard"),
        Option("oklahoma", False, "the first upcard's value is the knock limit, and an ace makes it 0"),
        Option("spades_double", False, "a spade as the first upcard doubles the round", house_rule=True),
    ),
    round_type=Round,
    face_up=("discards",),
    face_down=("stock",),
    read=reader(
        {
            "draw": Takes.NOTHING,
            "take": Takes.NOTHING,
            "pass": Takes.NOTHING,
            "discard": Takes.CARD,
            "knock": Takes.CARD_AND_MELDS,
            "big-gin": Takes.NOTHING,
        }
    ),
    begin=begin,
    acting=piles.acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_deal=piles.tell_deal,
    tell_move=piles.tell_move,
    show=show,
    sample=sample,
    validate=validate,
    bonuses=bonuses,
    working=workings.gin_rummy,
    is_ace_high=lambda options: False,
)
