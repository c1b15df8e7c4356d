"""Melds on the table, and turns that add to them, as Rummy and Rummy 500 share them."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from cardhall.engine.cards import (
    ANY_BIT,
    BIT,
    DISTINCT,
    JOKER,
    ONE_JOKER,
    Card,
    CardSet,
    card_set,
    minus,
    names,
    plus,
    put,
)
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.events import Log
from cardhall.engine.moves import Move, Takes, not_held, spell_meld
from cardhall.engine.options import Options
from cardhall.engine.rummy import house_rules, piles
from cardhall.engine.rummy.jokers import short_melds
from cardhall.engine.rummy.melds import (
    TABLE_CARDS,
    cards_used,
    extend,
    extensions,
    faces,
    in_order,
    is_meld,
    melds_in,
    values,
)
from cardhall.engine.rummy.piles import Piles, discard_moves
from cardhall.engine.state import State, Value

VERBS = {
    "draw": Takes.NOTHING,
    "take": Takes.NOTHING,
    "meld": Takes.MELD,
    "layoff": Takes.CARD_AND_NUMBER,
    "discard": Takes.CARD_OR_JOKER,
}


class Meld(Value, frozen=True, cache_hash=True):
    cards: tuple[Card, ...]  # A joker is written as "XX=7H".
    owners: tuple[int, ...]  # For each card, the seat that played it.


class KnownBySeat(Value, frozen=True):
    hands: tuple[CardSet, ...]


class MeldingRound(Piles, frozen=True, kw_only=True):
    """Its phase is "draw", then "discard" while the seat may meld, lay off or discard, and at last "over"."""

    melds: tuple[Meld, ...]
    taken: Card | None = None
    # In place of `known` where cards have twins, as a name then does not say whose card was seen.
    known_by_seat: KnownBySeat | None = None


T = TypeVar("T", bound=MeldingRound)


def known_fields(seen: Sequence[CardSet], options: Options) -> dict[str, Any]:
    """For a round in which everybody has seen these cards of each hand."""
    if house_rules.has_twins(options):
        return {"known": 0, "known_by_seat": KnownBySeat(tuple(seen))}
    return {"known": sum(seen)}


def known_in(round: MeldingRound, seat: int) -> CardSet:
    return round.known_by_seat.hands[seat] if round.known_by_seat else round.hands[seat] & round.known


def known_cards(round: MeldingRound) -> tuple[Cards, ...]:
    by_seat = round.known_by_seat
    return tuple(map(piles.as_cards, by_seat.hands)) if by_seat else piles.known_cards(round)


def in_sight(
    round: MeldingRound, seat: int, change: Callable[[CardSet, CardSet], CardSet], cards: CardSet
) -> tuple[tuple[CardSet, ...], CardSet, KnownBySeat | None]:
    """`hands`, `known` and `known_by_seat`, once all have seen the seat gain (`plus`) or lose the cards."""
    hands = list(round.hands)
    if by_seat := round.known_by_seat:
        hands[seat] = change(hands[seat], cards)
        return tuple(hands), 0, KnownBySeat(put(by_seat.hands, seat, change(by_seat.hands[seat], cards)))
    hands[seat] ^= cards
    return tuple(hands), round.known | cards if change is plus else round.known & ~cards, None


@lru_cache(maxsize=256)
def openings(melds: tuple[Meld, ...], ace_high: bool) -> tuple[CardSet, list[CardSet]]:
    """The cards that could be laid off: in all, and on each meld. Most moves leave these as they are."""
    anywhere, by_meld = 0, []
    for meld in melds:
        cards = extensions(meld.cards, ace_high)
        anywhere |= cards
        by_meld.append(cards)
    return anywhere, by_meld


def least_meld(melds: tuple[Meld, ...], seat: int, options: Options) -> int:
    """What the seat's next meld must be worth. Unless that is 0, it may not lay off."""
    least = options["first_meld"]
    return 0 if not least or any(seat in meld.owners for meld in melds) else least


@lru_cache(maxsize=1024)
def _meld_move(meld: CardSet) -> str:
    return f"meld {spell_meld(meld)}"


@lru_cache(maxsize=4096)
def _layoff_moves(cards: CardSet, number: int, prefix: str = "") -> tuple[str, ...]:
    return tuple(f"layoff {prefix}{card} {number}" for card in names(cards))


