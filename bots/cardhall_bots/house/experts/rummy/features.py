"""What the experts of Rummy and Rummy 500 look at. A change here needs both networks fitted again.

Most of their training was in the usual games. Under house rules they are shown the nearest usual picture:
twins count once, and sizes stop at the usual largest.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from cardhall.engine.cards import ALL_CARDS, BIT, ONE_JOKER, CardSet, card_set, jokers_in, minus, plus
from cardhall.engine.games import View
from cardhall.engine.rummy.house_rules import whole_pack
from cardhall.engine.rummy.melding import melded_cards, unseen_cards
from cardhall.engine.rummy.melds import melds_in, points_ace_high
from cardhall.engine.rummy.melds import points as ace_low_points
from cardhall.engine.state import lead_over_others
from cardhall_bots.house.experts.rummy.plays import Melds, Play, completions, next_door, openings, same_rank

_TRIOS = [meld for meld in melds_in(ALL_CARDS, True) if meld.bit_count() == 3]
_PARTNERS = {bit: [trio ^ bit for trio in _TRIOS if trio & bit] for bit in BIT.values()}
_LARGEST_STOCK = 32
_SHALLOW = 4  # Cards at the top of the pile, which even a timid seat digs for after one more discard.
_DEAR = card_set([card for card in BIT if card[0] in "89TJQK"])
# The plans of one turn ask about the same few groups of cards again and again.
points = lru_cache(maxsize=1024)(ace_low_points)
hand_value = lru_cache(maxsize=1024)(points_ace_high)


class Layout(NamedTuple):
    """A choice of plays to make and plays to hold back."""

    my_openings: CardSet  # What could be laid off on the table, or on a meld held back.
    run_ends: CardSet  # Those of them that would lengthen a run.
    public_openings: CardSet
    spare: CardSet  # Cards held back that could serve in a new meld and break none.
    features: list[int]


class Outlook:
    """What one seat can count from its view."""

    def __init__(self, view: View) -> None:
        shown, seat = view.rummy or view.rummy_500, view.seat
        assert shown and seat is not None
        self.shown, self.hand = shown, card_set(view.hand)
        self.scores_melds = view.rummy is None
        self.ace_high = self.scores_melds or bool(view.options["ace_high"])
        self.value = hand_value if self.ace_high else points
        # The cards of which every copy is on the table.
        self.melded = ALL_CARDS & ~minus(whole_pack(view.options), melded_cards(shown.melds))
        players = len(view.hand_sizes)
        others = [(seat + step) % players for step in range(1, players)]
        known = [card_set(shown.known[other].cards) for other in others]
        sizes = [view.hand_sizes[other] for other in others]
        self.known, self.next_known = reduce(plus, known), known[0]
        unseen = unseen_cards(view.options, shown.discards, shown.melds, self.hand, self.known)
        self.unseen = unseen & ALL_CARDS
        unseen_count = self.unseen.bit_count() or 1
        self.next_holds = min((sizes[0] - known[0].bit_count()) / unseen_count, 1)  # For an unseen card.
        self.next_size, self.shortest = sizes[0], min(sizes)
        hidden = sum(sizes) - self.known.bit_count()
        in_hands = self.value(self.known) + hidden * self.value(self.unseen) / unseen_count
        self.their_hands = in_hands / len(others)
        self.drawable, self.may_double, self.lead, stock = self.unseen, False, 0.0, shown.stock_size
        if view.rummy:
            if view.rummy.reshuffles_used:
                self.drawable &= card_set(view.rummy.reshuffled)
            if view.rummy.reshuffles_used < view.options["reshuffles"]:
                stock += len(shown.discards)
            self.may_double = bool(view.options["going_rummy"]) and not view.rummy.opened[seat]
        elif view.rummy_500:
            self.lead = lead_over_others(view.rummy_500.melded, seat)
        stock = min(stock, _LARGEST_STOCK, view.options["max_turns"] - shown.turns_played - 1)
        owners = {owner for meld in shown.melds for owner in meld.owners}
        self.near_known = (same_rank(self.known) | next_door(self.known & ALL_CARDS)) & ALL_CARDS
        self.fits_known = completions(known[0] & ALL_CARDS, self.ace_high)
        left = card_set(view.last_round.seats[others[0]].cards) & ALL_CARDS if view.last_round else 0
        self.features = [
            False,  # These two are for `describe_end`.
            False,
            min(players, 4 if self.scores_melds else 6),
            players == 2,
            stock,
            min(stock // players, 3),
            stock == 0,
            min(shown.turns_played // players, 15),
            unseen_count,
            min(sizes[0], 15),
            min(self.shortest, 15),
            self.shortest == 1,
            self.shortest == 2,
            self.shortest <= 4,
            sum(size <= 3 for size in sizes),
            sum(other not in owners for other in others),
            round(self.their_hands),
            self.known.bit_count(),
            sum(self.value(completions(cards, self.ace_high) & cards) for cards in known),
            sum(meld.owners.count(others[0]) for meld in shown.melds),
            min(len(shown.melds), 8),
            min(sum(sizes), 30),
            round(10 * self.value(self.unseen) / unseen_count),
            # Whether the next seat was caught in the last round, and with melds that it had held back.
            bool(left),
            bool(completions(left, self.ace_high) & left),
            jokers_in(unseen),
            view.options["packs"],
            self.ace_high,
            view.options["must_discard"],
        ]
        self.deep = card_set(shown.discards[:-_SHALLOW])
        if self.scores_melds:
            self.features += self._boldness(view, seat, others[0])

    def _boldness(self, view: View, seat: int, other: int) -> list[int]:
        """How readily the next seat digs. Beside a timid one, it pays to let the pile grow."""
        pile = card_set(self.shown.discards[:-1])
        passed_over = completions(pile & ALL_CARDS, True) & pile
        lead_a_round = (view.scores[seat] - view.scores[other]) // view.round
        handled = 0  # In the last round.
        if view.last_round:
            result = view.last_round.seats[other]
            handled = len(result.cards) + len(result.layoffs) + sum(len(meld.cards) for meld in result.melds)
        return [
            bool(passed_over),
            min(passed_over.bit_count(), 12),
            bool(self.deep),
            max(-80, min(lead_a_round, 80)),
            min(handled, 30),
            bool(view.last_round),
        ]

    def layout(self, laid: Melds, made: Sequence[Play], held: Sequence[Play]) -> Layout:
        """`laid` has the melds as they lie before the plays in `made`."""
        gone = self.melded | reduce(plus, [play.cards for play in made], 0)
        kept = reduce(plus, [play.cards for play in held], 0)
        laid += tuple(play.meld for play in made)
        public, _ = openings(laid, gone, self.ace_high)
        private, run_ends = openings(laid + tuple(play.meld for play in held), gone | kept, self.ace_high)
        spare = 0
        for play in held:
            if play.cards.bit_count() == 1 or (len(play.meld) == 4 and play.meld[0][0] == play.meld[1][0]):
                spare |= play.cards
            elif len(play.meld) > 3:
                spare |= BIT[play.meld[0]] | BIT[play.meld[-1]]
        for_others = (public & self.unseen).bit_count()
        features = [
            kept.bit_count(),
            self.value(kept),
            self.value(kept) * (self.shortest <= 3),
            (kept & public).bit_count(),
            self.may_double and not made,
            for_others,
            for_others * (self.shortest <= 2),
            (public & self.known).bit_count(),
            len(held),
            bool(held),
        ]
        return Layout(private, run_ends, public, spare, self.features + features)

    def describe(self, layout: Layout, loose: CardSet, pile: CardSet, discard: CardSet) -> list[int]:
        """The features of the seat after this discard or, with none, as it is about to draw."""
        drawable, value, count = self.drawable, self.value, loose.bit_count()
        wanted = completions(loose, self.ace_high)
        melding, fitting = wanted & drawable, layout.my_openings & drawable
        bridging = layout.run_ends & next_door(loose) & drawable  # Each lets a loose card follow it.
        borrowing = completions(loose | layout.spare, self.ace_high) & drawable if layout.spare else melding
        borrowing &= ~melding & ~fitting
        finishing = (drawable, fitting | borrowing, melding | bridging | borrowing, melding, 0)[min(count, 4)]
        paired = completions(loose | melding, self.ace_high) & loose
        idle = loose & ~paired & ~next_door(bridging)
        percent = 100 / (drawable.bit_count() or 1)
        features = [
            *layout.features,
            count,
            count == 0,
            count == 1,
            count == 2,
            count == 3,
            count == 4,
            value(loose),
            value(loose) * (self.shortest <= 3),
            int(percent * melding.bit_count()),
            int(percent * value(melding)) // 8,
            int(percent * (fitting & ~melding).bit_count()),
            int(percent * bridging.bit_count()),
            int(percent * borrowing.bit_count()),
            int(percent * finishing.bit_count()),
            int(percent * ((next_door(loose) | same_rank(loose)) & drawable).bit_count()),
            paired.bit_count(),
            value(paired),
            (wanted & self.known).bit_count(),
            count == 5,
            min(count, 8),
            idle.bit_count(),
            min(idle.bit_count(), 2),
            value(idle),
            (loose & _DEAR).bit_count(),
            (loose & self.fits_known).bit_count(),
            (loose & self.near_known).bit_count(),
            ((melding | bridging) & self.near_known).bit_count(),
            (finishing & ~layout.public_openings & ~self.near_known).bit_count(),
            (melding & (same_rank(pile | discard) | next_door(pile | discard))).bit_count(),
            (next_door(next_door(loose)) & drawable & ~melding).bit_count(),
            *self._gift(layout, discard, pile),
        ]
        return features + self._pile(layout, loose, wanted, pile | discard) if self.scores_melds else features

    def describe_end(self, passes: bool) -> list[int]:
        """The features of ending the round, by a pass or by going out."""
        return [True, passes, *self.describe(self.layout((), (), ()), 0, 0, 0)[2:]]

    def _gift(self, layout: Layout, discard: CardSet, pile: CardSet) -> tuple[int, ...]:
        """How likely the next seat is to have a use for the discard."""
        if not discard:
            return True, 0, 0, 0, 0, 0, 0, 0
        useless = 0.0 if discard & (layout.public_openings | ONE_JOKER) else 1.0
        possible = self.unseen | self.next_known
        for pair in _PARTNERS.get(discard, ()):
            if pair & possible == pair:
                useless *= 1 - self.next_holds ** (pair & self.unseen).bit_count()
        chance = round(100 * (1 - useless))
        return (
            False,
            min(chance, 40),
            chance == 100,
            chance * (self.next_size <= 3),
            self.value(discard),
            bool(discard & self.near_known),
            (same_rank(discard) & pile).bit_count(),
            (next_door(discard) & pile).bit_count(),
        )

    def _pile(self, layout: Layout, loose: CardSet, wanted: CardSet, pile: CardSet) -> list[int]:
        """What there is to dig for, for this seat and for the next."""
        theirs = pile | self.next_known
        meldable = completions(theirs, True)
        mine = completions(pile | loose, True)
        free = meldable & pile | layout.public_openings & pile
        keys = meldable & self.unseen  # Whoever holds one of these can dig.
        return [
            pile.bit_count(),
            hand_value(pile) // 4,
            hand_value(free),
            bool(free) * pile.bit_count(),
            round(self.next_holds * hand_value(keys)),
            round(10 * self.next_holds * keys.bit_count()),
            hand_value(mine & (pile | loose) & ~free),
            hand_value(wanted & pile),
            bool(mine & loose) * pile.bit_count(),
            (mine & self.drawable).bit_count(),
            hand_value(free & ~self.deep),
            (mine & pile & self.deep).bit_count(),
        ]
