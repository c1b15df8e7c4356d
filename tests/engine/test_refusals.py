"""Each rule that a move can break, with its code."""

from random import Random

import pytest

import cardhall
from tests.engine.playing import after, dealt, steps

pytestmark = pytest.mark.quick

# Seat 0 holds three melds and the 5 of clubs. The upcard is the TC, and the stock starts with the JH.
GIN = dealt("gin-rummy", "7H 8H 9H 7S 7C 7D KS KC KD 5C", rest="TC JH")
NO_BIG_GIN = dealt("gin-rummy", "7H 8H 9H 7S 7C 7D KS KC KD KH", rest="TH", big_gin=False)
DRAWN = ["pass", "pass", "draw"]
RUMMY = dealt("rummy", "4H 5H 6H QS KS AS 2S 9C 9D 3D", rest="TC JH")
# After three turns the pile is 9S 2D KC 3C, and seat 1, to move, holds two more nines.
FIVE_HUNDRED = after(
    dealt("rummy-500", "4H 5H 6H QS KS AS 2S", "9C 9D 2H 4C 6D 8S JC", rest="9S 2D KC 3C JH", players=2),
    *["draw", "discard 2D", "draw", "discard KC", "draw", "discard 3C"],
)
SIPA = dealt("sipa", "9H 7S 8S 9S TS", "KH 7C 8C 9C TC")
SYNCD = dealt("syncd", "9H 9C", rest="2H", players=4)
BIDS = ["bid 0"] * 4


def with_no_stock():
    state = cardhall.start("rummy-500", seed="dry")
    return next(state for *_, state in steps(state, Random(0), 0) if "pass" in cardhall.legal(state, 0))


def in_both_rummies(*refusal, **options):
    hand = "4H 5H 6H QS KS AS 2S 9C 9D 3D"
    return [(dealt(game, hand, rest="TC JH", **options), *refusal) for game in ("rummy", "rummy-500")]


# A position, the moves from it, and the rule that the last of them breaks.
REFUSALS = [
    (GIN, ["draw"], "take-or-pass"),
    (GIN, ["pass", "discard 5C"], "take-or-pass"),
    (GIN, ["pass", "pass", "take"], "upcard-refused"),
    (GIN, ["pass", "pass", "pass"], "cannot-pass"),
    (GIN, ["pass", "pass", "knock 5C"], "must-draw-first"),
    (GIN, ["take", "draw"], "already-drawn"),
    (GIN, ["take", "discard TC"], "card-just-taken"),
    (GIN, ["take", "knock TC"], "card-just-taken"),
    (GIN, ["take", "discard JH"], "card-not-held"),
    (GIN, [*DRAWN, "knock KD"], "too-much-deadwood"),
    (GIN, [*DRAWN, "knock JH 7H,8H,9H KS,KC,KD"], "too-much-deadwood"),
    (GIN, [*DRAWN, "knock JH 7H,8H,9H 7H,7S,7C,7D KS,KC,KD"], "melds-overlap"),
    (GIN, [*DRAWN, "knock JH 7H,8H,9H,5C"], "not-a-meld"),
    (GIN, [*DRAWN, "knock KD KS,KC,KD"], "card-not-held"),
    (GIN, [*DRAWN, "big-gin"], "not-big-gin"),
    (NO_BIG_GIN, ["take", "big-gin"], "big-gin-off"),
    *in_both_rummies(["meld 4H,5H,6H"], "must-draw-first"),
    *in_both_rummies(["draw", "take"], "already-drawn"),
    *in_both_rummies(["take", "discard TC"], "card-just-taken"),
    *in_both_rummies(["draw", "discard TC"], "card-not-held"),
    *in_both_rummies(["draw", "meld TC,JC,QC"], "card-not-held"),
    *in_both_rummies(["draw", "meld KS,AS,2S"], "not-a-meld"),
    *in_both_rummies(["draw", "meld 9C,9D"], "not-a-meld"),
    *in_both_rummies(["draw", "meld 9C,9D,9D"], "not-a-meld"),
    *in_both_rummies(["draw", "meld 4H,5H,6H", "layoff 3D 1"], "no-such-meld"),
    *in_both_rummies(["draw", "meld 4H,5H,6H", "layoff 3D -1"], "no-such-meld"),
    *in_both_rummies(["draw", "meld 4H,5H,6H", "layoff 3D 0"], "does-not-fit"),
    *in_both_rummies(["draw", "meld 4H,5H,6H"], "first-meld-too-low", first_meld=16),
    *in_both_rummies(["draw", "meld 4H,5H,XX=6H"], "card-not-held"),
    *[
        (dealt(game, *hands, rest="7H 2C", hand_size=3, **options), moves, rule)
        for game in ("rummy", "rummy-500")
        for hands, options, moves, rule in [
            (["4H 5H 6H"], {"must_discard": True}, ["take", "meld 4H,5H,6H,7H"], "must-discard"),
            (["4H 5H 6H"], {"must_discard": True}, ["take", "meld 4H,5H,6H", "layoff 7H 0"], "must-discard"),
            (["7H 7C 7D"], {"packs": 2}, ["take", "meld 7C,7D,7H", "layoff 7H 0"], "does-not-fit"),
            (["7H 7C 7D"], {"packs": 2}, ["take", "discard 7H"], "card-just-taken"),
            (["XX XX XX"], {"packs": 2, "jokers": 3}, ["take", "meld XX=2C,XX=3C,XX=4C"], "not-a-meld"),
            (["XX 2D 3D"], {"jokers": 2}, ["take", "meld XX=5H,XX=6H,7H"], "card-not-held"),
        ]
    ],
    *[
        (
            dealt(game, "4H 5H 6H", "7H", rest="KS 2C 3C", first_meld=15),
            ["draw", "meld 4H,5H,6H", "discard 2C", "draw", "layoff 7H 0"],
            "must-meld-first",
        )
        for game in ("rummy", "rummy-500")
    ],
    (FIVE_HUNDRED, ["dig 9S 2"], "not-in-pile"),
    (RUMMY, ["draw", "meld QS,KS,AS"], "not-a-meld"),
    (FIVE_HUNDRED, ["dig JH"], "not-in-pile"),
    (FIVE_HUNDRED, ["dig 3C"], "dig-top-card"),
    (
        dealt("rummy-500", "", "3H 4H 5H 7H 8H 9H TH", rest="KS 2C", players=3),
        ["draw", "discard 2C", "dig KS"],
        "no-use-for-dug-card",
    ),
    (FIVE_HUNDRED, ["dig 9S", "discard KC"], "must-play-dug-card"),
    (FIVE_HUNDRED, ["pass"], "cannot-pass"),
    (with_no_stock(), ["draw"], "stock-empty"),
    (SIPA, ["play KH"], "card-not-held"),
    (SIPA, ["play 9H", "play 7C"], "must-follow-suit"),
    (SYNCD, ["play 9H"], "must-bid-first"),
    (SYNCD, ["bid 11"], "bid-out-of-range"),
    (SYNCD, ["bid -1"], "bid-out-of-range"),
    (SYNCD, [*BIDS, "bid 1"], "bidding-over"),
    (SYNCD, [*BIDS, "play 2H"], "card-not-held"),
    (SYNCD, [*BIDS, "play 9C"], "must-follow-suit"),
]