def _allowed(
    found: list[CardSet], hand: CardSet, ace_high: bool, least: int, must_discard: bool
) -> list[CardSet]:
    worthy = [cards for cards in found if sum(values(in_order(cards), ace_high)) >= least]
    return [cards for cards in worthy if cards != hand] if must_discard else worthy


def _joker_melds(hand: CardSet, ace_high: bool, least: int, card: Card | None, most: int) -> list[str]:
    short = [",".join(laid) for laid in short_melds(hand, ace_high, least, card) if len(laid) <= most]
    return [f"meld {text}" for text in short if JOKER in text]


def melding_moves(
    melds: tuple[Meld, ...],
    seat: int,
    hand: CardSet,
    ace_high: bool,
    options: Options,
    card: Card | None = None,
) -> list[str]:
    """The melds and lay-offs that the seat could make from this hand: all, or those that play `card`."""
    using = ANY_BIT[card] if card else hand
    least = least_meld(melds, seat, options) if options.get("first_meld") else 0
    must_discard = bool(options.get("must_discard"))
    found = melds_in(hand, ace_high)
    if least or must_discard:
        found = _allowed(found, hand, ace_high, least, must_discard)
    moves = []
    for cards in found:  # On Python 3.11 a comprehension here would slow every call, as it captures names.
        if cards & using:
            moves.append(_meld_move(cards))
    if hand >= ONE_JOKER:
        moves += _joker_melds(hand, ace_high, least, card, most=hand.bit_count() - must_discard)
    if melds and not least and not (must_discard and hand.bit_count() == 1):
        anywhere, by_meld = openings(melds, ace_high)
        if anywhere & using:
            for number, cards in enumerate(by_meld):
                if fits := cards & using:
                    moves += _layoff_moves(fits, number)
        if using >= ONE_JOKER:
            for number, cards in enumerate(by_meld):
                moves += _layoff_moves(cards, number, f"{JOKER}=")
    return moves


def free_moves(round: MeldingRound, seat: int, ace_high: bool, options: Options) -> tuple[str, ...]:
    """All that a seat may do once it has drawn."""
    hand = round.hands[seat]
    held = hand & DISTINCT
    free = held ^ ANY_BIT[round.taken] or held if round.taken else held
    plays = melding_moves(round.melds, seat, hand, ace_high, options)
    return (*plays, *discard_moves(free)) if plays else discard_moves(free)


def check_free_move(round: MeldingRound, seat: int, move: Move, ace_high: bool, options: Options) -> None:
    hand = round.hands[seat]
    if move.verb not in ("discard", "meld", "layoff"):
        raise piles.already_drawn()
    if hand & move.bit != move.bit:
        lacked = names(minus(move.bit, hand))[0]
        raise not_held("that many jokers" if lacked == JOKER and hand >= ONE_JOKER else lacked)
    if move.verb == "discard":
        if move.card == round.taken and hand & DISTINCT != move.bit:
            raise piles.just_taken(move.card)
        return
    least = least_meld(round.melds, seat, options) if options["first_meld"] else 0
    if move.verb == "meld":
        _check_meld(move, ace_high, least)
    else:
        _check_layoff(round.melds, move, ace_high, least)
    if hand == move.bit and options["must_discard"]:
        raise IllegalMove("you must keep a card to discard", rule="must-discard")


def _check_meld(move: Move, ace_high: bool, least: int) -> None:
    if not is_meld(move.melds[0], ace_high):
        raise IllegalMove(f"{','.join(move.cards)} is neither a set nor a run", rule="not-a-meld")
    if move.bit & DISTINCT == ONE_JOKER:
        raise IllegalMove("a meld needs a card that is no joker", rule="not-a-meld")
    if least and (worth := sum(values(move.cards, ace_high))) < least:
        raise IllegalMove(
            f"your first meld must be worth {least}, and that is worth {worth}", rule="first-meld-too-low"
        )


def _check_layoff(melds: tuple[Meld, ...], move: Move, ace_high: bool, least: int) -> None:
    if not 0 <= move.number < len(melds):
        raise IllegalMove(f"there is no meld {move.number} on the table", rule="no-such-meld")
    if not extensions(cards := melds[move.number].cards, ace_high) & BIT[move.card[-2:]]:
        raise IllegalMove(f"{move.card} does not fit on {','.join(cards)}", rule="does-not-fit")
    if least:
        raise IllegalMove(f"you must make a meld worth {least} before you lay off", rule="must-meld-first")


