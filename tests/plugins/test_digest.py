"""A league tells by this digest whether a plug-in's rules have been edited."""

import sys
from importlib.metadata import PathDistribution

import pytest

from cardhall.engine.games import installed

pytestmark = pytest.mark.quick

CODE = [
    "cribbage/__init__.py",
    "cribbage/game.py",
    "cribbage/scoring/runs.py",
    "tables.py",
    "cribbage/a.json",
]


@pytest.mark.parametrize("edited", [*CODE, "cribbage/rules.md"])
def test_an_edit_to_any_module_of_a_plugin_changes_its_digest(tmp_path, monkeypatch, edited):
    files = {name: f"# {name}\n" for name in [*CODE, "cribbage/rules.md"]}
    files["cribbage-1.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files)
    files["cribbage-1.dist-info/entry_points.txt"] = "[cardhall.games]\ncribbage = cribbage.game\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    [entry] = PathDistribution(tmp_path / "cribbage-1.dist-info").entry_points
    digest = installed.source_digest.__wrapped__
    try:
        entry.load()
        before = digest(entry)
        (tmp_path / edited).write_text("POINTS = 2\n")
        assert (digest(entry) != before) == (edited in CODE)
    finally:
        del sys.modules["cribbage"], sys.modules["cribbage.game"]
