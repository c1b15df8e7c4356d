"""Following suit and taking tricks, with the ace high."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

from cardhall.engine.cards import BIT, PACK, SUIT_CARDS, SUIT_NAMES, SUITS, Card, CardSet, names
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.moves import Move, not_held

STRENGTH = {card: "23456789TJQKA".index(card[0]) for card in PACK}
_SUIT_GROUPS = [set(group) for size in range(1, 5) for group in combinations(SUITS, size)]


def playable(hand: CardSet, lead: Card | None) -> CardSet:
    return hand & SUIT_CARDS[lead[1]] or hand if lead else hand


def check_play(hand: CardSet, lead: Card | None, move: Move) -> None:
    if not hand & move.bit:
        raise not_held(move.card)
    allowed = playable(hand, lead)
    if lead and not allowed & move.bit:
        raise IllegalMove(
            f"{move.card} does not follow {SUIT_NAMES[lead[1]]}, and you hold {', '.join(names(allowed))}",
            rule="must-follow-suit",
        )


def beats(card: Card, best: Card, trumps: str = "") -> bool:
    """Whether `card` takes the trick from the best card so far."""
    return STRENGTH[card] > STRENGTH[best] if card[1] == best[1] else card[1] == trumps


def suits_lacked(players: int, plays: Iterable[tuple[int, Card, Card]]) -> tuple[str, ...]:
    """For each seat, the suits that it failed to follow. A play is a seat, its card and the lead."""
    lacks = [""] * players
    for seat, card, lead in plays:
        if card[1] != lead[1] and lead[1] not in lacks[seat]:
            lacks[seat] = "".join(sorted(lacks[seat] + lead[1]))
    return tuple(lacks)


def deal_unseen(
    unseen: CardSet, sizes: Sequence[int], lacks: Sequence[str], rng: Random
) -> tuple[list[CardSet], list[Card]]:
    """Deals the unseen cards at random, for a game's `sample`.

    It gives hands of these sizes, each without the suits that its seat `lacks`, and the cards left over.
    """
    allowed = [set(SUITS) - set(suits) for suits in lacks]
    # Hall's theorem: a deal exists while each group of suits has cards to spare, after the seats that can
    # hold nothing else have had theirs. Never taking a group's last spare card means never getting stuck.
    spare = [
        sum((unseen & SUIT_CARDS[suit]).bit_count() for suit in group)
        - sum(size for size, suits in zip(sizes, allowed) if suits <= group)
        for group in _SUIT_GROUPS
    ]
    require(min(spare) >= 0, "no deal of the unseen cards fits the hand sizes and the suits lacked")
    cards = list(names(unseen))
    hands = [0] * len(sizes)
    for seat in sorted(range(len(sizes)), key=lambda seat: (len(allowed[seat]), rng.random())):
        if not sizes[seat]:
            continue
        outside = [index for index, group in enumerate(_SUIT_GROUPS) if not allowed[seat] <= group]
        drains = {suit: [index for index in outside if suit in _SUIT_GROUPS[index]] for suit in allowed[seat]}
        rng.shuffle(cards)
        for card in cards:
            groups = drains.get(card[1])
            if groups is not None and all(spare[index] for index in groups):
                for index in groups:
                    spare[index] -= 1
                hands[seat] |= BIT[card]
                if hands[seat].bit_count() == sizes[seat]:
                    break
        cards = [card for card in cards if not BIT[card] & hands[seat]]
    rng.shuffle(cards)
    return hands, cards
