"""Rummy 500. The rules and rulings are in docs/games/rummy-500.md."""

from functools import cache, lru_cache, partial, reduce
from operator import or_
from random import Random

from msgspec.structs import replace

from cardhall.engine.cards import (
    ALL_CARDS,
    ANY_BIT,
    BIT,
    Card,
    CardSet,
    card_set,
    minus,
    names,
    plus,
)
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.events import Log
from cardhall.engine.game import Game
from cardhall.engine.games import workings
from cardhall.engine.moves import Move, Takes, reader, spell_twin
from cardhall.engine.options import MAX_TURNS, Options, usual_options
from cardhall.engine.rummy import house_rules, melding, piles
from cardhall.engine.rummy.jokers import short_melds
from cardhall.engine.rummy.melding import Meld, MeldingRound
from cardhall.engine.rummy.melds import cards_used, melds_in, points_ace_high, values
from cardhall.engine.state import CommonView, RoundResult, State, Value, seat_result, sole_leader

_HAND_SIZES = {2: 13, 3: 7, 4: 7}
_TRIOS = [meld for meld in melds_in(ALL_CARDS, True) if meld.bit_count() == 3]
# Without jokers, these alone decide whether a card can be melded.
_NEAR = {card: reduce(or_, [trio for trio in _TRIOS if trio & bit]) for card, bit in BIT.items()}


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
        melds=(),
        **melding.known_fields([0] * len(hands), state.options),
    )


def _has_use(card: Card, hand: CardSet, melds: tuple[Meld, ...], seat: int, options: Options) -> bool:
    """Whether the seat could play this card of the hand at once."""
    if hand <= ALL_CARDS and not options["first_meld"] and not options["must_discard"]:
        return _makes_meld(card, hand & _NEAR[card]) or BIT[card] & melding.openings(melds, True)[0] != 0
    return bool(melding.melding_moves(melds, seat, hand, True, options, card))


@cache
def _makes_meld(card: Card, near: CardSet) -> bool:
    return any(meld & BIT[card] for meld in melds_in(near, True))


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    hand, melds = round.hands[seat], round.melds
    if round.dug:
        return tuple(melding.melding_moves(melds, seat, hand, True, options, round.dug))
    if round.phase != "draw":
        return melding.free_moves(round, seat, True, options)
    moves = ["draw" if round.stock else "pass", "take"]
    pile = round.discards
    if len(pile) == 1:
        return tuple(moves)
    openings = melding.openings(melds, True)[0] if melds else 0
    has_demands = options["first_meld"] or options["must_discard"]
    hand = plus(hand, ANY_BIT[pile[-1]])
    for at in range(len(pile) - 2, -1, -1):
        card = pile[at]
        bit = ANY_BIT[card]
        hand = plus(hand, bit) if hand & bit else hand | bit
        if has_demands or hand > ALL_CARDS:
            if _has_use(card, hand, melds, seat, options):
                moves.append(f"dig {spell_twin(card, pile[at:].count(card))}")
        elif bit & openings or _makes_meld(card, hand & _NEAR[card]):  # As `_has_use`, without the call.
            moves.append(f"dig {card}")
    return tuple(moves)


def dug_cards(pile: tuple[Card, ...], move: Move) -> tuple[Card, ...]:
    """What a dig picks up, from the card dug for to the top of the pile."""
    depth, downward = 0, pile[::-1]
    for _ in range(move.number):
        depth = downward.index(move.card, depth) + 1
    return pile[-depth:]


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    if round.phase != "draw":
        if round.dug and not (move.verb in ("meld", "layoff") and ANY_BIT[round.dug] & move.bit):
            raise IllegalMove(
                f"you dug for {round.dug}, and must meld it or lay it off", rule="must-play-dug-card"
            )
        melding.check_free_move(round, seat, move, True, options)
    elif move.verb == "dig":
        _check_dig(round, seat, move, options)
    elif move.verb == "draw" and not round.stock:
        raise IllegalMove("the stock is empty: take from the pile, or pass", rule="stock-empty")
    elif move.verb == "pass" and round.stock:
        raise IllegalMove("you may pass only when the stock is empty", rule="cannot-pass")
    elif move.verb not in ("draw", "take", "pass"):
        raise piles.must_draw(move)


