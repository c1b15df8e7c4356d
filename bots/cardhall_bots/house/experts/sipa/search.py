"""Finds the best play against many rivals at once, to the end of the round.

The search splits the rivals only by the cards that they play, so no line relies on seeing a hidden card.
"""

from functools import lru_cache

from cardhall_bots.house.experts.sipa.cards import ABOVE, SEVENS, SUIT, Cards, highest, listed, playable
from cardhall_bots.house.experts.sipa.rivals import Rival
from cardhall_bots.house.experts.sipa.stakes import Stakes, Tricks
from cardhall_bots.house.experts.sipa.styles import Style

_DISCARDS, _FOLLOWS, _WINS = range(3)


@lru_cache(maxsize=16384)
def _lead(hand: Cards, style: Style, lacks: Cards) -> tuple[int, Cards]:
    """The rival's card, and what it has left."""
    card = style(hand, None, lacks)
    return card, hand ^ 1 << card


@lru_cache(maxsize=16384)
def _reply(hand: Cards, style: Style, led: int) -> tuple[int, Cards]:
    """What the rival does, and what it has left."""
    played = 1 << style(hand, led, 0)
    return _WINS if played & ABOVE[led] else _FOLLOWS if played & SUIT[led] else _DISCARDS, hand ^ played


class Search:
    """Each method gives the round's worth summed over the rivals by chance, if the bot plays best from there.

    `sevens` counts the latest tricks that the leader took with a seven. `lacks` is the suits that the bot
    has failed to follow.
    """

    def __init__(self, stakes: Stakes) -> None:
        self.stakes = stakes

    def leading(
        self, card: int, hand: Cards, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: Cards
    ) -> float:
        # Only who won, and whether the suit was followed, splits the rivals. Finer splits would leave
        # one rival in each group, and the bot would plan as if it saw that hand.
        groups: tuple[list[Rival], ...] = [], [], []
        for theirs, style, chance in rivals:
            result, rest = _reply(theirs, style, card)
            groups[result].append((rest, style, chance))
        hand, sevens = hand ^ 1 << card, sevens + 1 if SEVENS >> card & 1 else 0
        total = self._next_trick(hand, groups[_WINS], tricks + "L", 0, lacks) if groups[_WINS] else 0.0
        for group in groups[:_WINS]:
            if group:
                total += self._next_trick(hand, group, tricks + "W", sevens, lacks)
        return total

    def replying(
        self, card: int, led: int, hand: Cards, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: Cards
    ) -> float:
        hand ^= 1 << card
        if ABOVE[led] >> card & 1:
            return self._next_trick(hand, rivals, tricks + "W", 0, lacks)
        if SUIT[card] != SUIT[led]:
            lacks |= SUIT[led]
        return self._next_trick(hand, rivals, tricks + "L", sevens + 1 if SEVENS >> led & 1 else 0, lacks)

    def _next_trick(
        self, hand: Cards, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: Cards
    ) -> float:
        if len(tricks) == 4:
            return self._last_trick(hand, rivals, tricks, sevens)
        if tricks[-1] == "W":
            return max([self.leading(card, hand, rivals, tricks, sevens, lacks) for card in listed(hand)])
        # Leads that the bot's hand cannot tell apart count as one, for the same reason as in `leading`.
        groups: dict[tuple[Cards, Cards, int], tuple[int, list[Rival]]] = {}
        for theirs, style, chance in rivals:
            led, rest = _lead(theirs, style, lacks)
            kind = SUIT[led], hand & ABOVE[led], SEVENS >> led & 1
            groups.setdefault(kind, (led, []))[1].append((rest, style, chance))
        total = 0.0
        for led, group in groups.values():
            cards = listed(playable(hand, led))
            total += max([self.replying(card, led, hand, group, tricks, sevens, lacks) for card in cards])
        return total

    def _last_trick(self, own: Cards, rivals: list[Rival], tricks: Tricks, sevens: int) -> float:
        """Each hand is down to one card."""
        won, lost, total = self.stakes[tricks + "W"], self.stakes[tricks + "L"], 0.0
        # The stakes stop at three sevens, because a fourth is always beaten.
        finish = min(sevens + 1, 3)
        if tricks[-1] == "W":
            above, kept = ABOVE[highest(own)], won[finish if own & SEVENS else 0]
            for theirs, _, chance in rivals:
                total += chance * (lost[0] if theirs & above else kept)
        else:
            below = SUIT[highest(own)] & own - 1
            for theirs, _, chance in rivals:
                total += chance * (won[0] if theirs & below else lost[finish if theirs & SEVENS else 0])
        return total
