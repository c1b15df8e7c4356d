"""The ways to put a hand's cards on the table, for the experts of Rummy and Rummy 500."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cardhall.engine.cards import ACES, ALL_CARDS, BIT, ONE_SUIT, Card, CardSet, card_set, names, put
from cardhall.engine.games.rummy_500 import hand_value
from cardhall.engine.rummy.melds import KINGS, extend, extensions, in_order, melds_in, points

_NOT_ACES, _NOT_KINGS = ALL_CARDS ^ ACES, ALL_CARDS ^ KINGS
_MOST_TRIED, _MOST_KEPT = 40, 3  # A hand that has dug deep can be melded in thousands of ways.

Melds = tuple[tuple[Card, ...], ...]


class Play(NamedTuple):
    """A meld or a lay-off."""

    move: str
    cards: CardSet
    points: int
    meld: tuple[Card, ...]  # The meld that it makes or lengthens, as it will lie.


class Arrangement(NamedTuple):
    melds: tuple[Play, ...]
    layoffs: tuple[Play, ...]
    loose: CardSet


def next_door(cards: CardSet) -> CardSet:
    return cards << 1 & _NOT_ACES | cards >> 1 & _NOT_KINGS


def same_rank(cards: CardSet) -> CardSet:
    return ((cards | cards >> 13 | cards >> 26 | cards >> 39) & ONE_SUIT) * ACES


@lru_cache(maxsize=1024)
def completions(cards: CardSet, ace_high: bool) -> CardSet:
    """Every card, among these or not, that makes a meld with two others of them."""
    above, below = cards << 1 & _NOT_ACES, cards >> 1 & _NOT_KINGS
    runs = above & below | (above & cards) << 1 & _NOT_ACES | (below & cards) >> 1 & _NOT_KINGS
    if ace_high:
        queens, kings, aces = cards >> 11 & ACES, cards >> 12 & ACES, cards & ACES
        runs |= queens & kings | (aces & kings) << 11 | (aces & queens) << 12
    clubs, diamonds, hearts, spades = cards, cards >> 13, cards >> 26, cards >> 39
    twice = ((clubs | diamonds) & (hearts | spades) | clubs & diamonds | hearts & spades) & ONE_SUIT
    thrice = (clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)) & ONE_SUIT
    return runs | twice * ACES & ~cards | thrice * ACES


def _points(cards: CardSet, meld: tuple[Card, ...], ace_high: bool) -> int:
    return hand_value(cards) if ace_high and meld[1][0] != "2" else points(cards)


@lru_cache(maxsize=1024)
def _meld(cards: CardSet, ace_high: bool) -> Play:
    meld = in_order(cards)
    return Play(f"meld {','.join(meld)}", cards, _points(cards, meld, ace_high), meld)


def _layoff(card: Card, number: int, laid: Melds, ace_high: bool) -> Play:
    meld = extend(laid[number], card, ace_high)
    return Play(f"layoff {card} {number}", BIT[card], _points(BIT[card], meld, ace_high), meld)


def play_named(move: str, laid: Melds, ace_high: bool) -> tuple[Play, Melds]:
    """A meld or a lay-off in the engine's spelling, with the melds that it leaves."""
    verb, cards, *number = move.split()
    if verb == "meld":
        play = _meld(card_set(cards.split(",")), ace_high)
        return play, (*laid, play.meld)
    play = _layoff(cards, int(number[0]), laid, ace_high)
    return play, put(laid, int(number[0]), play.meld)


def plays_of(card: Card, hand: CardSet, laid: Melds, ace_high: bool) -> list[tuple[Play, Melds]]:
    """The richest few ways to play this card at once, each with the melds that it leaves."""
    melds = [_meld(cards, ace_high) for cards in melds_in(hand, ace_high) if cards & BIT[card]]
    ways = [(play, (*laid, play.meld)) for play in sorted(melds, key=lambda play: -play.points)[:_MOST_KEPT]]
    for number, meld in enumerate(laid):
        if extensions(meld, ace_high) & BIT[card]:
            play = _layoff(card, number, laid, ace_high)
            ways.append((play, put(laid, number, play.meld)))
    return ways


def _layoffs(hand: CardSet, laid: Melds, ace_high: bool) -> tuple[Play, ...]:
    plays = []
    # Runs first: a card on a run may make room for another.
    for number in sorted(range(len(laid)), key=lambda number: laid[number][0][0] == laid[number][1][0]):
        while fits := extensions(laid[number], ace_high) & hand:
            play = _layoff(names(fits)[0], number, laid, ace_high)
            plays.append(play)
            hand ^= play.cards
            laid = put(laid, number, play.meld)
    return tuple(plays)


def arrangements(hand: CardSet, laid: Melds, ace_high: bool) -> list[Arrangement]:
    """The best few ways to split the hand into melds, lay-offs and loose cards. Never none."""

    def search(rest: CardSet, melds: list[Play], chosen: tuple[Play, ...]) -> Iterator[Arrangement]:
        for index, meld in enumerate(melds):
            others = [other for other in melds[index + 1 :] if not other.cards & meld.cards]
            yield from search(rest ^ meld.cards, others, (*chosen, meld))
        layoffs = _layoffs(rest, laid, ace_high)
        yield Arrangement(chosen, layoffs, rest ^ sum([play.cards for play in layoffs]))

    melds = sorted((_meld(cards, ace_high) for cards in melds_in(hand, ace_high)), key=lambda m: -m.points)
    kept: list[Arrangement] = []
    for way in sorted(islice(search(hand, melds, ()), _MOST_TRIED), key=lambda way: way.loose.bit_count()):
        if all(better.loose & ~way.loose for better in kept):
            kept.append(way)
    return kept[:_MOST_KEPT]


def openings(melds: Melds, melded: CardSet, ace_high: bool) -> tuple[CardSet, CardSet]:
    """The cards that could be laid off on these melds, and those of them that would lengthen a run."""
    on_sets = on_runs = 0
    for meld in melds:
        if meld[0][0] == meld[1][0]:
            on_sets |= extensions(meld, ace_high)
        else:
            on_runs |= extensions(meld, ace_high)
    return (on_sets | on_runs) & ~melded, on_runs & ~melded
