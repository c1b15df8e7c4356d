"""Hearts, installed with pip, in the commands. The guide runs `new-game` and more of them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardhall_tournament.cli.games import new_game
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from tests.contest import hosting
from tests.support import CARDHALL, ENV, cardhall, cardhall_process, lacking, need_module

# It needs the game's own types and rules, so the package must be within its sight.
LIBRARY_BOT = """\
import cardhall, cardhall_bots

def act(seen, rng):
    assert len(seen.view.plugin.data.taken) == 4 and seen.view.options["passing"] is False
    assert "passing is false" in cardhall_bots.rules(seen.view.game, seen.view.options)
    assert "Taken" in cardhall_bots.describe(seen) and seen.legal[0] in cardhall_bots.describe(seen)
    [state] = cardhall.sample(seen)
    return cardhall.legal(state, seen.view.seat)[0]

cardhall_bots.run(act)
"""


@pytest.fixture
def sandbox():
    if failure := Sandbox().failure():
        lacking(failure)


@pytest.mark.quick
def test_bad_plugins_are_reported_and_stop_nothing(env):
    done = cardhall_process("games", env=env)
    assert re.findall(r"^(\S+): ", done.stdout, re.MULTILINE)[5:] == ["bare", "hearts"]
    assert "hearts: Hearts, 4 players" in done.stdout
    reported = re.findall(r"the game '(\S+)' of the package others", done.stderr)
    assert reported == ["botless", "crashes", "gin_rummy", "hearts", "misnamed", "no-game"]
    assert "crashes.py, line 1" in done.stderr
    assert (
        "no licence"
        in cardhall_process("match", "crashes", "house:simple", "house:random", env=env, code=2).stderr
    )


@pytest.mark.quick
def test_a_built_in_game_looks_for_no_plugin(env):
    code = (
        "import sys, cardhall, cardhall_bots; cardhall.observe(cardhall.start('Gin Rummy'), 0);"
        "assert not {'importlib.metadata', 'cardhall_hearts'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], env=ENV | env, check=True)


def test_a_sandboxed_library_bot_plays_by_rounds_and_the_run_needs_its_plugin(env, sandbox, tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.py").write_text(LIBRARY_BOT)
    (tmp_path / "bot/bot.toml").write_text('run = "python3 bot.py"')
    gate = "gate hearts bot house:expert --by-rounds --sandbox --max-deals 2 --jobs 1 --seed s --out out"
    more = "--option passing=false --option target=10 --limit move_ms=30000 --limit start_ms=60000"
    refused = cardhall_process(*gate.split(), "--luck", cwd=tmp_path, env=env, code=2)
    assert "no value function" in refused.stderr
    cardhall_process(*gate.split(), *more.split(), cwd=tmp_path, env=env, code=3)
    records = [
        json.loads(line)
        for line in cardhall_process("export", "out", cwd=tmp_path, env=env).stdout.splitlines()
    ]
    assert records and all(len(each["moves"]) == 51 and not each["result"]["faults"] for each in records)
    assert (
        "plug-in" in cardhall_process("review", "out", "--bot", "bot", cwd=tmp_path, env=env, code=2).stderr
    )
    assert "no game 'hearts'" in cardhall("report", "out", cwd=tmp_path, code=2).stderr


def test_a_contest_plays_a_plugin_and_shows_its_rules(env, sandbox, tmp_path, monkeypatch):
    need_module("starlette")
    monkeypatch.setattr(hosting, "ENV", ENV | env)
    with hosting.Hosted(tmp_path / "cup", game="hearts", options="max_rounds = 1") as contest:
        assert "shot the moon" in contest.get("/manual/games/hearts.md")
        upload = contest.upload(contest.keys()["ana"], hosting.archive())
        assert upload["status"] == "accepted", upload
        contest.wait_until_playing("ana", upload["version"])


@pytest.mark.nightly
def test_no_plugin_is_blamed_for_an_error_that_it_had_no_part_in(env):
    code = (
        "import cardhall\nfrom cardhall.engine.games.installed import culprit\ncardhall.start('hearts')\n"
        "try: cardhall.view(None, 0)\nexcept Exception as error: assert culprit(error) == 'Cardhall'\n"
        "else: assert False"
    )
    subprocess.run([sys.executable, "-c", code], env=ENV | env, check=True)


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("function", "command"),
    [
        ("simple", "gate hearts house:simple house:random --max-deals 2 --jobs 1"),
        ("begin", "replay game.json"),
    ],
)
def test_a_plugins_bug_is_reported_as_that_plugins(function, command, env, tmp_path):
    shutil.copytree(Path(env["PYTHONPATH"], "cardhall_hearts"), tmp_path / "edited/cardhall_hearts")
    with open(tmp_path / "edited/cardhall_hearts/game.py", "a") as source:
        source.write(f"import dataclasses\nGAME = dataclasses.replace(GAME, {function}=lambda *_: 1 / 0)\n")
    (tmp_path / "game.json").write_text('{"game": "hearts", "players": 4, "seed": "s", "moves": []}')
    env = {"PYTHONPATH": f"{tmp_path / 'edited'}:{env['PYTHONPATH']}"}
    words = [CARDHALL, *command.split()]
    done = subprocess.run(words, cwd=tmp_path, env=ENV | env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2 and "game.py" in done.stderr
    assert "plug-in cardhall-hearts" in done.stderr and "bug in Cardhall" not in done.stderr


@pytest.mark.nightly
def test_a_run_is_played_again_once_the_rules_are_edited(env, tmp_path):
    shutil.copytree(Path(env["PYTHONPATH"], "cardhall_hearts"), tmp_path / "edited/cardhall_hearts")
    with open(tmp_path / "edited/cardhall_hearts/game.py", "a") as source:
        source.write("QUEEN = 14\n")
    gate = "gate hearts house:simple house:expert --by-rounds --max-deals 2 --jobs 1 --out out"
    cardhall_process(*gate.split(), cwd=tmp_path, env=env, code=3)
    env = {"PYTHONPATH": f"{tmp_path / 'edited'}:{env['PYTHONPATH']}"}
    assert cardhall_process(*gate.split(), cwd=tmp_path, env=env, code=3).stderr.count("has changed") == 1
    assert '"superseded":true' in cardhall_process("export", "out", "--all", cwd=tmp_path, env=env).stdout
    assert "cardhall-hearts" in cardhall_process("new-game", "hearts", cwd=tmp_path, env=env).stderr


@pytest.mark.quick
@pytest.mark.parametrize("name", ["My Game", "7up", "ginrummy", "bots", "a" * 41, "taken"])
def test_new_game_refuses_a_bad_folder_and_writes_nothing(name, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/tests").write_text("mine")
    with pytest.raises(Refusal):
        new_game(tmp_path / name)
    assert {path.name for path in tmp_path.rglob("*")} == {"taken", "tests"}
