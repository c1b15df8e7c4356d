"""Rummy 500. The rules and rulings are in docs/games/rummy-500.md."""

from functools import lru_cache
from random import Random

from msgspec.structs import replace

from cardhall.engine.cards import ACES, ALL_CARDS, BIT, Card, CardSet, card_set, names, put
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.events import Log
from cardhall.engine.game import Game
from cardhall.engine.moves import Move, Takes, reader
from cardhall.engine.options import MAX_TURNS, Options, usual_options
from cardhall.engine.rummy import melding, piles
from cardhall.engine.rummy.melding import Meld, MeldingRound
from cardhall.engine.rummy.melds import VALUE, extensions, melds_in, points
from cardhall.engine.state import CommonView, RoundResult, State, Value, seat_result, sole_leader

HIGH_ACE = 15
_SHORT_MELDS = [meld for meld in melds_in(ALL_CARDS, True) if meld.bit_count() == 3]
# A card can be melded if and only if one of these is at hand.
_TRIOS = {card: [meld for meld in _SHORT_MELDS if meld & bit] for card, bit in BIT.items()}


class Round(MeldingRound, frozen=True, kw_only=True):
    dug: Card | None = None  # The next move must play this card.


class Rummy500View(Value, frozen=True):
    phase: str
    turns_played: int
    stock_size: int
    discards: tuple[Card, ...]
    melds: tuple[Meld, ...]
    known: tuple[Cards, ...]
    melded: tuple[int, ...]
    taken: Card | None = None
    dug: Card | None = None


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    return Round(
        phase="draw",
        turn=(state.dealer + 1) % len(hands),
        turns_played=0,
        hands=hands,
        stock=rest[1:],
        discards=rest[:1],
        known=0,
        melds=(),
    )


def _openings(melds: tuple[Meld, ...]) -> CardSet:
    """The cards that could be laid off."""
    cards = 0
    for meld in melds:
        cards |= extensions(meld.cards, True)
    return cards


def _has_use(card: Card, hand: CardSet, openings: CardSet) -> bool:
    for trio in _TRIOS[card]:
        if trio & hand == trio:
            return True
    return bool(BIT[card] & openings)


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    hand = round.hands[seat]
    if round.dug:
        return tuple(melding.melding_moves(round, hand, BIT[round.dug], True))
    if round.phase != "draw":
        return melding.free_moves(round, seat, True)
    moves = ["draw" if round.stock else "pass", "take"]
    hand |= BIT[round.discards[-1]]
    openings = _openings(round.melds)
    for card in round.discards[-2::-1]:
        hand |= BIT[card]
        if _has_use(card, hand, openings):
            moves.append(f"dig {card}")
    return tuple(moves)


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    if round.phase != "draw":
        if round.dug and not (
            move.verb in ("meld", "layoff") and BIT[round.dug] & (move.bit or move.melds[0])
        ):
            raise IllegalMove(
                f"you dug for {round.dug}, and must meld it or lay it off", rule="must-play-dug-card"
            )
        melding.check_free_move(round, seat, move, True)
    elif move.verb == "dig":
        _check_dig(round, seat, move.card)
    elif move.verb == "draw" and not round.stock:
        raise IllegalMove("the stock is empty: take from the pile, or pass", rule="stock-empty")
    elif move.verb == "pass" and round.stock:
        raise IllegalMove("you may pass only when the stock is empty", rule="cannot-pass")
    elif move.verb not in ("draw", "take", "pass"):
        raise piles.must_draw(move)


def _check_dig(round: Round, seat: int, card: Card) -> None:
    if card not in round.discards:
        raise IllegalMove(f"{card} is not in the discard pile", rule="not-in-pile")
    if card == round.discards[-1]:
        raise IllegalMove(f"{card} is on top of the pile: take it instead", rule="dig-top-card")
    hand = round.hands[seat] | card_set(round.discards[round.discards.index(card) :])
    if not _has_use(card, hand, _openings(round.melds)):
        raise IllegalMove(f"you could neither meld {card} nor lay it off", rule="no-use-for-dug-card")


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    if move.verb == "pass":
        return _score(round, "pass", seat, state)
    if move.verb == "dig":
        depth = round.discards.index(move.card)
        cards = card_set(round.discards[depth:])
        hands, pile = put(round.hands, seat, round.hands[seat] | cards), round.discards[:depth]
        return replace(
            round, phase="discard", hands=hands, discards=pile, known=round.known | cards, dug=move.card
        ), None
    round = melding.apply(replace(round, dug=None) if round.dug else round, seat, move, True)
    if not round.hands[seat]:
        return _score(round, "out", seat, state)
    if round.turns_played == state.options["max_turns"]:
        return _score(round, "max-turns", None, state)
    return round, None


