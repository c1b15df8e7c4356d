"""The tables of docs/games list exactly what the engine has."""

import re
from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.playing import after, dealt, steps
from tests.engine.test_refusals import REFUSALS
from tests.support import ROOT

# Ends that play seldom reaches.
RARE_ENDS = [
    (dealt("gin-rummy", "7H 8H 9H 7S 7C 7D KS KC KD KH", rest="TH"), ["take", "big-gin"]),
    (
        dealt("rummy", "2H 3H 4H 5H 6H 7H", rest="8H", players=5, going_rummy=True),
        ["take", "meld 2H,3H,4H,5H,6H,7H,8H"],
    ),
]


def rows(page, heading):
    """The rows of the page's table whose first column has this heading."""
    text = (ROOT / f"docs/games/{page}.md").read_text()
    body = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in body.splitlines()]


def listed(page, heading):
    return {word for row in rows(page, heading) for word in re.findall("`(.+?)`", row[0])}


@pytest.mark.parametrize("game", GAMES)
def test_the_options(game):
    assert [row[:3] for row in rows(game, "option")] == [
        [
            f"`{option.name}`",
            str(option.default).lower(),
            "true or false" if option.is_switch else f"{option.least} to {option.most:,}",
        ]
        for option in GAMES[game].options
    ]


@pytest.mark.parametrize("game", GAMES)
def test_the_rule_codes(game):
    assert listed(game, "rule") == {rule for state, _, rule in REFUSALS if state.game == game}


def test_every_rule_code_in_the_engine_has_a_test():
    source = "".join(path.read_text() for path in (ROOT / "service/cardhall/engine").rglob("*.py"))
    assert set(re.findall('rule="(.+?)"', source)) == {rule for *_, rule in REFUSALS}


@pytest.mark.parametrize("game", GAMES)
def test_the_fields_of_the_view(game):
    part = getattr(cardhall.view(cardhall.start(game), 0), GAMES[game].field)
    shared = listed("README", "field") if "rummy" in game else set()
    assert listed(game, "field") | shared == set(part.__struct_fields__)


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
    assert listed(game, "kind") | listed("README", "kind") == {event.kind for event in events}
    assert listed(game, "reason") == {result.reason for result in results}
    details = {detail.name for result in results for seat in result.seats for detail in seat.details}
    assert listed(game, "detail") == details
