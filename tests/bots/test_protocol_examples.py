import re

import pytest

from cardhall import UnreadableMove
from cardhall.engine.games import GAMES
from tests.bots.protocol_examples import PAGE, page
from tests.support import ROOT

ENGINE = "".join(path.read_text() for path in (ROOT / "service/cardhall/engine").rglob("*.py"))


def kinds(text):
    return set(re.findall(r'"kind": "([\w-]+)"', text))


def test_the_page_is_current():
    assert PAGE.read_text() == page(), "run: python -m tests.bots.protocol_examples"


def test_the_page_has_every_event_that_the_engine_names():
    named = set(re.findall(r'(?:tell_all\(|Event\([\w.]+, )"([\w-]+)"', ENGINE))
    assert {"hand", "reshuffle"} < named <= kinds(PAGE.read_text())


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_game_shows_the_event_of_each_of_its_moves(game):
    def is_verb(word):
        try:
            return bool(game.read(word))
        except UnreadableMove as error:
            return "is no move of this game" not in str(error)

    verbs = set(filter(is_verb, re.findall(r'"([\w-]+)": Takes\.', ENGINE)))
    section = PAGE.read_text().split(f"## {game.name}\n")[1].split("\n## ")[0]
    assert verbs
    assert verbs <= kinds(section.partition("Events:")[2])
