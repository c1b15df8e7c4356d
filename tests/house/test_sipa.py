"""SIPA's expert: what it believes of its rival, how it searches, and how the score changes its play."""

from random import Random

import pytest

import cardhall
from cardhall_bots.house import assess, choose
from cardhall_bots.house.experts.sipa.cards import card_set, number, whole_suits
from cardhall_bots.house.experts.sipa.rivals import imagine
from cardhall_bots.house.experts.sipa.search import Search
from cardhall_bots.house.experts.sipa.stakes import round_points
from cardhall_bots.house.experts.sipa.styles import skilled, thrifty
from tests.house.games import position

pytestmark = pytest.mark.quick


def play(state, move):
    return cardhall.apply(state, state.acting_seats[0], move)


def best_against_simple(state, seat):
    """The best lead that the seat can end the round with, found by trying every line in the engine."""
    if state.last_round:
        return state.scores[seat] - state.scores[1 - seat]
    seen = cardhall.observe(state, state.acting_seats[0])
    moves = seen.legal if seen.view.seat == seat else [choose("simple", seen, 0)]
    return max(best_against_simple(play(state, move), seat) for move in moves)


@pytest.mark.parametrize("rule", [{}, {"combos": False}, {"gauge_resets": True}, {"aces": True}])
def test_the_search_finds_what_the_engine_pays_against_a_known_rival(rule):
    for deal in range(25):
        state = cardhall.start("sipa", options=rule, seed=f"known-{deal}")
        seat = state.acting_seats[0]
        view, theirs = cardhall.observe(state, seat).view, cardhall.observe(state, 1 - seat).view.hand
        search = Search(round_points(view.options["combos"], view.options["gauge_resets"]))
        rivals = [(card_set(theirs), thrifty, 1.0)]
        for card in view.hand:
            found = search.leading(number(card), card_set(view.hand), rivals, "", 0, 0)
            assert found == best_against_simple(play(state, f"play {card}"), seat)


def rivals_after(hands, cards):
    seen = position("sipa", hands, moves=[f"play {card}" for card in cards.split()])
    return imagine(seen.view, Random(1))


def test_no_rival_holds_a_card_that_was_seen_or_a_suit_that_it_lacks():
    rivals = rivals_after(["KH 9C 8D 7S TS", "8C 9D TD JS QS"], "KH 8C")
    ruled_out = whole_suits("H") | card_set(["9C", "8D", "7S", "TS", "8C"])
    assert all(hand.bit_count() == 4 and not hand & ruled_out for hand, _, _ in rivals)
    assert sum(chance for _, _, chance in rivals) == pytest.approx(1, abs=0.02)


def test_the_rivals_plays_tell_its_style():
    def share(style, rivals):
        return sum(chance for _, each, chance in rivals if each is style)

    hands = ["KH QH JH TH 9H", "7C 7D 8C 9S KS"]
    sevens_first, seven_kept = (rivals_after(hands, cards) for cards in ("KH 7C QH 7D", "KH 9S QH 7C"))
    assert share(thrifty, sevens_first) > 0.5 > share(skilled, sevens_first)
    assert share(thrifty, seven_kept) < share(thrifty, sevens_first) / 2
    assert share(skilled, seven_kept) > 2 * share(skilled, sevens_first)


def ten_or_seven(scores, **options):
    """The bot has taken three tricks and holds TH and 7S. The rival lacks spades, but may hold a high heart.

    Leading the ten risks the lead, to finish on the seven for 4 points. Leading the seven is safer, for 2.
    """
    hands = [{"cards": hand.split()} for hand in ("7C JC TH 7S QS", "TC 8D TD 8H JH")]
    start = {"scores": scores, "dealer": 1}
    state = cardhall.start("sipa", options=options, seed="score", deals=[{"hands": hands}], start=start)
    for card in ["QS", "8D", "JC", "TC", "7C", "8H"]:
        state = play(state, f"play {card}")
    return cardhall.observe(state, 0)


@pytest.mark.parametrize(
    ("scores", "options", "best"),
    [
        ([0, 0], {}, "play TH"),
        ([9, 9], {}, "play 7S"),
        ([9, 9], {"target": 1_000_000}, "play TH"),
        ([0, 0], {"max_rounds": 1}, "play 7S"),
        ([0, 3], {"max_rounds": 1}, "play TH"),
    ],
)
def test_the_expert_gambles_on_a_seven_only_if_the_game_needs_the_points(scores, options, best):
    seen = ten_or_seven(scores, **options)
    assert {choose("expert", seen, seed) for seed in range(3)} == {best}
    assert assess(seen, best).cost == 0


@pytest.mark.parametrize("target", [10, 1_000_000])
def test_a_cost_is_in_points_of_the_round(target):
    # Both cards are sure to win, and finishing on the seven doubles the 2 points of five bars.
    moves = [f"play {card}" for card in ["KH", "8C", "QH", "9C", "JH", "TC"]]
    seen = position("sipa", ["KH QH JH TH 7H", "8C 9C TC JC QC"], moves=moves, target=target)
    assert assess(seen, "play 7H").cost == pytest.approx(2, abs=0.3)
