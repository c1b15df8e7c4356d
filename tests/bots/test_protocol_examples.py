import re

import pytest

from cardhall.engine.games import GAMES
from tests.engine.rules_pages import event_kinds
from tests.support import ROOT

pytestmark = pytest.mark.quick

PAGE = ROOT / "docs/reference/protocol-examples.md"


def kinds(text):
    return set(re.findall(r'"kind": "([\w-]+)"', text))


@pytest.mark.parametrize("game", GAMES)
def test_each_game_shows_every_kind_of_event(game):
    """The rules pages have them all, as test_rules_pages.py finds by playing."""
    section = PAGE.read_text().split(f"## {GAMES[game].name}\n")[1].split("\n## ")[0]
    assert kinds(section.partition("Events:")[2]) == event_kinds(game)
