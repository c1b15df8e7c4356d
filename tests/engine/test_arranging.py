from random import Random

import pytest

import cardhall
from tests.engine.references import slow

pytestmark = pytest.mark.quick


def value(game, cards):
    return slow.value(cards) + 14 * sum(game == "rummy-500" and card[0] == "A" for card in cards)


def least(game, hand, known):
    melds = [meld for meld in known if meld <= hand]
    return min(value(game, hand.difference(*chosen)) for chosen in slow.meldings(hand, melds))


@pytest.mark.parametrize("game", ["gin-rummy", "rummy", "rummy-500"])
def test_an_exhaustive_search_finds_nothing_better(game):
    rng, known = Random(0), slow.MELDS_ACE_HIGH if game == "rummy-500" else slow.MELDS
    for ranks in ["A234QK", "A23JQK", "45678", slow.RANKS] * 8:  # Few ranks make melds that overlap.
        cards = rng.sample([card for card in slow.PACK if card[0] in ranks], rng.randrange(15))
        arranged, hand = cardhall.arrange(game, cards), frozenset(cards)
        assert all(known[frozenset(meld.cards)] == meld.cards for meld in arranged.melds)
        assert sorted(sum((meld.cards for meld in arranged.melds), arranged.loose)) == sorted(cards)
        assert arranged.deadwood == value(game, arranged.loose) == least(game, hand, known)
        assert [(each.card, each.deadwood) for each in arranged.discards] == [
            (card, least(game, hand - {card}, known)) for card in slow.PACK if card in hand
        ]


def test_the_largest_hand_is_arranged_and_its_runs_are_whole():
    arranged = cardhall.arrange("rummy-500", slow.PACK[:39])
    assert (arranged.deadwood, arranged.loose) == (0, ())
    (run,) = cardhall.arrange("gin-rummy", ["10h", "9h", "8h", "7h", "6h", "5h", "4h"]).melds
    assert run.cards == ("4H", "5H", "6H", "7H", "8H", "9H", "TH")


@pytest.mark.parametrize(
    ("game", "cards", "named"),
    [
        ("sipa", ["7H"], "sipa"),
        ("syncd", [], "syncd"),
        ("rummy", ["7H", "7h"], "7H"),
        ("rummy", ["1H"], "1H"),
        ("rummy", [7], "7"),
        ("rummy", "7H", "list"),
        ("rummy-500", slow.PACK[:40], "39"),
    ],
)
def test_what_cannot_be_arranged_is_refused(game, cards, named):
    with pytest.raises(cardhall.GameError, match=named) as refusal:
        cardhall.arrange(game, cards)
    assert refusal.value.reason == "INVALID_HAND"
