"""The seeded shuffle, and prepared deals. Stored games replay through this, so it must never change."""

from collections.abc import Sequence
from hashlib import shake_256
from struct import unpack

from msgspec import Struct

from cardhall.engine.cards import JOKER, Card, CardSet, card_set, read_card_or_joker
from cardhall.engine.errors import InvalidDeal, quote


class Cards(Struct, frozen=True, gc=False, cache_hash=True):
    cards: tuple[Card, ...]


class PreparedHand(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    cards: tuple[Card, ...] = ()


class Deal(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """A prepared deal. The shuffle fills in whatever it leaves open."""

    hands: tuple[PreparedHand, ...] = ()
    rest: tuple[Card, ...] = ()


def shuffle(cards: Sequence[Card], seed: str, round_number: int, purpose: str) -> list[Card]:
    """`cards`, given in pack order, shuffled with the top card first."""
    count = len(cards)
    digest = shake_256(f"{seed}/{round_number}/{purpose}".encode()).digest(8 * count)
    keys = unpack(f">{count}Q", digest)
    return [cards[index] for index in sorted(range(count), key=keys.__getitem__)]


def deal_out(
    shuffled: list[Card], players: int, hand_size: int, prepared: Deal | None
) -> tuple[tuple[CardSet, ...], tuple[Card, ...]]:
    """The hands, and the rest of the pack with its top card first."""
    if prepared:
        free = list(shuffled)
        for card in *prepared.rest, *(card for hand in prepared.hands for card in hand.cards):
            free.remove(card)  # Of twins, the one nearer the top.
        shuffled = []
        for seat in range(players):
            given = prepared.hands[seat].cards if seat < len(prepared.hands) else ()
            missing = hand_size - len(given)
            shuffled += [*given, *free[:missing]]
            del free[:missing]
        shuffled += [*prepared.rest, *free]
    dealt = players * hand_size
    hands = [card_set(shuffled[top : top + hand_size]) for top in range(0, dealt, hand_size)]
    return tuple(hands), tuple(shuffled[dealt:])


def read_deal(deal: Deal, number: int, pack: Sequence[Card], players: int, hand_size: int) -> Deal:
    """The deal, checked, with its cards in the engine's spelling."""
    unused = list(pack)

    def read(words: tuple[str, ...], place: str, room: int) -> tuple[Card, ...]:
        where = f"deal {number}, {place}"
        if len(words) > room:
            raise InvalidDeal(f"{where}: {len(words)} cards, but there is room for {room}")
        cards = []
        for position, word in enumerate(words, 1):
            card = read_card_or_joker(word)
            if card is None:
                joker = f", and a joker as {JOKER}" if JOKER in pack else ""
                raise InvalidDeal(f"{where}: {quote(word)} is no card; write them like 7H or TD{joker}")
            if card not in unused:
                # Its position, not its name: an error may travel further than a hand should.
                often = "twice" if pack.count(card) == 1 else "too often"
                cause = f"is named {often}" if card in pack else "is not in this game's pack"
                raise InvalidDeal(f"{where}: card {position} {cause}")
            unused.remove(card)
            cards.append(card)
        return tuple(cards)

    if len(deal.hands) > players:
        raise InvalidDeal(f"deal {number}: {len(deal.hands)} hands for {players} players")
    hands = [
        PreparedHand(read(hand.cards, f"seat {seat}", hand_size)) for seat, hand in enumerate(deal.hands)
    ]
    return Deal(tuple(hands), read(deal.rest, "the rest", len(pack) - players * hand_size))