def apply(round: T, seat: int, move: Move, ace_high: bool) -> T:
    """One of the moves that both games have. The game itself sees whether that ends the round."""
    verb = move.verb
    if verb == "draw":
        drawn = list(round.hands)
        drawn[seat] = plus(drawn[seat], ANY_BIT[round.stock[0]])
        return replace(round, phase="discard", hands=tuple(drawn), stock=round.stock[1:])
    if verb == "take":
        card, pile = round.discards[-1], round.discards[:-1]
        hands, known, by_seat = in_sight(round, seat, plus, ANY_BIT[card])
        return replace(
            round, phase="discard", hands=hands, discards=pile, known=known, taken=card, known_by_seat=by_seat
        )
    hands, known, by_seat = in_sight(round, seat, minus, move.bit)
    if verb == "discard":
        return replace(
            round,
            phase="draw",
            turn=(seat + 1) % len(hands),
            turns_played=round.turns_played + 1,
            hands=hands,
            discards=(*round.discards, move.card),
            known=known,
            taken=None,
            known_by_seat=by_seat,
        )
    if verb == "meld":
        cards = move.cards
        # A whole suit is written with its ace last, but lies with it low.
        if len(cards) == 13 and not ace_high:
            cards = (cards[-1], *cards[:-1])
        melds = (*round.melds, Meld(cards, (seat,) * len(cards)))
    else:
        old = round.melds[move.number]
        cards = extend(old.cards, move.card, ace_high)
        at = cards.index(move.card)
        melds = put(round.melds, move.number, Meld(cards, (*old.owners[:at], seat, *old.owners[at:])))
    taken = round.taken if round.taken and not ANY_BIT[round.taken] & move.bit else None
    return replace(round, hands=hands, known=known, melds=melds, taken=taken, known_by_seat=by_seat)


def tell_move(log: Log, before: MeldingRound, seat: int, move: Move, after: MeldingRound) -> None:
    if move.verb == "meld":
        log.tell_all("meld", seat, cards=after.melds[-1].cards, number=len(before.melds))
    elif move.verb == "layoff":
        log.tell_all("layoff", seat, move.card, number=move.number)
    else:
        piles.tell_move(log, before, seat, move, after)


def played_by(round: MeldingRound, seat: int) -> tuple[Cards, ...]:
    """The seat's own cards on the table, meld by meld."""
    return tuple(
        Cards(tuple(card for card, owner in zip(meld.cards, meld.owners) if owner == seat))
        for meld in round.melds
        if seat in meld.owners
    )


def melded_cards(melds: tuple[Meld, ...]) -> CardSet:
    return cards_used(card for meld in melds for card in meld.cards)


def unseen_cards(
    options: Options, discards: tuple[Card, ...], melds: tuple[Meld, ...], *held: CardSet
) -> CardSet:
    pack = house_rules.whole_pack(options)
    return piles.unseen_cards(card_set(discards), melded_cards(melds), *held, pack=pack)


def _lies_right(meld: tuple[Card, ...], ace_high: bool) -> bool:
    if not TABLE_CARDS.issuperset(meld) or BIT.keys().isdisjoint(meld):
        return False
    order = faces(meld)
    cards = card_set(order)
    # A whole suit may have its ace low even where aces may be high.
    is_low = order == names(cards) and (not ace_high or len(meld) == 13)
    return is_meld(cards, ace_high) and (is_low or (ace_high and order == in_order(cards)))


def validate(round: MeldingRound, state: State, ace_high: bool) -> None:
    piles.validate(round, state, house_rules.whole_pack(state.options), melded_cards(round.melds))
    by_seat = round.known_by_seat
    require(bool(by_seat) == house_rules.has_twins(state.options), "known_by_seat does not fit the options")
    if by_seat:
        require(not round.known and len(by_seat.hands) == len(round.hands), "known_by_seat is malformed")
        require(not any(map(minus, by_seat.hands, round.hands)), "a known card is not in its hand")
    piles.validate_taken(round, round.taken, known_in(round, round.turn))
    for meld in round.melds:
        require(_lies_right(meld.cards, ace_high), "a meld is neither a set nor a run in order")
        require(len(meld.owners) == len(meld.cards), "each card on the table needs an owner")
        require(all(0 <= owner < len(round.hands) for owner in meld.owners), "an owner is out of range")
    require(round.phase in ("draw", "discard", "over"), "the phase is unknown")
    require(round.phase == "over" or all(round.hands), "a hand is empty, but the round goes on")
    require(round.phase != "draw" or round.discards, "the discard pile is empty at the start of a turn")
