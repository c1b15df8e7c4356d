"""How the experts of Rummy and Rummy 500 plan a whole turn: what to pick up, play, hold back and discard."""

from collections.abc import Iterator

from cardhall.engine.cards import BIT, Card, CardSet, card_set, names
from cardhall.engine.views import Observation
from cardhall_bots.house.learned import Judge, Plan, best
from cardhall_bots.house.rummy.features import Layout, Outlook
from cardhall_bots.house.rummy.habits import has_use
from cardhall_bots.house.rummy.plays import Arrangement, Melds, Play, arrangements, play_named, plays_of

# After so many turns a discard is taken only to complete something, so that no round goes in circles.
_PATIENCE = 40
_MOST_DIGS = 4
RUMMY_WON = 1000.0  # More than any other plan is worth.


def plan(observation: Observation, judge: Judge) -> Plan:
    """The best way to go on with the turn."""
    return best(list(Turn(observation, judge).plans()))


def _splits(way: Arrangement) -> list[tuple[Play, ...]]:
    """The choices of plays to make now. The first is all of them."""
    melds, layoffs = way.melds, way.layoffs
    return list(dict.fromkeys([melds + layoffs, (), melds, layoffs, melds[:-1] + layoffs]))


class Turn:
    def __init__(self, observation: Observation, judge: Judge) -> None:
        self.outlook, self.judge, self.legal = Outlook(observation.view), judge, observation.legal
        shown = self.outlook.shown
        self.melds: Melds = tuple(meld.cards for meld in shown.melds)
        self.dug = observation.view.rummy_500 and observation.view.rummy_500.dug
        self.pile, self.taken = card_set(shown.discards), BIT[shown.taken] if shown.taken else 0

    def plans(self) -> Iterator[Plan]:
        """Those that the expert chooses from."""
        shown, hand, pile = self.outlook.shown, self.outlook.hand, self.pile
        if self.dug:
            yield from self._after_dig((), hand, pile, self.dug)
        elif shown.phase != "draw":
            yield from self._endings((), (), hand, self.melds, pile, self.taken)
        else:
            yield self._draw_or_pass(hand, pile)
            card = shown.discards[-1]
            early = shown.stock_size and shown.turns_played < _PATIENCE
            if early or has_use(card, hand, shown.melds, self.outlook.ace_high):
                yield from self.beginning_with("take")
            digs = [move for move in self.legal if move.startswith("dig")]
            for move in digs[:1] + digs[1:][1 - _MOST_DIGS :]:
                yield from self.beginning_with(move)

    def beginning_with(self, move: str) -> Iterator[Plan]:
        """The plans that begin with this legal move, sensible or not."""
        discards, hand, pile = self.outlook.shown.discards, self.outlook.hand, self.pile
        match move.split():
            case ["draw" | "pass"]:
                yield self._draw_or_pass(hand, pile)
            case ["take"]:
                top = BIT[discards[-1]]
                yield from self._endings((move,), (), hand | top, self.melds, pile ^ top, top)
            case ["dig", card]:
                cards = card_set(discards[discards.index(card) :])
                yield from self._after_dig((move,), hand | cards, pile ^ cards, card)
            case ["discard", card]:
                yield from (plan for plan in self.ending_with(card) if len(plan.moves) == 1)
            case _:
                play, melds = play_named(move, self.melds, self.outlook.ace_high)
                yield from self._endings((), (play,), hand ^ play.cards, melds, pile, self.taken)

    def ending_with(self, card: Card) -> Iterator[Plan]:
        """The plans that discard this card, at once or after some plays, even if that breaks a meld."""
        outlook = self.outlook
        for way in arrangements(outlook.hand ^ BIT[card], self.melds, outlook.ace_high):
            plays = way.melds + way.layoffs
            banked = self._banked(plays)
            for made in _splits(way):
                moves, held = tuple(play.move for play in made), [play for play in plays if play not in made]
                if held or way.loose:
                    layout = outlook.layout(self.melds, made, held)
                    yield self._discarding(card, moves, layout, way.loose | BIT[card], self.pile, banked)
                else:
                    yield self._going_out((*moves, f"discard {card}"), banked)

    def _draw_or_pass(self, hand: CardSet, pile: CardSet) -> Plan:
        outlook = self.outlook
        if not outlook.shown.stock_size:
            return Plan(outlook.lead - outlook.value(hand) + outlook.their_hands, ("pass",))
        way = arrangements(hand, self.melds, outlook.ace_high)[0]
        plays = way.melds + way.layoffs
        layout = outlook.layout(self.melds, (), plays)
        return self._judged(("draw",), outlook.describe(layout, way.loose, pile, 0), self._banked(plays))

    def _after_dig(self, start: tuple[str, ...], hand: CardSet, pile: CardSet, dug: Card) -> Iterator[Plan]:
        for play, melds in plays_of(dug, hand, self.melds, True):
            yield from self._endings(start, (play,), hand ^ play.cards, melds, pile, 0)

    def _endings(
        self,
        start: tuple[str, ...],
        forced: tuple[Play, ...],
        hand: CardSet,
        melds: Melds,
        pile: CardSet,
        taken: CardSet,
    ) -> Iterator[Plan]:
        """The ways to end a turn that began with the moves in `start` and then the plays in `forced`."""
        outlook = self.outlook
        for way in arrangements(hand, melds, outlook.ace_high):
            plays = way.melds + way.layoffs
            banked, splits = self._banked(forced + plays), _splits(way)
            if way.loose.bit_count() <= 1:
                moves = (*start, *(play.move for play in forced + splits.pop(0)))
                moves += tuple(f"discard {card}" for card in names(way.loose))
                yield self._going_out(moves, banked)
            cards = names(way.loose & ~taken)
            for made in splits:
                moves = (*start, *(play.move for play in forced + made))
                layout = outlook.layout(melds, forced + made, [play for play in plays if play not in made])
                plans = [self._discarding(card, moves, layout, way.loose, pile, banked) for card in cards]
                plans.sort(key=lambda plan: -plan.worth)
                yield from plans[:1]
                # What is held back seldom changes the discard, so only the two best are tried again.
                cards = tuple(plan.moves[-1][-2:] for plan in plans[:2])

    def _going_out(self, moves: tuple[str, ...], banked: float) -> Plan:
        return Plan(banked + self.outlook.their_hands if self.outlook.ace_high else RUMMY_WON, moves)

    def _discarding(
        self, card: Card, moves: tuple[str, ...], layout: Layout, loose: CardSet, pile: CardSet, banked: float
    ) -> Plan:
        features = self.outlook.describe(layout, loose ^ BIT[card], pile, BIT[card])
        return self._judged((*moves, f"discard {card}"), features, banked)

    def _banked(self, plays: tuple[Play, ...]) -> float:
        """The lead on the table once these plays are made. Only Rummy 500 scores that."""
        return self.outlook.lead + sum([play.points for play in plays]) if self.outlook.ace_high else 0

    def _judged(self, moves: tuple[str, ...], features: list[int], banked: float) -> Plan:
        return Plan(banked + self.judge(features), moves, features, banked)
