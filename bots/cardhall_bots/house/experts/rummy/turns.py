"""How the experts of Rummy and Rummy 500 plan a whole turn: what to pick up, play, hold back and discard."""

from collections.abc import Iterator

from cardhall.engine.cards import (
    ALL_CARDS,
    ANY_BIT,
    DISTINCT,
    Card,
    CardSet,
    card_set,
    minus,
    names,
    plus,
)
from cardhall.engine.games import rummy_500
from cardhall.engine.rummy.melding import least_meld, melding_moves
from cardhall.engine.rummy.melds import faces
from cardhall.engine.views import Observation
from cardhall_bots.house.experts.plans import Plan
from cardhall_bots.house.experts.rummy.features import Layout, Outlook
from cardhall_bots.house.experts.rummy.plays import (
    Arrangement,
    Melds,
    Play,
    arrangements,
    best_plays,
    play_named,
)
from cardhall_bots.house.simple.habits import can_play_upcard

# After so many turns a discard is taken only to complete something, so that no round goes in circles.
_PATIENCE = 40
_MOST_DIGS = 4


def plans(observation: Observation) -> list[Plan]:
    """The sensible ways to go on with the turn."""
    turn = Turn(observation)
    return turn.shortlist(turn.plans())


def _splits(way: Arrangement) -> list[tuple[Play, ...]]:
    """The choices of plays to make now. The first is all of them."""
    melds, layoffs = way.melds, way.layoffs
    if way.needs_melds:
        return [melds + layoffs, (), melds]
    return list(dict.fromkeys([melds + layoffs, (), melds, layoffs, melds[:-1] + layoffs]))


def _without(plays: tuple[Play, ...], made: tuple[Play, ...]) -> list[Play]:
    """With two packs, the same play may be there twice."""
    held = list(plays)
    for play in made:
        held.remove(play)
    return held