def hand_value(hand: CardSet) -> int:
    return points(hand) + (HIGH_ACE - 1) * (hand & ACES).bit_count()


@lru_cache(maxsize=64)
def _melded(melds: tuple[Meld, ...], players: int) -> tuple[int, ...]:
    """What each seat's cards on the table are worth."""
    totals = [0] * players
    for meld in melds:
        low_ace = meld.cards[1][0] == "2"
        for card, owner in zip(meld.cards, meld.owners):
            totals[owner] += HIGH_ACE if card[0] == "A" and not low_ace else VALUE[card]
    return tuple(totals)


def _score(round: Round, reason: str, ended_by: int | None, state: State) -> tuple[Round, RoundResult]:
    seats = tuple(
        seat_result(
            melded - hand_value(hand),
            cards=names(hand),
            melds=melding.played_by(round, seat),
            melded=melded,
            hand=hand_value(hand),
        )
        for seat, (hand, melded) in enumerate(zip(round.hands, _melded(round.melds, len(round.hands))))
    )
    winner = sole_leader(tuple(seat.points for seat in seats))
    return replace(round, phase="over", known=sum(round.hands)), RoundResult(
        state.round, reason, seats, winner, ended_by
    )


def tell_move(log: Log, before: Round, seat: int, move: Move, after: Round) -> None:
    if move.verb == "dig":
        log.tell_all("dig", seat, move.card, before.discards[len(after.discards) :])
    else:
        melding.tell_move(log, before, seat, move, after)


def show(round: Round, options: Options) -> Rummy500View:
    return Rummy500View(
        round.phase,
        round.turns_played,
        len(round.stock),
        round.discards,
        round.melds,
        piles.known_cards(round),
        _melded(round.melds, len(round.hands)),
        round.taken,
        round.dug,
    )


def sample(view: CommonView, shown: Rummy500View, rng: Random) -> Round:
    sure, turn = piles.sure_hands(view, shown.known), piles.seat_to_move(view)
    unseen = piles.unseen_cards(card_set(shown.discards), melding.melded_cards(shown.melds), *sure)
    if shown.dug and not _has_use(shown.dug, sure[turn], _openings(shown.melds)):
        # The dig was legal, so the digger's hidden cards make a meld with it.
        room = view.hand_sizes[turn] - sure[turn].bit_count()
        wanted = [trio & ~sure[turn] for trio in _TRIOS[shown.dug]]
        partners = rng.choice(
            [cards for cards in wanted if not cards & ~unseen and cards.bit_count() <= room]
        )
        sure[turn] |= partners
        unseen ^= partners
    hands, stock = piles.fill_hands(sure, view.hand_sizes, unseen, rng)
    return Round(
        phase=shown.phase,
        turn=turn,
        turns_played=shown.turns_played,
        hands=hands,
        stock=stock,
        discards=shown.discards,
        known=sum(card_set(known.cards) for known in shown.known),
        melds=shown.melds,
        taken=shown.taken,
        dug=shown.dug,
    )


def validate(round: Round, state: State) -> None:
    melding.validate(round, state, True)
    if round.dug is not None:
        hand = round.hands[round.turn]
        held = round.phase == "discard" and not round.taken and BIT.get(round.dug, 0) & hand & round.known
        require(
            held and _has_use(round.dug, hand, _openings(round.melds)), "the card dug for cannot be played"
        )


GAME = Game(
    id="rummy-500",
    name="Rummy 500",
    hand_sizes={2: 13, 3: 7, 4: 7},
    options=(*usual_options(target=500), MAX_TURNS),
    round_type=Round,
    face_up=("discards", "melds"),
    face_down=("stock",),
    read=reader({**melding.VERBS, "dig": Takes.CARD, "pass": Takes.NOTHING}),
    begin=begin,
    acting=piles.acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_deal=piles.tell_deal,
    tell_move=tell_move,
    show=show,
    sample=sample,
    validate=validate,
)
