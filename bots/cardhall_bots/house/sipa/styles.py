"""The styles of play that SIPA's expert allows for in a rival.

Here a card is a number: four times its rank, from 0 for the seven, plus its suit. A hand is sorted.
"""

Hand = tuple[int, ...]

THRIFTY, BOLD, SLY = range(3)
# How likely each is, before the rival has played.
STYLES = {THRIFTY: 0.5, BOLD: 0.25, SLY: 0.25}


def beats(card: int, led: int) -> bool:
    return card > led and card % 4 == led % 4


def playable(hand: Hand, led: int) -> Hand:
    return tuple([card for card in hand if card % 4 == led % 4]) or hand


def lead(hand: Hand, style: int, lacks: int) -> int:
    """`lacks` has a bit for each suit that the other player is known to lack."""
    if style == THRIFTY:
        for card in hand if lacks else ():
            if lacks >> card % 4 & 1:
                return card
        return hand[0]
    if style == BOLD:
        return hand[-1]
    # The sly player draws out its own longest suit, from the top, to win the last trick with a small one.
    suits = [card % 4 for card in hand]
    return max(hand, key=lambda card: (lacks >> card % 4 & 1, suits.count(card % 4), card))


def reply(hand: Hand, style: int, led: int) -> int:
    cards = playable(hand, led)
    if style == SLY and len(hand) == 5:  # It ducks the first trick if it can.
        return cards[0]
    for card in cards:
        if beats(card, led):
            return card
    return cards[0]
