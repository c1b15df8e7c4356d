"""What a new user does first: runs the demo, and plays the example leagues."""

import json
import subprocess
import sys

import pytest

from tests.runner.support import export, service
from tests.support import ROOT, cardhall, free_address, need


@pytest.mark.quick
def test_the_demos_bots_can_play(tmp_path):
    """test_installing.py plays the demo, with `make demo` in a fresh copy."""
    done = cardhall("run", ROOT / "tournament/examples/demo.toml", "--dry-run", cwd=tmp_path)
    assert "4 bots can play" in done.stdout


@pytest.mark.nightly
@pytest.mark.parametrize(("game", "option"), [("gin-rummy", "max_turns = 16"), ("syncd", "")])
def test_the_example_leagues_give_the_same_games_however_they_are_played(tmp_path, game, option):
    need("node")
    text = (ROOT / "tournament" / "examples" / f"{game}.toml").read_text().replace("../..", str(ROOT))
    shorter = text.replace("deals = 10", "deals = 1")
    shorter += f"[options]\nmax_rounds = 2\n{option}\n[limits]\nmove_ms = 0\n"
    (tmp_path / "league.toml").write_text(shorter)
    address = free_address()
    with service(address):
        for out, flags in ("one", ["--jobs", 1]), ("remote", ["--jobs", 2, "--engine", address]):
            cardhall(
                "run", "league.toml", "--out", out, *flags, cwd=tmp_path, env={"CARDHALL_TOKEN": "t0ken"}
            )
    games = export(tmp_path / "one")
    assert len(games) == 12
    assert games == export(tmp_path / "remote")
    exported = cardhall("export", tmp_path / "one").stdout
    replayed = cardhall("replay", "-", "--json", stdin=exported).stdout
    for line, each in zip(replayed.splitlines(), games, strict=True):
        result = json.loads(line)
        assert each["result"] == {"scores": result["scores"], "places": result["places"], "faults": []}


@pytest.mark.quick
def test_help_loads_nothing_heavy():
    code = "import sys; from cardhall_tournament.cli import build_app; build_app(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    loaded = {name.split(".")[0] for name in modules}
    assert "typer" in loaded
    assert not loaded & {"grpc", "numpy", "rich", "cardhall", "msgspec"}