class Turn:
    def __init__(self, observation: Observation) -> None:
        self.outlook, self.legal = Outlook(observation.view), observation.legal
        shown = self.outlook.shown
        self.view = view = observation.view
        assert view.seat is not None
        self.seat, self.least = view.seat, least_meld(shown.melds, view.seat, view.options)
        self.melds: Melds = tuple(faces(meld.cards) for meld in shown.melds)
        self.dug = observation.view.rummy_500 and observation.view.rummy_500.dug
        self.pile, self.taken = card_set(shown.discards), ANY_BIT[shown.taken] if shown.taken else 0

    def arrangements(self, hand: CardSet, melds: Melds, forced: tuple[Play, ...] = ()) -> list[Arrangement]:
        return arrangements(hand, melds, self.outlook.ace_high, 0 if forced else self.least)

    def _may_make(self, plays: tuple[Play, ...]) -> bool:
        """Whether these plays, in this order, keep to `first_meld`."""
        if not (self.least and plays):
            return True
        return plays[0].move.startswith("meld") and plays[0].points >= self.least

    def shortlist(self, plans: Iterator[Plan]) -> list[Plan]:
        """In Rummy, a seat that can go out does."""
        every = list(plans)
        return [plan for plan in every if plan.ends_round and self.view.rummy][:1] or every

    def plans(self) -> Iterator[Plan]:
        """Those that the expert chooses from."""
        shown, hand, pile = self.outlook.shown, self.outlook.hand, self.pile
        if self.dug:
            yield from self._after_dig((), hand, pile, self.dug)
        elif shown.phase != "draw":
            yield from self._endings((), (), hand, self.melds, pile, self.taken)
        else:
            yield self._draw_or_pass(hand, pile)
            early = shown.stock_size and shown.turns_played < _PATIENCE
            if early or can_play_upcard(self.view, self.outlook.ace_high):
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
                top = ANY_BIT[discards[-1]]
                yield from self._endings((move,), (), plus(hand, top), self.melds, minus(pile, top), top)
            case ["dig", card, *_]:
                cards = card_set(rummy_500.dug_cards(discards, rummy_500.GAME.read(move)))
                yield from self._after_dig((move,), plus(hand, cards), minus(pile, cards), card)
            case ["discard", card]:
                yield from (plan for plan in self.ending_with(card) if len(plan.moves) == 1)
            case _:
                play, melds = play_named(move, self.melds, self.outlook.ace_high)
                yield from self._endings((), (play,), minus(hand, play.cards), melds, pile, self.taken)

    def ending_with(self, card: Card) -> Iterator[Plan]:
        """The plans that discard this card, at once or after some plays, even if that breaks a meld."""
        return self._keeping(card, (), (), self.outlook.hand, self.melds, self.pile)

    def _keeping(
        self,
        card: Card,
        start: tuple[str, ...],
        forced: tuple[Play, ...],
        hand: CardSet,
        melds: Melds,
        pile: CardSet,
    ) -> Iterator[Plan]:
        """As `_endings`, but with this card kept for the discard."""
        for way in self.arrangements(minus(hand, ANY_BIT[card]), melds, forced):
            plays = way.melds + way.layoffs
            banked, loose = self._banked(forced + plays), plus(way.loose, ANY_BIT[card])
            for made in _splits(way):
                if not self._may_make(forced + made):
                    continue
                moves = (*start, *(play.move for play in forced + made))
                held = _without(plays, made)
                if held or way.loose:
                    layout = self.outlook.layout(melds, forced + made, held)
                    yield self._discarding(card, moves, layout, loose, pile, banked)
                else:
                    yield self._ending_round((*moves, f"discard {card}"), banked)

    def _draw_or_pass(self, hand: CardSet, pile: CardSet) -> Plan:
        outlook = self.outlook
        if not outlook.shown.stock_size:
            return self._ending_round(("pass",), outlook.lead - outlook.value(hand))
        way = self.arrangements(hand, self.melds)[0]
        plays = way.melds + way.layoffs
        layout = outlook.layout(self.melds, (), plays)
        return Plan(("draw",), outlook.describe(layout, way.loose, pile, 0), self._banked(plays))

    def _after_dig(self, start: tuple[str, ...], hand: CardSet, pile: CardSet, dug: Card) -> Iterator[Plan]:
        moves = melding_moves(self.outlook.shown.melds, self.seat, hand, True, self.view.options, dug)
        for play, melds in best_plays(moves, self.melds, True):
            yield from self._endings(start, (play,), minus(hand, play.cards), melds, pile, 0)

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
        outlook, is_stuck = self.outlook, False
        for way in self.arrangements(hand, melds, forced):
            plays = way.melds + way.layoffs
            banked = self._banked(forced + plays)
            splits = [made for made in _splits(way) if self._may_make(forced + made)]
            cards = names(way.loose & ALL_CARDS & ~taken)
            may_end = way.loose or not self.view.options["must_discard"]
            if way.loose.bit_count() <= 1 and splits[0] == plays and may_end:
                moves = (*start, *(play.move for play in forced + splits.pop(0)))
                moves += tuple(f"discard {card}" for card in names(way.loose))
                yield self._ending_round(moves, banked)
            elif not cards:
                is_stuck = True
            for made in splits:
                moves = (*start, *(play.move for play in forced + made))
                layout = outlook.layout(melds, forced + made, _without(plays, made))
                for card in cards:
                    yield self._discarding(card, moves, layout, way.loose, pile, banked)
        if is_stuck:  # A house rule keeps the hand from going out, and no loose card is fit to discard.
            for card in names(hand & DISTINCT & ~taken or hand & DISTINCT):
                yield from self._keeping(card, start, forced, hand, melds, pile)

    def _ending_round(self, moves: tuple[str, ...], banked: float) -> Plan:
        return Plan(moves, self.outlook.describe_end(moves == ("pass",)), banked, ends_round=True)

    def _discarding(
        self, card: Card, moves: tuple[str, ...], layout: Layout, loose: CardSet, pile: CardSet, banked: float
    ) -> Plan:
        features = self.outlook.describe(layout, minus(loose, ANY_BIT[card]), pile, ANY_BIT[card])
        return Plan((*moves, f"discard {card}"), features, banked)

    def _banked(self, plays: tuple[Play, ...]) -> float:
        """The lead on the table once these plays are made. Only Rummy 500 scores that."""
        return self.outlook.lead + sum([play.points for play in plays]) if self.outlook.scores_melds else 0
