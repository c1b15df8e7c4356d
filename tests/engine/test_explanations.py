"""The codes of docs/reference/codes.md, and what they say in worked cases."""

import re
from collections import defaultdict
from random import Random

import pytest
from msgspec import json

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.laws import explanation_laws
from tests.engine.playing import after, dealt, steps
from tests.engine.test_rules_pages import RARE_ENDS
from tests.support import reference_rows

pytestmark = pytest.mark.quick

KNOCKER, DEFENDER = "AC 2C 3C 4D 5D 6D 7H 8H 9H QS", "2S 3S 4S 5S 6S 7S 8S TC JD KH"


def knocking(start=None, **options):
    """Seat 0 can take the upcard, and knock with 10 against 30."""
    deal = {"hands": [{"cards": KNOCKER.split()}, {"cards": DEFENDER.split()}], "rest": ["TS"]}
    return cardhall.start("gin-rummy", options=options, seed="test", deals=[deal], start=start)


def plays(cards):
    return [f"play {card}" for card in cards.split()]


KNOCK = ["take", "knock QS"]
# With one turn allowed, each seat loses the 40 that it holds.
HANDS = [{"cards": hand.split()} for hand in ("2C 3C 4C 6C 7C 8C KC", "2D 3D 4D 6D 7D 8D KD")]
TIE = (
    cardhall.start(
        "rummy-500",
        players=3,
        options={"max_turns": 1},
        deals=[{"hands": HANDS, "rest": ["9S", "TS"]}],
        start={"scores": [550, 550, 0]},
    ),
    ["draw", "discard TS"],
)
OVERTAKEN = knocking({"round": 9, "scores": [80, 99], "rounds_won": [1, 7]}), KNOCK
SHUTOUT = knocking(target=20), KNOCK
SEVENS = dealt("sipa", "KC QC JC 7H 7S", "8C 9C 8D 9D TD"), plays("KC 8C QC 9C JC 8D 7H 9D 7S TD")
BREAKER = dealt("sipa", "KC QC JC TC 8H", "8C 9C 8D 9D 9H"), plays("KC 8C QC 9C JC 8D TC 9D 8H 9H")


def explained(state, moves):
    log = cardhall.Log()
    return cardhall.explain(after(state, *moves, log=log), log)


def idle_round(state):
    """Every seat only draws and discards."""
    while not state.last_round:
        seat = state.acting_seats[0]
        move = next(move for move in cardhall.legal(state, seat) if move.startswith(("pass", "d")))
        yield state, seat, move
        state = cardhall.apply(state, seat, move)


def spelt(working):
    return " ".join(f"{term.operator}{term.value} {term.code}" for term in working.terms)


def said(reason):
    return reason.code, reason.seat, {detail.name: detail.value for detail in reason.details}


def test_a_knock_and_the_bonuses_of_a_shutout():
    told = explained(*SHUTOUT)
    (round,) = told.rounds
    assert said(round.ending) == ("knock", 0, {"deadwood": 10, "defender_deadwood": 30})
    assert list(map(spelt, round.seats)) == ["+30 deadwood -10 deadwood", "+0 lost-round"]
    assert [(term.seat, term.cards) for term in round.seats[0].terms] == [
        (1, ("TC", "JD", "KH")),
        (0, ("TS",)),
    ]
    assert spelt(told.game.seats[0]) == "+20 round-points +20 shutout-bonus +100 game-bonus +25 line-bonus"


def test_a_winner_whom_the_bonuses_overtake():
    game = explained(*OVERTAKEN).game
    assert said(game.ending) == ("target-before-bonuses", 0, {"score": 100, "target": 100})
    assert [seat.points for seat in game.seats] == [250, 274]


def test_a_game_goes_on_after_a_tie():
    told = explained(*TIE)
    assert said(told.rounds[0].next) == ("tied-at-target", None, {"score": 510, "target": 500})
    assert told.game is None


def test_four_tricks_of_five_score_nothing():
    told = explained(*BREAKER)
    loser, winner = told.rounds[0].seats
    assert said(loser.terms[0]) == ("lost-last-trick", None, {"tricks": 4})
    assert spelt(winner) == "+1 last-trick +1 combo-breaker"
    assert [(play.seat, play.card, play.code) for play in told.tricks[2].plays] == [
        (0, "JC", "led"),
        (1, "8D", "off-suit"),
    ]
    assert spelt(explained(*SEVENS).rounds[0].seats[0]) == "+4 sevens *2 sublime"


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [
        ("gin-rummy", {}, ("stock-low", None, {"stock_size": 2})),
        ("gin-rummy", {"max_turns": 28}, ("max-turns", None, {"max_turns": 28})),
        ("rummy", {}, ("stock-spent", None, {"reshuffles": 1})),
        ("rummy", {"max_turns": 5}, ("max-turns", None, {"max_turns": 5})),
    ],
)
def test_why_a_round_was_void(game, options, why):
    state, log = cardhall.start(game, options=options, seed="void"), cardhall.Log()
    state = after(state, *(move for _, _, move in idle_round(state)), log=log)
    assert said(cardhall.explain(state, log).rounds[0].ending) == why
    assert cardhall.explain(state).rounds[0].ending.code == "stock-or-turns"


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_log_is_explained_as_its_moves_were(game):
    start, log, parts = cardhall.start(game, options={"max_rounds": 3}, seed="log"), cardhall.Log(), []
    for before, seat, move, state in steps(start, Random(0)):
        since = len(log)
        cardhall.apply(before, seat, move, log)
        told = cardhall.explain(state, log, since)
        assert told == explanation_laws.check_move(before, seat, move)
        parts += [told] if told else []
    whole = cardhall.explain(state, log)
    assert whole.tricks == sum((part.tricks for part in parts), ())
    assert whole.rounds == sum((part.rounds for part in parts), ())
    recalled = cardhall.explain(state)
    assert (recalled.rounds, recalled.game) == (whole.rounds[-1:], whole.game)
    assert recalled.tricks == tuple(trick for trick in whole.tricks if trick.round == state.round)
    assert b"explanation" not in json.encode(cardhall.observe(state, 0, log)), "a bot would be sent it"


