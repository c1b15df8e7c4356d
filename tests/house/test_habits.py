"""Each bot's rules of thumb, in positions where the right move is plain."""

import pytest

from cardhall_bots.house import choose
from tests.house.games import position

pytestmark = pytest.mark.quick

both = pytest.mark.parametrize("level", ["simple", "expert"])

TOP_TRUMPS = "AS KS QS JS 2C 3C 2D 3D 2H 3H"
ONE_HIGH_HEART = "AH 3H 2C 3C 4C 5C 2D 3D 4D 5D"
# Four seats: the Center is the first ten cards of the rest, and the next card makes spades trumps.
CENTER = "9H 8C 9C TC 8D 9D TD 8H TH 7H 2S"


def syncd(hand, bid=None):
    return position(
        "syncd", [hand, "", "", ""], CENTER, [] if bid is None else [f"bid {bid}", *["bid 2"] * 3]
    )


@pytest.mark.parametrize(("level", "bid"), [("simple", "bid 3"), ("expert", "bid 4")])
def test_syncd_bids_on_its_trumps_and_only_the_expert_sees_that_all_four_are_sure(level, bid):
    assert choose(level, syncd(TOP_TRUMPS), 0) == bid


@both
def test_syncd_bids_nothing_on_small_cards(level):
    assert choose(level, syncd("2C 3C 4C 5C 2D 3D 4D 2H 3H 4H"), 0) == "bid 0"


@both
def test_syncd_plays_towards_its_bid(level):
    assert choose(level, syncd(ONE_HIGH_HEART, bid=1), 0) == "play AH"
    assert choose(level, syncd(ONE_HIGH_HEART, bid=0), 0) == "play 3H"


def test_simple_sipa_wins_a_trick_as_cheaply_as_it_can():
    assert choose("simple", position("sipa", ["9H", "8H TH KH 7C 7D"], moves=["play 9H"]), 0) == "play TH"


def test_expert_sipa_keeps_a_seven_for_the_last_trick_when_it_cannot_lose():
    moves = ["play KH", "play 8C", "play QH", "play 9C", "play JH", "play TC"]
    seen = position("sipa", ["KH QH JH TH 7H", "8C 9C TC JC QC"], moves=moves)
    assert choose("expert", seen, 0) == "play TH"


@pytest.mark.parametrize(
    ("game", "level"), [("rummy", "simple"), ("rummy", "expert"), ("rummy-500", "simple")]
)
def test_a_discard_is_taken_if_it_makes_a_meld(game, level):
    hands = ["9H TH 2C 5D 7S KC 4S", "", ""]
    assert choose(level, position(game, hands, "JH"), 0) == "take"
    assert choose(level, position(game, hands, "QD"), 0) == "draw"


@pytest.mark.parametrize("game", ["rummy", "rummy-500"])
def test_simple_melds_at_once_and_throws_its_dearest_loose_card(game):
    hands, moves = ["4H 5H 6H KC KD 9S 2C", "", ""], ["draw", "meld 4H,5H,6H"]
    assert choose("simple", position(game, hands, "QS 7D", moves[:1]), 0) == moves[1]
    assert choose("simple", position(game, hands, "QS 7D", moves), 0) == "discard 9S"


def test_expert_rummy_splits_a_run_to_go_out():
    hands, moves = ["3H 4H 5H 6H 7H 7C 7D", "", ""], ["draw"]
    for _ in range(3):
        moves.append(choose("expert", position("rummy", hands, "QS KD", moves), 0))
    assert sorted(moves[1:]) == ["discard KD", "meld 3H,4H,5H,6H", "meld 7C,7D,7H"]


def three_aces_in_reach(**options):
    moves = ["draw", "discard 9C", "draw", "discard 4D"]
    return position("rummy-500", ["9C", "4D", "AC AD 2H 6S 8D JH KS"], "AS", moves, **options)


def test_simple_digs_as_soon_as_it_can():
    assert choose("simple", three_aces_in_reach(), 0) == "dig AS"


def test_expert_digs_for_three_aces_on_its_last_turn():
    assert choose("expert", three_aces_in_reach(max_turns=3), 0) == "dig AS"
