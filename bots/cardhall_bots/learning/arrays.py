"""What a seat knows, as an array of numbers from -1 to 1. Rows for seats begin with its own.

A trained policy knows a number by its place, so these layouts must never change.

The parts are read from the round itself, since building a view would take a quarter of a step. So they must
keep to what a view shows, and tests/learning/test_secrecy.py holds them to that.
"""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.engine.cards import SUITS, Card, card_set
from cardhall.engine.games import AnyGame, View, gin_rummy, rummy, rummy_500, sipa, syncd
from cardhall.engine.options import Options
from cardhall.engine.rummy.melding import Meld, MeldingRound, known_in
from cardhall.engine.rummy.melds import cards_used, faces
from cardhall.engine.state import State
from cardhall_bots.learning.actions import most_melds
from cardhall_bots.learning.planes import Planes, numbers, one_of

Seats = tuple[int, ...]  # In the order of the rows.
Parts = tuple[Any, ...]  # Each holds the bytes of some numbers.
_FLOAT32 = np.dtype(np.float32)
_join = bytearray().join  # A new bytearray each time, so that the array is the caller's to change.
_two_numbers = Struct("2f").pack  # For those that change too often to be worth a cache.


class Arrays:
    """Every number of the array is from -1 to 1. `env.layout` gives the slice of each part, so
    `array[env.layout["hand"]]` is the hand. For the same game, players and options, the actions and the array
    stay the same in later releases, so a stored policy keeps playing as it did.

    A plane has a number for each card of `env.cards`, which is the game's pack with any second pack and
    jokers. The number is 1 if the card is there, and otherwise 0. A single copy of a card always takes the
    first of its places. "By seat" means one after another for each seat, beginning with the agent's own and
    going on in the order of play, so one network can play any seat.

    - `dealer`: By seat, 1 for the dealer.
    - `scores`: By seat, the score divided by `target`, and kept within -1 and 1.
    - `rounds_won`: By seat, the rounds won, divided by this round's number.
    - `round`: The rounds that are over, divided by `max_rounds`.
    - `hand`: A plane of the agent's cards.
    """

    # All games have these parts. A game's own follow: `sizes` names them, and `parts` gives them.

    def __init__(self, game: AnyGame, players: int, options: Options) -> None:
        self.players, self.options, self.pack = players, options, game.pack(options)
        self.plane, self.planes = len(self.pack), Planes(self.pack)
        self._seats = [tuple((seat + row) % players for row in range(players)) for seat in range(players)]
        self._standing = lru_cache(maxsize=1024)(self._new_standing)
        sizes = {"dealer": players, "scores": players, "rounds_won": players, "round": 1, "hand": self.plane}
        sizes |= self.sizes()
        ends = accumulate(sizes.values())
        self.layout = {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends)}
        self.size = sum(sizes.values())

    def sizes(self) -> dict[str, int]:
        raise NotImplementedError

    def parts(self, round: Any, seats: Seats) -> Parts:
        raise NotImplementedError

    def array(self, game: State | View, round: Any, seat: int) -> NDArray[np.float32]:
        standing = self._standing(seat, game.dealer, game.scores, game.rounds_won, game.round)
        hand = self.planes.uncached(round.hands[seat])  # It is new at nearly every move.
        parts = (standing, hand) + self.parts(round, self._seats[seat])
        return np.ndarray(self.size, _FLOAT32, _join(parts))

    def _new_standing(
        self, seat: int, dealer: int, scores: tuple[int, ...], won: tuple[int, ...], round: int
    ) -> bytes:
        seats = self._seats[seat]
        return one_of(self.players, seats.index(dealer)) + numbers(
            *[max(-1, min(scores[each] / self.options["target"], 1)) for each in seats],
            *[won[each] / round for each in seats],
            (round - 1) / self.options["max_rounds"],
        )


class Tricks(Arrays):
    """What SIPA and Sync'd share.

    - `lead`: A plane of the card that the trick in play was led with.
    - `played`: By seat, a plane of its cards in this round's finished tricks.
    - `lacks`: By seat, 1 for each suit, of `CDHS`, that it has failed to follow.
    - `played_in`: A plane that has, for each card of a finished trick, that trick's number from 1, divided by
      the tricks in a round.
    """

    def sizes(self) -> dict[str, int]:
        return {"lead": self.plane, "played": self.players * self.plane, "lacks": self.players * len(SUITS)}

    def trick_parts(self, shown: Any, played: list[list[Card]], seats: Seats) -> list[bytes]:
        return [
            self.planes.of_card[shown.lead],
            *[self.planes.of(card_set(played[seat])) for seat in seats],
            *[numbers(*[suit in shown.lacks[seat] for suit in SUITS]) for seat in seats],
        ]

    def played_in(self, tricks: Iterable[Iterable[Card]], most: int) -> bytes:
        plane = array("f", self.planes.of(0))
        for number, cards in enumerate(tricks, 1):
            for card in cards:
                plane[self.planes.places[card][0]] = number / most
        return plane.tobytes()


