"""Reading a move's text, and writing it in the engine's one spelling."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache

from msgspec import Struct

from cardhall.engine.cards import (
    ANY_BIT,
    BIT,
    JOKER,
    MOST_JOKERS,
    Card,
    CardSet,
    card_set,
    read_card,
    read_card_or_joker,
)
from cardhall.engine.errors import IllegalMove, UnreadableMove, quote, suggest
from cardhall.engine.rummy.melds import AS_JOKER, cards_used, faces, in_order

MAX_MOVE_LENGTH = 1000
"""Characters in a move. More is `UNREADABLE_MOVE`."""


class Takes(Enum):
    """What follows a verb in a move's text."""

    # Each value is an example, for error messages.
    NOTHING = ""
    """The verb stands alone, as in `pass`."""
    CARD = " 7H"
    """A card follows, as in `play 7H`."""
    CARD_OR_JOKER = " KD"
    CARD_IN_PILE = " 9S"  # Or with a number, for the twin that is so many of its name from the top.
    NUMBER = " 2"
    """A whole number follows, as in `bid 2`."""
    CARD_AND_NUMBER = " 7H 0"
    """A card and a number follow, as in `layoff 7H 0`."""
    MELD = " 4H,5H,6H"
    CARD_AND_MELDS = " KD 4H,5H,6H"


class Move(Struct, frozen=True, gc=False):
    """A move's text, as a `reader` has read it."""

    text: str
    """The move in the engine's spelling."""
    verb: str
    """Its first word."""
    card: Card = ""
    """Its card, if the verb takes one."""
    bit: CardSet = 0
    """That card as a `CardSet`, or all the cards that a meld takes from the hand."""
    number: int = 0
    """Its number, if the verb takes one."""
    melds: tuple[CardSet, ...] = ()
    cards: tuple[Card, ...] = ()  # A meld as it is written, with its jokers.


def reader(verbs: Mapping[str, Takes]) -> Callable[[str], Move]:
    """The function that reads the moves of a game with these verbs, as in `reader({"play": Takes.CARD})`."""

    @lru_cache(maxsize=4096)
    def read(text: str) -> Move:
        if len(text) > MAX_MOVE_LENGTH:
            raise UnreadableMove(f"a move has at most {MAX_MOVE_LENGTH} characters")
        verb, *words = "".join(part.strip() for part in re.split("([,=])", text)).split() or [""]
        takes = verbs.get(verb.lower()) if verb.isascii() else None
        if takes is None:
            raise UnreadableMove(f"{quote(verb)} is no move of this game; {suggest(verb, verbs)}")
        verb = verb.lower()
        move = _read_words(verb, takes, words)
        if move is None:
            advice = f"write it like '{verb}{takes.value}'"
            if takes in (Takes.CARD_OR_JOKER, Takes.CARD_IN_PILE, Takes.CARD_AND_NUMBER, Takes.MELD):
                advice += "; a joker is XX, and in a meld or lay-off says what it stands for, as in XX=7H"
            raise UnreadableMove(f"cannot read {quote(text)}; {advice}")
        return move

    vars(read)["verbs"] = dict(verbs)  # For explaining/selections.py.
    return read


def _read_words(verb: str, takes: Takes, words: list[str]) -> Move | None:
    match takes, words:
        case Takes.NOTHING, []:
            return Move(verb, verb)
        case Takes.NUMBER, [number] if _is_number(number):
            return Move(f"{verb} {int(number)}", verb, number=int(number))
        case Takes.CARD, [word] if card := read_card(word):
            return Move(f"{verb} {card}", verb, card, BIT[card])
        case Takes.CARD_OR_JOKER, [word] if card := read_card_or_joker(word):
            return Move(f"{verb} {card}", verb, card, ANY_BIT[card])
        case Takes.CARD_IN_PILE, [word, *more] if card := read_card_or_joker(word):
            if more in ([], ["1"], ["2"], ["3"], ["4"]):
                twin = int(more[0]) if more else 1
                return Move(f"{verb} {spell_twin(card, twin)}", verb, card, ANY_BIT[card], twin)
        case Takes.CARD_AND_NUMBER, [word, number] if (card := _read_laid(word)) and _is_number(number):
            return Move(f"{verb} {card} {int(number)}", verb, card, ANY_BIT[card[:2]], int(number))
        case Takes.MELD, [word] if cards := _read_meld(word, _read_laid):
            meld = card_set(faces(cards))
            return Move(f"{verb} {','.join(cards)}", verb, bit=cards_used(cards), melds=(meld,), cards=cards)
        case Takes.CARD_AND_MELDS, [word, *more] if card := read_card(word):
            melds = tuple(card_set(_read_meld(each, read_card)) for each in more)
            if all(melds):
                text = " ".join([verb, card, *map(spell_meld, melds)])
                return Move(text, verb, card, BIT[card], melds=melds)
    return None


def _is_number(word: str) -> bool:
    return re.fullmatch("-?[0-9]{1,20}", word) is not None


def _read_laid(word: str) -> Card | None:
    """A card for the table, where a joker says what it stands for."""
    if word[:3].upper() != f"{JOKER}=":
        return read_card(word)
    face = read_card(word[3:])
    return face and AS_JOKER[face]


def _read_meld(word: str, read: Callable[[str], Card | None]) -> tuple[Card, ...]:
    """The cards between the commas, in a meld's order, or none if one cannot be read."""
    parts = word.split(",")
    cards = [card for card in map(read, parts) if card]
    if len(cards) < len(parts):
        return ()
    by_face = {card[-2:]: card for card in cards}
    if len(by_face) < len(cards):
        raise IllegalMove("a meld cannot hold a card twice", rule="not-a-meld")
    if sum(card not in BIT for card in cards) > MOST_JOKERS:
        raise IllegalMove(f"no game has more than {MOST_JOKERS} jokers", rule="card-not-held")
    return tuple(by_face[face] for face in in_order(card_set(list(by_face))))


def spell_twin(card: Card, twin: int) -> str:
    return card if twin == 1 else f"{card} {twin}"


def spell_meld(meld: CardSet) -> str:
    return ",".join(in_order(meld))


def not_held(card: Card) -> IllegalMove:
    return IllegalMove(f"you do not hold {card}", rule="card-not-held")
