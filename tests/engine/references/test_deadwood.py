"""Deadwood, lay-offs and the short knock's choice of melds, against exhaustive search."""

from random import Random

import pytest

import cardhall
from cardhall.engine.cards import card_set, names
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import melds_in
from tests.engine.playing import after, dealt
from tests.engine.references import slow

pytestmark = pytest.mark.quick


def narrow_pack(rng):
    """A few ranks in a row, so that sets and runs cross; or now and then the whole pack."""
    width = rng.choice([5, 5, 6, 6, 7, 8, 13])
    low = rng.randint(0, 13 - width)
    return [card for card in slow.PACK if card[0] in slow.RANKS[low : low + width]]


def test_deadwood_is_the_least_that_any_melds_leave():
    rng = Random(0)
    for _ in range(4000):
        hand = rng.sample(narrow_pack(rng), rng.choice([7, 10, 10, 11, 11, 14]))
        assert deadwood(card_set(hand)) == slow.deadwood(frozenset(hand)), hand


def test_deadwood_of_any_cards():
    rng = Random(0)
    for size in [*range(17)] * 18:
        hand = rng.sample(slow.PACK, size)
        assert deadwood(card_set(hand)) == slow.deadwood(frozenset(hand)), hand


@pytest.mark.parametrize(("ace_high", "melds"), [(False, slow.MELDS), (True, slow.MELDS_ACE_HIGH)])
def test_every_meld_in_a_hand_is_found_once(ace_high, melds):
    rng = Random(0)
    for size in [*range(53), *[10] * 1000]:
        hand = rng.sample(slow.PACK, size)
        found = [names(meld) for meld in melds_in(card_set(hand), ace_high)]
        assert sorted(map(sorted, found)) == sorted(sorted(meld) for meld in melds if meld <= set(hand))


def knocking_hands(count):
    """Hands that can knock, each with a defender who holds the cards around them."""
    rng = Random(1)
    while count:
        cards = rng.sample(narrow_pack(rng), 20)
        if deadwood(card_set(cards[:10])) <= 10:
            count -= 1
            yield frozenset(cards[:10]), frozenset(cards[10:])


def knock(hand, other, melds=()):
    """Both seats' results, checked against the cards that they show."""
    upcard, drawn = [card for card in slow.PACK if card not in hand | other][:2]
    state = dealt("gin-rummy", " ".join(hand), " ".join(other), rest=f"{upcard} {drawn}", upcard_offer=False)
    words = ["knock", drawn, *(",".join(meld) for meld in melds)]
    results = after(state, "draw", " ".join(words)).last_round.seats
    table = [frozenset(meld.cards) for meld in results[0].melds]
    for layoff in results[1].layoffs:
        table[layoff.meld] |= {layoff.card}
        assert table[layoff.meld] in slow.MELDS
    figures = []
    for cards, result in zip((hand, other), results):
        assert set(result.cards) == cards
        assert all(frozenset(meld.cards) in slow.MELDS for meld in result.melds)
        used = [card for meld in result.melds for card in meld.cards] + [each.card for each in result.layoffs]
        assert len(set(used)) == len(used) and set(used) <= cards
        figures.append(slow.value(cards - set(used)))
        assert figures[-1] == {detail.name: detail.value for detail in result.details}["deadwood"]
    return tuple(figures)


def test_the_short_knock_keeps_the_least_and_leaves_the_defender_the_most():
    choices_that_mattered = 0
    for hand, other in knocking_hands(1000):
        own, theirs = slow.knock(hand, other)
        assert knock(hand, other) == (own, theirs), (hand, other)
        best = [melds for melds in slow.meldings(hand) if slow.left_by(hand, melds) == own]
        choices_that_mattered += own > 0 and any(slow.defence(other, melds) < theirs for melds in best)
    assert choices_that_mattered >= 10


def test_the_defender_makes_the_best_of_any_named_melds():
    laid_off = 0
    for hand, other in knocking_hands(400):
        for melds in filter(None, slow.meldings(hand)):
            own = slow.left_by(hand, melds)
            if own <= 10:
                theirs = slow.defence(other, melds) if own else slow.deadwood(other)
                assert knock(hand, other, melds) == (own, theirs), (melds, other)
                laid_off += theirs < slow.deadwood(other)
            elif own < 16:
                with pytest.raises(cardhall.IllegalMove, match=rf"\b{own}\b") as refused:
                    knock(hand, other, melds)
                assert refused.value.rule == "too-much-deadwood"
    assert laid_off >= 100
