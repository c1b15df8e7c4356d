"""`check_game` catches what is planted in Hearts. The guide's commands show that Hearts itself passes."""

import ast
import dataclasses
import importlib
import re

import pytest
from msgspec.structs import replace

import cardhall
import cardhall.plugin
from cardhall.engine.games import GAMES
from cardhall.plugin import names
from cardhall.testing import LawBroken, check_game
from tests.plugins.installing import HEARTS
from tests.support import ROOT

pytestmark = pytest.mark.quick


@pytest.fixture
def hearts(monkeypatch):
    monkeypatch.syspath_prepend(HEARTS)
    return importlib.import_module("cardhall_hearts.game").GAME


def forgets_a_place(game):
    return {"face_down": ()}


def tells_all_what_is_passed(game):
    def tell_move(log, before, seat, move, after):
        log.tell_all(move.verb, seat, move.card)

    return {"tell_move": tell_move}


def tells_a_hand_at_the_deal(game):
    return {"tell_deal": lambda log, round: log.tell_all("peek", cards=names(round.hands[0]))}


def lets_anybody_revoke(game):
    def check(round, seat, move, options):
        if round.pass_to or not round.hands[seat] & move.bit:
            game.check(round, seat, move, options)

    return {"check": check}


def samples_the_wrong_hand(game):
    def sample(view, shown, rng):
        round = game.sample(view, shown, rng)
        return replace(round, hands=round.hands[::-1])

    return {"sample": sample}


@pytest.mark.parametrize(
    ("fault", "law", "moves"),
    [
        (forgets_a_place, "every_card_is_in_one_place", 4),
        (tells_all_what_is_passed, "secrets_are_kept", 3),
        (tells_a_hand_at_the_deal, "secrets_are_kept", 0),
        (lets_anybody_revoke, "only_listed_moves_apply", 12),
        (samples_the_wrong_hand, "samples_fit_their_view", 0),
        (lambda game: {"tell_move": lambda *_: 1 / 0}, "only_listed_moves_apply", 3),
        (lambda game: {"simple": lambda *_: "play 2C"}, "house_bots_move_legally", 0),
        (lambda game: {"view_type": None}, "games_can_start", 0),
    ],
)
def test_a_broken_law_is_named_with_the_shortest_game(hearts, fault, law, moves):
    with pytest.raises(LawBroken) as broken:
        check_game(dataclasses.replace(hearts, **fault(hearts)))
    assert (broken.value.law, len(broken.value.record["moves"])) == (law, moves)
    assert "hearts" not in GAMES
    message = str(broken.value)
    assert ("plugins/test_checking.py, line" in message) == ("ZeroDivisionError" in message)
    assert ("The next move" in message) == (law == "secrets_are_kept")


def test_a_list_is_not_taken_for_lost_cards(hearts):
    def begin(*deal):
        round = hearts.begin(*deal)
        return replace(round, hands=list(round.hands))

    with pytest.raises(LawBroken, match="hands has a list"):
        check_game(dataclasses.replace(hearts, begin=begin))


def test_hearts_is_short_and_uses_only_public_names():
    assert len((HEARTS / "cardhall_hearts/game.py").read_text().splitlines()) < 200
    public = {"cardhall": {*cardhall.__all__, "plugin"}, "cardhall.plugin": set(cardhall.plugin.__all__)}
    for path in (HEARTS / "cardhall_hearts").glob("*.py"):
        assert set(re.findall(r"\bplugin\.(\w+)", path.read_text())) - {"data"} <= public["cardhall.plugin"]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("cardhall"):
                assert {each.name for each in node.names} <= public[node.module]


def test_the_guide_quotes_hearts_as_it_is():
    source = "".join(path.read_text() for path in HEARTS.rglob("*.py"))
    quotes = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/add-a-game.md").read_text(), re.DOTALL)
    assert quotes and [part for quote in quotes for part in quote.split("\n\n\n") if part not in source] == []
