"""The tables of docs/games list exactly what the engine has."""

from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.laws.laws import every_move
from tests.engine.playing import after, dealt, steps
from tests.engine.rules_pages import event_kinds, listed, rule_codes
from tests.engine.test_refusals import REFUSALS

pytestmark = pytest.mark.quick

# Ends that play seldom reaches.
RARE_ENDS = [
    (dealt("gin-rummy", "7H 8H 9H 7S 7C 7D KS KC KD KH", rest="TH"), ["take", "big-gin"]),
    (
        dealt("gin-rummy", "7H 8H 9H 7S 7C 7D KS KC KD KH", rest="2S", spades_double=True),
        ["take", "knock KH"],
    ),
    (
        dealt("rummy", "2H 3H 4H 5H 6H 7H", rest="8H", players=5, going_rummy=True),
        ["take", "meld 2H,3H,4H,5H,6H,7H,8H"],
    ),
]


def broken_rule(state, move):
    try:
        cardhall.check_move(state, state.acting_seats[0], move)
    except cardhall.IllegalMove as refusal:
        return refusal.rule
    except cardhall.UnreadableMove:
        pass
    return None


@pytest.mark.parametrize(
    ("game", "rule"), [(game, rule) for game in GAMES for rule in sorted(rule_codes(game))]
)
def test_each_listed_rule_can_be_broken(game, rule):
    tries = [(after(state, *moves[:-1]), moves[-1]) for state, moves, _ in REFUSALS if state.game == game]
    assert rule in {broken_rule(state, move) for state, move in tries}


@pytest.mark.parametrize("game", GAMES)
def test_no_move_breaks_a_rule_that_is_not_listed(game):
    """Tries every move: in the positions that are known to break a rule, and all through a round."""
    known = [(after(state, *moves[:-1]), moves[-1]) for state, moves, _ in REFUSALS if state.game == game]
    start = cardhall.start(game, options={"max_rounds": 1}, seed="every move")
    positions = [state for state, _ in known] + [state for state, *_ in steps(start, Random(0))]
    moves = [*every_move(game, 3), *(move for _, move in known)]
    assert {broken_rule(state, move) for state in positions for move in moves} - {None} == rule_codes(game)


@pytest.mark.parametrize("game", GAMES)
def test_the_moves_are_written_as_the_engine_writes_them(game):
    assert {GAMES[game].read(move).text for move in listed(game, "move")} == listed(game, "move")


@pytest.mark.parametrize("game", GAMES)
def test_the_moves_events_reasons_and_details(game):
    log, rng, verbs = cardhall.Log(), Random(0), set()
    for number in range(300 if game == "sipa" else 100):
        options = {"max_rounds": 1} | ({"max_turns": 3} if "rummy" in game and number == 0 else {})
        state = cardhall.start(game, options=options, seed=str(number), log=log)
        for before, seat, move, _ in steps(state, rng, keenness=1 if number % 4 else 0):
            cardhall.apply(before, seat, move, log)
            verbs.add(move.split()[0])
    for state, moves in RARE_ENDS:
        if state.game == game:
            after(state, *moves, log=log)
            verbs.update(move.split()[0] for move in moves)
    events = log.seen_by(0)
    results = [event.result for event in events if event.result]
    assert {move.split()[0] for move in listed(game, "move")} == verbs
    assert event_kinds(game) == {event.kind for event in events}
    assert listed(game, "reason") == {result.reason for result in results}
    details = {detail.name for result in results for seat in result.seats for detail in seat.details}
    assert listed(game, "detail") == details