def _check_dig(round: Round, seat: int, move: Move, options: Options) -> None:
    card = move.card
    if round.discards.count(card) < move.number:
        often = f" {move.number} times" if move.number > 1 else ""
        raise IllegalMove(f"{card} is not in the discard pile{often}", rule="not-in-pile")
    cards = dug_cards(round.discards, move)
    if len(cards) == 1:
        raise IllegalMove(f"{card} is on top of the pile: take it instead", rule="dig-top-card")
    hand = plus(round.hands[seat], card_set(cards))
    if not _has_use(card, hand, round.melds, seat, options):
        raise IllegalMove(f"you could neither meld {card} nor lay it off", rule="no-use-for-dug-card")


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    if move.verb == "pass":
        return _score(round, "pass", seat, state)
    if move.verb == "dig":
        cards = dug_cards(round.discards, move)
        hands, known, by_seat = melding.in_sight(round, seat, plus, card_set(cards))
        pile = round.discards[: -len(cards)]
        return replace(
            round,
            phase="discard",
            hands=hands,
            discards=pile,
            known=known,
            dug=move.card,
            known_by_seat=by_seat,
        ), None
    round = melding.apply(replace(round, dug=None) if round.dug else round, seat, move, True)
    if not round.hands[seat]:
        return _score(round, "out", seat, state)
    if round.turns_played == state.options["max_turns"]:
        return _score(round, "max-turns", None, state)
    return round, None


@lru_cache(maxsize=64)
def melded_points(melds: tuple[Meld, ...], players: int) -> tuple[int, ...]:
    """What each seat's cards on the table are worth."""
    totals = [0] * players
    for meld in melds:
        for value, owner in zip(values(meld.cards, True), meld.owners):
            totals[owner] += value
    return tuple(totals)


def _score(round: Round, reason: str, ended_by: int | None, state: State) -> tuple[Round, RoundResult]:
    seats = tuple(
        seat_result(
            melded - points_ace_high(hand),
            cards=names(hand),
            melds=melding.played_by(round, seat),
            melded=melded,
            hand=points_ace_high(hand),
        )
        for seat, (hand, melded) in enumerate(zip(round.hands, melded_points(round.melds, len(round.hands))))
    )
    winner = sole_leader(tuple(seat.points for seat in seats))
    over = replace(round, phase="over", **melding.known_fields(round.hands, state.options))
    return over, RoundResult(state.round, reason, seats, winner, ended_by)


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
        melding.known_cards(round),
        melded_points(round.melds, len(round.hands)),
        round.taken,
        round.dug,
    )


def sample(view: CommonView, shown: Rummy500View, rng: Random) -> Round:
    sure, turn = piles.sure_hands(view, shown.known), piles.seat_to_move(view)
    unseen = melding.unseen_cards(view.options, shown.discards, shown.melds, *sure)
    if shown.dug and (partners := _partners(view, shown, shown.dug, sure[turn], unseen)):
        chosen = rng.choice(partners)
        sure[turn], unseen = plus(sure[turn], chosen), minus(unseen, chosen)
    hands, stock = piles.fill_hands(sure, view.hand_sizes, unseen, rng)
    return Round(
        phase=shown.phase,
        turn=turn,
        turns_played=shown.turns_played,
        hands=hands,
        stock=stock,
        discards=shown.discards,
        melds=shown.melds,
        taken=shown.taken,
        dug=shown.dug,
        **melding.known_fields([card_set(known.cards) for known in shown.known], view.options),
    )


def _partners(
    view: CommonView, shown: Rummy500View, dug: Card, sure: CardSet, unseen: CardSet
) -> list[CardSet]:
    """The dig was legal. So if the digger's known cards cannot play it, it holds one of these too."""
    seat, options = piles.seat_to_move(view), view.options
    require(ANY_BIT[dug] & sure, "the card dug for is not in the hand")
    if _has_use(dug, sure, shown.melds, seat, options):
        return []
    size, least = view.hand_sizes[seat], melding.least_meld(shown.melds, seat, options)
    melds = short_melds(plus(sure, unseen), True, least, dug)
    most = size - options["must_discard"]
    wanted = [minus(cards_used(meld), sure) for meld in melds if len(meld) <= most]
    return [cards for cards in wanted if cards.bit_count() <= size - sure.bit_count()]


def validate(round: Round, state: State) -> None:
    melding.validate(round, state, True)
    if round.dug is not None:
        seat, melds, dug = round.turn, round.melds, round.dug
        held = (
            round.phase == "discard"
            and not round.taken
            and ANY_BIT.get(dug, 0) & melding.known_in(round, seat)
        )
        require(
            held and _has_use(dug, round.hands[seat], melds, seat, state.options),
            "the card dug for cannot be played",
        )


GAME = Game(
    id="rummy-500",
    name="Rummy 500",
    hand_sizes=_HAND_SIZES,
    hand_sizes_by_options=partial(house_rules.hand_sizes, _HAND_SIZES),
    options=(*usual_options(target=500), MAX_TURNS, *house_rules.OPTIONS),
    round_type=Round,
    face_up=("discards", "melds"),
    face_down=("stock",),
    read=reader({**melding.VERBS, "dig": Takes.CARD_IN_PILE, "pass": Takes.NOTHING}),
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
    pack=house_rules.pack,
    working=workings.rummy_500,
    is_ace_high=lambda options: True,
)
