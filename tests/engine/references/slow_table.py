"""Melds, lay-offs and digs under every house rule, written naively from docs/games.

It shares no code with the engine. A hand is a Counter of names, and a meld a tuple as it lies on the table.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from tests.engine.references import slow


class Rules(NamedTuple):
    """What binds one seat at one moment."""

    ace_high: bool
    least: int  # What its first meld must be worth, or 0 once it has melded.
    must_discard: bool


def in_hand(cards, ace_high):
    return sum(15 if card == "XX" or (ace_high and card[0] == "A") else slow.value([card]) for card in cards)


def on_table(cards, meld, ace_high):
    starts_a_run = [card[-2] for card in meld[:2]] == ["A", "2"]
    return in_hand([card[:2] for card in cards], ace_high and not starts_a_run)


def orders(ace_high):
    return slow.MELDS_ACE_HIGH if ace_high else slow.MELDS


def lying(cards, ace_high):
    """The cards in the order of their meld, or None if they are no meld."""
    by_face = {card[-2:]: card for card in cards}
    order = orders(ace_high).get(frozenset(by_face))
    return tuple(by_face[face] for face in order) if order and len(by_face) == len(cards) else None


def used(cards):
    return Counter(card[:2] for card in cards)


def melds(hand, rules, dug=None):
    """Every legal meld, listed or not."""
    held, found = set(+hand), set()
    for faces, order in orders(rules.ace_high).items():
        missing = faces - held
        if len(missing) > hand["XX"] or dug not in (None, "XX", *faces):
            continue
        for count in range(hand["XX"] - len(missing) + 1):
            for more in combinations(faces & held, count):
                found.add(tuple(f"XX={card}" if card in missing or card in more else card for card in order))
    return {
        meld
        for meld in found
        if any("=" not in card for card in meld)
        and dug in (None, *(card[:2] for card in meld))
        and not (rules.least and on_table(meld, meld, rules.ace_high) < rules.least)
        and not (rules.must_discard and len(meld) == hand.total())
    }


def is_listed(meld, legal):
    has_joker = any("=" in card for card in meld)
    return not has_joker or not any(meld[:at] + meld[at + 1 :] in legal for at in range(len(meld)))


def plays(hand, table, rules, dug=None):
    """Each listed meld and lay-off, with the cards that it plays. A whole suit is spelt ace last."""
    legal = melds(hand, rules, dug)
    moves = {f"meld {','.join(lying(meld, True))}": meld for meld in legal if is_listed(meld, legal)}
    if rules.least or (rules.must_discard and hand.total() == 1):
        return moves
    cards = [card for card in +hand if card != "XX"] + [f"XX={card}" for card in slow.PACK if hand["XX"]]
    for card in cards:
        for number, meld in enumerate(table if dug in (None, card[:2]) else ()):
            if lying([*meld, card], rules.ace_high):
                moves[f"layoff {card} {number}"] = (card,)
    return moves


def digs(hand, pile, table, rules):
    """Each legal dig, with the place in the pile that it reaches."""
    moves = {}
    for at, card in enumerate(pile[:-1]):
        if plays(hand + Counter(pile[at:]), table, rules, card):
            twin = pile[at:].count(card)
            moves[f"dig {card}" if twin == 1 else f"dig {card} {twin}"] = at
    return moves
