"""Drawing and discarding, as all three rummy games do it."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from random import Random

from cardhall.engine.cards import (
    ALL_CARDS,
    ANY_BIT,
    Card,
    CardSet,
    card_set,
    lister,
    minus,
    names,
    plus,
    require_whole_pack,
)
from cardhall.engine.dealing import Cards
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.events import Log
from cardhall.engine.moves import Move
from cardhall.engine.rummy.house_rules import MOST_PLAYERS
from cardhall.engine.state import CommonView, State, Value

discard_moves = lister("discard ")
_ONLY = tuple((seat,) for seat in range(MOST_PLAYERS))


class Piles(Value, frozen=True):
    """The fields that every rummy game's round starts with."""

    phase: str
    turn: int  # The seat to move.
    turns_played: int
    hands: tuple[CardSet, ...]
    stock: tuple[Card, ...]  # Top card first.
    discards: tuple[Card, ...]  # Top card last.
    known: CardSet  # The cards in hands that everybody has seen.


def acting(round: Piles) -> tuple[int, ...]:
    return () if round.phase == "over" else _ONLY[round.turn]


def must_draw(move: Move) -> IllegalMove:
    return IllegalMove(f"you must take a card before you {move.verb}", rule="must-draw-first")


def already_drawn() -> IllegalMove:
    return IllegalMove(
        "you have had your card for this turn, and must go on to discard", rule="already-drawn"
    )


def just_taken(card: Card) -> IllegalMove:
    return IllegalMove(f"you just took {card} from the pile, and may not discard it", rule="card-just-taken")


def tell_deal(log: Log, round: Piles) -> None:
    log.tell_all("upcard", card=round.discards[0])


def tell_move(log: Log, before: Piles, seat: int, move: Move, after: Piles) -> None:
    if move.verb == "draw":
        log.tell_draw(seat, before.stock[0])
    else:
        log.tell_all(move.verb, seat, before.discards[-1] if move.verb == "take" else move.card or None)


@lru_cache(maxsize=256)
def as_cards(cards: CardSet) -> Cards:
    """Remembered, as a move changes at most one or two of the lists that a view recalls."""
    return Cards(names(cards))


def known_cards(round: Piles) -> tuple[Cards, ...]:
    known = round.known
    return tuple([as_cards(hand & known) for hand in round.hands])


def seat_to_move(view: CommonView) -> int:
    return view.acting_seats[0] if view.acting_seats else 0


def sure_hands(view: CommonView, known: tuple[Cards, ...]) -> list[CardSet]:
    """What the viewer knows of each hand."""
    hands = [card_set(cards.cards) for cards in known]
    if view.seat is not None:
        hands[view.seat] = card_set(view.hand)
    return hands


def unseen_cards(*seen: CardSet, pack: CardSet = ALL_CARDS) -> CardSet:
    return reduce(minus, seen, pack)


def fill_hands(
    hands: list[CardSet], sizes: Sequence[int], unseen: CardSet, rng: Random
) -> tuple[tuple[CardSet, ...], tuple[Card, ...]]:
    """The hands, filled up at random from the unseen cards, and the other cards in random order."""
    cards = list(names(unseen))
    rng.shuffle(cards)
    filled = [
        plus(hand, card_set([cards.pop() for _ in range(size - hand.bit_count())]))
        for hand, size in zip(hands, sizes)
    ]
    return tuple(filled), tuple(cards)


def validate(round: Piles, state: State, pack: CardSet = ALL_CARDS, melded: CardSet = 0) -> None:
    require_whole_pack(pack, card_set(round.stock), card_set(round.discards), melded, *round.hands)
    require(0 <= round.turn < len(round.hands), "the seat to move is out of range")
    most = state.options["max_turns"] - (round.phase != "over")
    require(0 <= round.turns_played <= most, "turns_played is out of range")
    require(not round.known & ~sum(round.hands), "a known card is in no hand")


def validate_taken(round: Piles, taken: Card | None, held: CardSet) -> None:
    """`held` is what everybody has seen of the hand of the seat to move."""
    if taken is not None:
        require(
            round.phase == "discard" and ANY_BIT.get(taken, 0) & held,
            "the card just taken is not in the hand",
        )
