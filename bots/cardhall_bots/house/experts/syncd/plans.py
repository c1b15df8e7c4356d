"""What Sync'd's expert looks at. A change here needs its network fitted again."""

from functools import lru_cache
from math import comb
from operator import add

from cardhall.engine.cards import ALL_CARDS, BIT, ONE_SUIT, SUITS, Card, CardSet, card_set
from cardhall.engine.games import View
from cardhall.engine.games.tricks import STRENGTH, beats
from cardhall.engine.views import Observation
from cardhall_bots.house.experts.plans import Plan


def plans(observation: Observation) -> list[Plan]:
    """One for each legal move."""
    outlook = _Outlook(observation.view)
    if outlook.shown.lead is None:
        options = [(move, outlook.after_bid(bid)) for bid, move in enumerate(observation.legal)]
    else:
        options = [(move, outlook.after_play(move[-2:], outlook.shown.lead)) for move in observation.legal]
    return [Plan((move,), features) for move, features in options]


def _by_suit(cards: CardSet) -> dict[str, int]:
    """Each suit's cards as 13 bits, with the ace moved to the top."""
    rows = [cards >> shift & ONE_SUIT for shift in (0, 13, 26, 39)]
    return {suit: row >> 1 | (row & 1) << 12 for suit, row in zip(SUITS, rows)}


@lru_cache(maxsize=8192)
def _holding(mine: int, unseen: int) -> tuple[int, ...]:
    """One suit: its length, the cards out, how high it is, and how hard it is to lose with."""
    ranks = [rank for rank in range(12, -1, -1) if mine >> rank & 1]
    out = unseen.bit_count()
    above = [(unseen >> rank).bit_count() for rank in ranks]
    heights = [100 >> min(count, 7) for count in above]
    shares = [100 * (out - count + 1) // (out + 1) for count in above]  # Of the cards out, those beaten.
    return (
        len(ranks),
        out,
        sum(heights),
        sum(share * share for share in shares) // 100,
        shares[0] if ranks else 0,
        shares[-1] if ranks else 0,
        shares[-2] if len(ranks) > 1 else 0,
        0 if ranks else out,
        shares[1] if len(ranks) > 1 else 0,
        above.count(0),
    )


class _Outlook:
    """What one seat can count from its view."""

    def __init__(self, view: View) -> None:
        shown, seat = view.syncd, view.seat
        assert shown and seat is not None
        self.shown, self.size, self.trumps = shown, len(view.hand), shown.trump_card[1]
        seen = card_set([card for trick in shown.tricks for card in (trick.lead, *trick.cards)])
        seen |= card_set(view.hand) | BIT[shown.lead or shown.trump_card]
        players = len(view.hand_sizes)
        # The trump card is in no hand, but with three players it is still to be led.
        self.unseen = _by_suit(ALL_CARDS & ~seen & ~(BIT[shown.trump_card] if players > 3 else 0))
        self.hand = _by_suit(card_set(view.hand))
        needs = [bid - won for bid, won in zip(shown.bids, shown.tricks_won)] or [0] * players
        self.need = needs.pop(seat)
        self.rivals = list(zip(needs, shown.lacks[:seat] + shown.lacks[seat + 1 :]))
        self.suits = {suit: self._suit(suit, self.hand[suit]) for suit in SUITS}
        self.features = [
            players,
            players == 3,
            shown.lead is None,
            self.size,
            min(self.size, 4),
            sum(need for need in needs if need > 0),
            sum(need > 0 for need in needs),
            sum(need > 1 for need in needs),
            sum(need < 0 for need in needs),
            sum(need < -1 for need in needs),
            sum(need >= self.size for need in needs),
            sum(self.trumps in lacks for _, lacks in self.rivals),
            max(needs),
            min(needs),
            sum(need > 2 for need in needs),
            min(self.size, 2),
            bool(shown.lead) and shown.trump_card == shown.lead,
            players == 3 and bool(BIT[shown.trump_card] & ~seen),
        ]

    def _suit(self, suit: str, mine: int) -> tuple[int, ...]:
        ruffers = sum(
            [need > 0 and suit in lacks and self.trumps not in lacks for need, lacks in self.rivals]
        )
        lacking = sum([suit in lacks for _, lacks in self.rivals])
        # The fewer rivals can hold the cards that are out, the more of them the Center will lead.
        leads = 10 * self.unseen[suit].bit_count() // (len(self.rivals) + 1 - lacking)
        return (*_holding(mine, self.unseen[suit]), ruffers, lacking, leads)

    def after_bid(self, bid: int) -> list[int]:
        return self._describe(self.suits, bid, 0, 0, 0)

    def after_play(self, card: Card, lead: Card) -> list[int]:
        suit = card[1]
        suits = {**self.suits, suit: self._suit(suit, self.hand[suit] ^ 1 << STRENGTH[card])}
        likely = certain = unopposed = float(beats(card, lead, self.trumps))
        for need, lacks in self.rivals if likely else ():
            can, must = self._threat(card, lead, lacks)
            likely *= 1 - (can if need > 0 else must)
            certain *= 1 - can
            unopposed *= 1 - must
        percents = round(100 * likely), round(100 * certain), round(100 * unopposed)
        return self._describe(suits, self.need, *percents)

    def _threat(self, card: Card, lead: Card, lacks: str) -> tuple[float, float]:
        """The chances that a rival who lacks these suits can beat the card, and that it has to."""
        counts = {suit: 0 if suit in lacks else row.bit_count() for suit, row in self.unseen.items()}
        pool = sum(counts.values())

        def holds_none(cards: int) -> float:
            return comb(pool - cards, self.size) / (comb(pool, self.size) or 1)

        led = counts[lead[1]]
        higher = 0 if card[1] in lacks else (self.unseen[card[1]] >> STRENGTH[card]).bit_count()
        void = holds_none(led)
        if card[1] != lead[1]:
            return void - holds_none(led + higher), 0.0
        ruffs = 0.0 if lead[1] == self.trumps else void - holds_none(led + counts[self.trumps])
        return 1 - holds_none(higher) + ruffs, holds_none(led - higher) - void

    def _describe(
        self, suits: dict[str, tuple[int, ...]], need: int, likely: int, certain: int, unopposed: int
    ) -> list[int]:
        trumps = suits[self.trumps]
        short, middle, long = sorted(suits[suit] for suit in SUITS if suit != self.trumps)
        return [
            *self.features,
            *trumps,
            *short,
            *middle,
            *long,
            *map(add, map(add, short, middle), long),
            likely,
            certain,
            unopposed,
            100 * need - likely,
            # The chance of each number of tricks still to win, once this trick is over.
            *[(100 - likely) * (need == left) + likely * (need == left + 1) for left in (-1, 0, 1, 2)],
            (100 - likely) * max(-need, 0) + likely * max(1 - need, 0),
        ]