class Sipa(Tricks):
    """What SIPA adds.

    - `trick_winners`: For each of the five tricks, by seat, 1 for the seat that took it.
    - `bars`: By seat, the gauge, divided by 5.
    """

    TRICKS = 5

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {"played_in": self.plane, "trick_winners": self.TRICKS * 2, "bars": 2}

    def parts(self, round: sipa.Round, seats: Seats) -> Parts:
        shown = sipa.show(round, self.options)
        played: list[list[Card]] = [[], []]
        for trick in shown.tricks:
            played[trick.leader].append(trick.lead)
            played[1 - trick.leader].append(trick.reply)
        return (
            *self.trick_parts(shown, played, seats),
            self.played_in(zip(*played), self.TRICKS),
            *[one_of(2, seats.index(trick.winner)) for trick in shown.tricks],
            one_of(2, None) * (self.TRICKS - len(shown.tricks)),
            numbers(*[shown.bars[seat] / self.TRICKS for seat in seats]),
        )


class Syncd(Tricks):
    """What Sync'd adds.

    - `center`: A plane of the Center's cards in finished tricks.
    - `trump_card`: A plane of the card that was shown.
    - `trumps`: 1 for that card's suit, of `CDHS`.
    - `bidding`: 1 until all the bids are in.
    - `bids`: By seat, the bid, divided by the tricks in a round. It is 0 during the bidding.
    - `tricks_won`: By seat, the tricks taken, divided by the tricks in a round.
    """

    def sizes(self) -> dict[str, int]:
        planes = dict.fromkeys(("played_in", "center", "trump_card"), self.plane)
        bidding = {"bidding": 1, "bids": self.players, "tricks_won": self.players}
        return super().sizes() | planes | {"trumps": len(SUITS)} | bidding

    def parts(self, round: syncd.Round, seats: Seats) -> Parts:
        shown, most = syncd.show(round, self.options), syncd.GAME.hand_sizes[self.players]
        played = [[trick.cards[seat] for trick in shown.tricks] for seat in range(self.players)]
        return (
            *self.trick_parts(shown, played, seats),
            self.played_in([(trick.lead, *trick.cards) for trick in shown.tricks], most),
            self.planes.of(card_set([trick.lead for trick in shown.tricks])),
            self.planes.of_card[shown.trump_card],
            one_of(len(SUITS), SUITS.index(shown.trump_card[1])),
            numbers(not shown.bids, *[shown.bids[seat] / most if shown.bids else 0 for seat in seats]),
            numbers(*[shown.tricks_won[seat] / most for seat in seats]),
        )


class Piles(Arrays):
    """What the three rummy games share.

    - `phase`: 1 for the phase, of `draw` and `discard`, and in Gin Rummy also `offer` and `must-draw`.
    - `turns_played`: The turns played, divided by `max_turns`.
    - `stock_size`: The size of the stock, divided by that of the pack.
    - `discards`: A plane of the discard pile.
    - `heights`: A plane that has, for each card of the pile, its place from 1 at the bottom, divided by the
      size of the pack.
    - `top`: A plane of the pile's top card.
    - `taken`: A plane of the card that the seat to move has just taken.
    - `known`: By seat, a plane of the cards in its hand that everybody has seen.
    """

    PHASES: tuple[str, ...] = ("draw", "discard")

    def __init__(self, game: AnyGame, players: int, options: Options) -> None:
        super().__init__(game, players, options)
        self._phases = {phase: numbers(*[phase == each for each in self.PHASES]) for phase in self.PHASES}
        self._phases["over"] = one_of(len(self.PHASES), None)

    def sizes(self) -> dict[str, int]:
        planes = dict.fromkeys(("discards", "heights", "top", "taken"), self.plane)
        counts = {"phase": len(self.PHASES), "turns_played": 1, "stock_size": 1}
        return counts | planes | {"known": self.players * self.plane}

    def pile_parts(self, round: gin_rummy.Round | MeldingRound) -> Parts:
        """All but `known`."""
        planes, pile = self.planes, round.discards
        return (
            self._phases[round.phase],
            _two_numbers(round.turns_played / self.options["max_turns"], len(round.stock) / self.plane),
            planes.of_pile(pile),
            planes.of_card[pile[-1] if pile else None],
            planes.of_card[round.taken],
        )


