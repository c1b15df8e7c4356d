"""The ways to put a hand's cards on the table, for the experts of Rummy and Rummy 500."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import islice
from typing import NamedTuple

from cardhall.engine.cards import (
    ACES,
    ALL_CARDS,
    ANY_BIT,
    JOKER,
    ONE_JOKER,
    ONE_SUIT,
    Card,
    CardSet,
    jokers_in,
    minus,
    names,
    put,
)
from cardhall.engine.rummy.jokers import short_melds
from cardhall.engine.rummy.melds import (
    AS_JOKER,
    KINGS,
    cards_used,
    extend,
    extensions,
    faces,
    in_order,
    melds_in,
    values,
)

_NOT_ACES, _NOT_KINGS = ALL_CARDS ^ ACES, ALL_CARDS ^ KINGS
_MOST_TRIED, _MOST_KEPT = 40, 3  # A hand that has dug deep can be melded in thousands of ways.

Melds = tuple[tuple[Card, ...], ...]  # With each joker as the card that it stands for.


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
    needs_melds: bool  # Whether some of the lay-offs go on these melds.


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


@lru_cache(maxsize=4096)
def _meld(meld: tuple[Card, ...], ace_high: bool) -> Play:
    return Play(f"meld {','.join(meld)}", cards_used(meld), sum(values(meld, ace_high)), faces(meld))


@lru_cache(maxsize=4096)
def _layoff(card: Card, number: int, onto: tuple[Card, ...], ace_high: bool) -> Play:
    meld = extend(onto, card, ace_high)
    worth = values(meld, ace_high)[meld.index(card)]
    return Play(f"layoff {card} {number}", ANY_BIT[card[:2]], worth, faces(meld))


def _thrifty_and_rich(play: Play) -> tuple[int, int]:
    return jokers_in(play.cards), -play.points


def play_named(move: str, laid: Melds, ace_high: bool) -> tuple[Play, Melds]:
    """A meld or a lay-off in the engine's spelling, with the melds that it leaves."""
    verb, cards, *rest = move.split()
    if verb == "meld":
        play = _meld(tuple(cards.split(",")), ace_high)
        return play, (*laid, play.meld)
    number = int(rest[0])
    play = _layoff(cards, number, laid[number], ace_high)
    return play, put(laid, number, play.meld)


def best_plays(moves: list[str], laid: Melds, ace_high: bool) -> list[tuple[Play, Melds]]:
    """The best few of these melds and a few of these lay-offs, each with the melds that it leaves."""
    melds = [play_named(move, laid, ace_high) for move in moves if move.startswith("meld")]
    layoffs = [move for move in moves if move.startswith("layoff")][:_MOST_KEPT]
    melds.sort(key=lambda way: _thrifty_and_rich(way[0]))
    return melds[:_MOST_KEPT] + [play_named(move, laid, ace_high) for move in layoffs]


def _layoffs(hand: CardSet, laid: Melds, ace_high: bool) -> tuple[Play, ...]:
    plays = []
    # Runs first: a card on a run may make room for another.
    for number in sorted(range(len(laid)), key=lambda number: laid[number][0][0] == laid[number][1][0]):
        while fits := extensions(laid[number], ace_high) & hand:
            play = _layoff(names(fits)[0], number, laid[number], ace_high)
            plays.append(play)
            hand = minus(hand, play.cards)
            laid = put(laid, number, play.meld)
    if hand >= ONE_JOKER and (ways := _joker_layoffs(laid, ace_high)):
        play, laid = max(ways, key=lambda way: bool(extensions(way[0].meld, ace_high) & hand))
        plays += [play, *_layoffs(minus(hand, ONE_JOKER), laid, ace_high)]
    return tuple(plays)


def _joker_layoffs(laid: Melds, ace_high: bool) -> list[tuple[Play, Melds]]:
    return [
        play_named(f"layoff {AS_JOKER[card]} {number}", laid, ace_high)
        for number, meld in enumerate(laid)
        for card in names(extensions(meld, ace_high))
    ]


def _melds(hand: CardSet, ace_high: bool, least: int) -> list[Play]:
    """The hand's melds, best first. A joker stands only for a missing card, unless that reaches `least`."""
    melds = [_meld(in_order(cards), ace_high) for cards in melds_in(hand, ace_high)]
    if hand >= ONE_JOKER:
        wild = [
            meld
            for meld in short_melds(hand, ace_high)
            if not any(card[:2] == JOKER and ANY_BIT[card[-2:]] & hand for card in meld)
        ]
        wild += short_melds(hand, ace_high, least) if least else []
        melds = list(dict.fromkeys(melds + [_meld(meld, ace_high) for meld in wild]))
    return sorted(melds, key=lambda play: (play.points < least, *_thrifty_and_rich(play)))


def arrangements(hand: CardSet, laid: Melds, ace_high: bool, least: int = 0) -> list[Arrangement]:
    """The best few ways to split the hand into melds, lay-offs and loose cards. Never none.

    Those that begin with a meld worth `least` come first.
    """

    def search(rest: CardSet, melds: list[Play], chosen: tuple[Play, ...]) -> Iterator[Arrangement]:
        for index, meld in enumerate(melds):
            left = minus(rest, meld.cards)
            others = [other for other in melds[index:] if other.cards & left == other.cards]
            yield from search(left, others, (*chosen, meld))
        # A long meld with a joker is made as a short one and some lay-offs.
        own = tuple(play.meld for play in chosen) if hand >= ONE_JOKER else ()
        layoffs = _layoffs(rest, laid + own, ace_high)
        needs_melds = bool(own) and any(int(play.move.split()[-1]) >= len(laid) for play in layoffs)
        yield Arrangement(chosen, layoffs, reduce(minus, [play.cards for play in layoffs], rest), needs_melds)

    def rank(way: Arrangement) -> tuple[bool, int]:
        return (way.melds[0].points if way.melds else 0) < least, way.loose.bit_count()

    kept: list[Arrangement] = []
    for way in sorted(islice(search(hand, _melds(hand, ace_high, least), ()), _MOST_TRIED), key=rank):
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