@pytest.mark.parametrize(
    ("state", "move", "code", "cards", "details"),
    [
        (dealt("gin-rummy", KNOCKER, rest="TH"), "take", "take-for-meld", "7H 8H 9H TH", {}),
        (dealt("gin-rummy", KNOCKER, rest="TH"), "pass", "leave-upcard", "TH", {}),
        (knocking(), "pass", "upcard-no-use", "TS", {}),
        (knocking(), "take", "take-upcard", "TS", {}),
        (
            dealt("gin-rummy", KNOCKER, rest="2S"),
            "take",
            "take-lowers-deadwood",
            "2S",
            {"deadwood": 10, "deadwood_after": 2},
        ),
        (after(knocking(), "take"), "discard QS", "discard-best", "QS", {"deadwood": 10}),
        (after(knocking(), "take"), "discard AC", "discard-other", "AC", {"deadwood": 25, "least": 10}),
        (after(knocking(), "take"), "KNOCK qs", "knock", "QS", {"deadwood": 10, "limit": 10}),
        (BREAKER[0], "play TC", "lead-winner", "TC", {}),
        (BREAKER[0], "play 8H", "lead", "8H", {}),
        (after(BREAKER[0], "play KC"), "play 8C", "cannot-win", "8C", {}),
        (after(dealt("sipa", "9H", "7H KH"), "play 9H"), "play 7H", "duck", "7H", {}),
        (after(dealt("sipa", "9H", "7H KH"), "play 9H"), "play KH", "take-trick", "KH", {}),
    ],
)
def test_a_hint_says_what_the_move_does(state, move, code, cards, details):
    why = cardhall.explain_move(cardhall.observe(state, state.acting_seats[0]), move)
    assert (said(why), why.cards) == ((code, None, details), tuple(cards.split()))


def test_only_a_legal_move_is_explained():
    with pytest.raises(cardhall.IllegalMove) as refusal:
        cardhall.explain_move(cardhall.observe(knocking(), 0), "draw")
    assert refusal.value.rule == "not-listed"


# Seat 0 digs to the bottom of a long pile, and then holds too many cards to arrange.
THROWN = [rank + suit for rank in "23456" for suit in "CCDD"]
HOARD = (
    dealt("rummy-500", "9C 9D XX", rest=" ".join(["9S", *THROWN]), packs=2, jokers=1, hand_size=15),
    [move for card in THROWN for move in ("draw", f"discard {card}")]
    + ["dig 9S", "meld 9C,9D,9S", "discard 2C"],
)


def many_moves():
    rng = Random(0)
    for state, moves in [*RARE_ENDS, TIE, OVERTAKEN, SHUTOUT, SEVENS, BREAKER, HOARD]:
        for move in moves:
            yield state, state.acting_seats[0], move
            state = after(state, move)
    for game in "gin-rummy", "rummy":
        yield from idle_round(cardhall.start(game, seed="void"))
    for game in GAMES:
        for number in range({"gin-rummy": 30, "sipa": 30}.get(game, 8)):
            options = {"max_rounds": 2} | ({"max_turns": 3} if "rummy" in game and number == 1 else {})
            state = cardhall.start(game, options=options, seed=str(number))
            for before, seat, move, _ in steps(state, rng, keenness=1 if number % 8 else 0):
                yield before, seat, move


def coded_parts(told):
    """Each part that has a code, with the heading of its table."""
    for trick in told.tricks:
        yield "Tricks", trick
        yield from (("Plays", play) for play in trick.plays)
    for round in told.rounds:
        yield from [("Round endings", round.ending), ("After a round", round.next)]
        yield from (("Round terms", term) for seat in round.seats for term in seat.terms)
    if told.game:
        yield "Game endings", told.game.ending
        yield from (("Game terms", term) for seat in told.game.seats for term in seat.terms)


def test_the_page_lists_exactly_the_codes_and_details_that_come():
    found = defaultdict(lambda: defaultdict(set))
    for state, seat, move in many_moves():
        parts = [("Hints", cardhall.explain_move(cardhall.observe(state, seat), move))]
        if told := explanation_laws.check_move(state, seat, move):
            parts += [*coded_parts(told), *coded_parts(cardhall.explain(cardhall.apply(state, seat, move)))]
        for heading, part in parts:
            found[heading][part.code].update(detail.name for detail in getattr(part, "details", ()))
    assert len(found) == 8
    for heading, codes in found.items():
        listed = {
            code: set(re.findall("`(.+?)`", details))
            for cell, _ in reference_rows("codes", heading)
            for first, _, details in [cell.partition("(")]
            for code in re.findall("`(.+?)`", first)
        }
        assert listed == dict(codes), heading