class GinRummy(Piles):
    """What Gin Rummy adds.

    - `discarded`: By seat, a plane of all that it has discarded in this round.
    - `declined`: By seat, a plane of the top discards that it did not take.
    - `knock_limit`: This round's limit, divided by 10.
    - `doubled`: 1 if the round counts double.
    """

    PHASES = ("draw", "discard", "offer", "must-draw")

    def sizes(self) -> dict[str, int]:
        planes = {"discarded": 2 * self.plane, "declined": 2 * self.plane}
        return super().sizes() | planes | {"knock_limit": 1, "doubled": 1}

    def parts(self, round: gin_rummy.Round, seats: Seats) -> Parts:
        of, (own, other) = self.planes.of, seats
        return self.pile_parts(round) + (
            of(round.hands[own] & round.known),
            of(round.hands[other] & round.known),
            of(round.discarded[own]),
            of(round.discarded[other]),
            of(round.declined[own]),
            of(round.declined[other]),
            _two_numbers(round.knock_limit / 10, round.doubled or 0),
        )


class Melding(Piles):
    """What Rummy and Rummy 500 share.

    - `hand_sizes`: By seat, the size of its hand, divided by that of the pack.
    - `melds`: For each meld by its number, 52 numbers for its cards, with a joker as the card that it stands
      for. There is room for a third as many melds as the pack has cards.
    - `laid`: By seat, a plane of the cards and jokers that it has put on the table.
    """

    def __init__(self, game: AnyGame, players: int, options: Options) -> None:
        super().__init__(game, players, options)
        self._table = lru_cache(maxsize=256)(self._new_table)

    def sizes(self) -> dict[str, int]:
        table = {"melds": most_melds(self.pack) * 52, "laid": self.players * self.plane}
        return super().sizes() | {"hand_sizes": self.players} | table

    def melding_parts(self, round: MeldingRound, seats: Seats) -> Parts:
        return (
            *self.pile_parts(round),
            *[self.planes.of(known_in(round, seat)) for seat in seats],
            numbers(*[round.hands[seat].bit_count() / self.plane for seat in seats]),
            self._table(round.melds, seats),
        )

    def _new_table(self, melds: tuple[Meld, ...], seats: Seats) -> bytes:
        rows = [self.planes.of_one_pack(card_set(faces(meld.cards))) for meld in melds]
        rows += [self.planes.of_one_pack(0)] * (most_melds(self.pack) - len(melds))
        for seat in seats:
            laid = [card for meld in melds for card, owner in zip(meld.cards, meld.owners) if owner == seat]
            rows.append(self.planes.of(cards_used(laid)))
        return b"".join(rows)


class Rummy(Melding):
    """What Rummy adds.

    - `opened`: By seat, 1 if it put a card down in a turn that is over.
    - `reshuffles_used`: The reshuffles so far, divided by `reshuffles`.
    - `reshuffled`: A plane of the cards that the last reshuffle put into the stock.
    """

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {"opened": self.players, "reshuffles_used": 1, "reshuffled": self.plane}

    def parts(self, round: rummy.Round, seats: Seats) -> Parts:
        used = round.reshuffles_used / (self.options["reshuffles"] or 1)
        return (
            *self.melding_parts(round, seats),
            numbers(*[round.opened[seat] for seat in seats], used),
            self.planes.of(round.reshuffled),
        )


class Rummy500(Melding):
    """What Rummy 500 adds.

    - `melded`: By seat, the worth of its cards on the table, divided by 500, and at most 1.
    - `dug`: A plane of the card that was dug for, and must be played next.
    """

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {"melded": self.players, "dug": self.plane}

    def parts(self, round: rummy_500.Round, seats: Seats) -> Parts:
        melded = rummy_500.show(round, self.options).melded
        return (
            *self.melding_parts(round, seats),
            numbers(*[min(melded[seat] / 500, 1) for seat in seats]),
            self.planes.of_card[round.dug],
        )


ARRAYS: dict[str, type[Arrays]] = {
    "gin-rummy": GinRummy,
    "rummy": Rummy,
    "rummy-500": Rummy500,
    "sipa": Sipa,
    "syncd": Syncd,
}
