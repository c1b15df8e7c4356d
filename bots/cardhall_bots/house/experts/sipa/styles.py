"""The styles of play that the expert allows for in a rival.

A style gives the card that it plays from a hand. It is told the card that was led, if any, and the suits
that the other player is known to lack.
"""

from collections.abc import Callable

from cardhall_bots.house.experts.sipa.cards import ABOVE, SUIT, Cards, highest, listed, lowest, playable
from cardhall_bots.house.experts.sipa.habits import odds

Style = Callable[[Cards, int | None, Cards], int]


def skilled(hand: Cards, led: int | None, lacks: Cards) -> int:
    return max(odds(hand, led, lacks))[1]


def thrifty(hand: Cards, led: int | None, lacks: Cards) -> int:
    """As `house:simple` plays."""
    if led is None:
        return lowest(hand & lacks or hand)
    return lowest(hand & ABOVE[led] or hand & SUIT[led] or hand)


def bold(hand: Cards, led: int | None, lacks: Cards) -> int:
    return highest(hand) if led is None else thrifty(hand, led, lacks)


def sly(hand: Cards, led: int | None, lacks: Cards) -> int:
    """Ducks the first trick, and draws out its longest suit from the top, to finish on a small card."""
    if led is None:
        choices = hand & lacks or hand
        return max([((choices & SUIT[card]).bit_count(), card) for card in listed(choices)])[1]
    return lowest(playable(hand, led)) if hand.bit_count() == 5 else thrifty(hand, led, lacks)


def careless(hand: Cards, led: int | None, lacks: Cards) -> int:
    """Any card. The hand stands in for a random number, so that the search can keep the answer."""
    cards = listed(playable(hand, led))
    return cards[hand % 1009 % len(cards)]


# How likely each is, before the rival has played.
STYLES: dict[Style, float] = {skilled: 0.45, thrifty: 0.32, bold: 0.07, sly: 0.07, careless: 0.09}


def likelihoods(card: int, hand: Cards, led: int | None, lacks: Cards) -> tuple[float, ...]:
    """The chance that a rival of each of the `STYLES` plays this card. Even a set style strays at times."""
    choices = odds(hand, led, lacks)
    total = own = 0.0
    for weight, each in choices:
        total += weight
        if each == card:
            own = weight
    return (
        own / total,
        1 if card == thrifty(hand, led, lacks) else 0.05,
        1 if card == bold(hand, led, lacks) else 0.1,
        1 if card == sly(hand, led, lacks) else 0.1,
        1 / len(choices),
    )