@pytest.mark.parametrize(
    ("state", "moves", "rule"), REFUSALS, ids=[f"{each[0].game}: {', '.join(each[1])}" for each in REFUSALS]
)
def test_an_illegal_move_names_its_rule(state, moves, rule):
    state = after(state, *moves[:-1])
    with pytest.raises(cardhall.IllegalMove) as refused:
        after(state, moves[-1])
    assert refused.value.rule == rule


@pytest.mark.parametrize("function", [cardhall.apply, cardhall.check_move])
@pytest.mark.parametrize(
    ("state", "seat", "move", "reason"),
    [
        (GIN, 1, "pass", "NOT_YOUR_TURN"),
        (after(SYNCD, "bid 1"), 0, "bid 2", "NOT_YOUR_TURN"),
        (GIN, 2, "pass", "INVALID_SEAT"),
        (GIN, -1, "pass", "INVALID_SEAT"),
        (GIN, None, "pass", "INVALID_SEAT"),
        (GIN, 0, "bid 1", "UNREADABLE_MOVE"),
        (
            after(dealt("gin-rummy", "2C", max_rounds=1, max_turns=1), "take", "discard 2C"),
            1,
            "draw",
            "GAME_OVER",
        ),
    ],
)
def test_other_refusals_give_their_reason(function, state, seat, move, reason):
    with pytest.raises(cardhall.GameError) as refused:
        function(state, seat, move)
    assert (refused.value.reason, refused.value.rule) == (reason, "")


@pytest.mark.parametrize(
    ("state", "typed", "spelt"),
    [
        (GIN, " \tTaKe\r\n", "take"),
        (after(GIN, "take"), "DISCARD  5c", "discard 5C"),
        (
            after(GIN, *DRAWN),
            "Knock jh 9h , 7h,8H\tkd,ks ,kc 7s,7c,7d",
            "knock JH 7H,8H,9H KC,KD,KS 7C,7D,7S",
        ),
        (after(RUMMY, "take", "discard 3D", "draw"), "discard\u00a0jh", "discard JH"),
        (after(RUMMY, "draw"), "meld 6h, 4h, 5h", "meld 4H,5H,6H"),
        (after(dealt("rummy-500", "AS QS KS"), "draw"), "meld as,ks,qs", "meld QS,KS,AS"),
        (after(dealt("rummy", "7H 8H 9H TH"), "draw", "meld 7H,8H,9H"), "layoff 10h 0", "layoff TH 0"),
        (SIPA, "play 10s", "play TS"),
        (SYNCD, "BID 10", "bid 10"),
    ],
)
def test_a_move_is_read_as_people_type_it(state, typed, spelt):
    assert cardhall.check_move(state, state.acting_seats[0], typed) == spelt
    assert after(state, typed) == after(state, spelt)


@pytest.mark.parametrize(
    "typed",
    [
        *["", " ", ",", "draw 7H", "discard", "discard 1H", "discard 4H 5H", "discard 4H,5H", "discard4H"],
        *["meld", "meld 4H 5H 6H", "meld 4H,,5H,6H", "meld 4H,5H,6H,", "layoff 4H", "layoff 4H T"],
        *["layoff 4H \u0660", "discard 2\u017f", "ta\u212ae", "knock 4H", "draw" + " " * 1000, "\ud800"],
    ],
)
def test_other_text_is_unreadable(typed):
    with pytest.raises(cardhall.UnreadableMove) as refused:
        after(RUMMY, "draw", typed)
    assert len(str(refused.value).encode()) < 200


def test_a_misspelt_verb_gets_a_suggestion():
    with pytest.raises(cardhall.UnreadableMove, match="discard") as refused:
        after(RUMMY, "draw", "dicsard 4H")
    assert "layoff" not in str(refused.value)
