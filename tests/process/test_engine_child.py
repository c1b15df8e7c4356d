"""A bot that starts `cardhall engine`, in the sandbox and out of it."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest

from cardhall import observe, start, to_json
from cardhall_bots import house
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox, is_within
from tests.runner.support import League, entry
from tests.support import ROOT, cardhall, cardhall_process, need

# At its first move it starts some engines, and waits while each plays so many moves of a game without end.
CALLER = """\
import json, subprocess, sys

def ask(engine, call, **request):
    print(json.dumps({"id": 1, "call": call, "request": request}), file=engine.stdin, flush=True)
    return json.loads(engine.stdout.readline())["response"]

engines, count, moves = [], int(sys.argv[1]), int(sys.argv[2])
for message in map(json.loads, sys.stdin):
    while message["type"] == "act" and len(engines) < count:
        engines.append(engine := subprocess.Popen(["cardhall", "engine"], stdin=-1, stdout=-1, text=True))
        options = {"target": 1_000_000, "max_rounds": 10_000}
        state = ask(engine, "StartGame", game=message["view"]["game"], options=options)["position"]["state"]
        assert ask(engine, "PlayOut", states=[state] * 20, max_moves=moves)["results"][0]["moves"] == moves
    if message["type"] == "act":
        assert len(ask(engines[0], "SampleStates", observation=message, count=2)["states"]) == 2
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": message.get("legal", [""])[0]}), flush=True)
"""
EXPERT = """\
import random, cardhall, cardhall_bots, numpy.linalg
seen = cardhall.observe(cardhall.start("gin-rummy", seed="1"), 0)
print(cardhall_bots.house_bot("expert")(seen, random.Random()))
"""
PLUGIN = """\
from dataclasses import replace
from cardhall.engine.games import sipa

GAME = replace(sipa.GAME, id="bare", view_type=sipa.SipaView, simple=lambda seen, _: seen.legal[0])
"""


@pytest.fixture(autouse=True)
def _bubblewrap():
    need("bwrap")


def run_as_bot(script, folder, sandbox):
    words, env, cwd, _ = launch(Program(dir=str(folder), run=("sh", "-c", script)), sandbox)
    return subprocess.run(words, env=env, cwd=cwd, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("sandbox", [None, Sandbox()], ids=["plain", "sandbox"])
def test_a_bot_finds_the_engine_with_no_environment_activated(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([os.defpath, os.path.dirname(need("bwrap"))]))
    (tmp_path / "msgspec.py").write_text("raise SystemExit('a module of the bot was loaded')")
    done = run_as_bot("""echo '{"id":1,"call":"ListGames"}' | cardhall engine""", tmp_path, sandbox)
    assert done.returncode == 0 and json.loads(done.stdout)["response"]["games"], done.stderr


def test_the_sandbox_has_the_other_commands_only_if_it_is_shown_an_installation(tmp_path):
    if not is_within(sys.prefix, Sandbox().shown()):
        refused = run_as_bot("cardhall --version", tmp_path, Sandbox())
        assert refused.returncode == 2 and "cardhall engine" in refused.stderr
    assert run_as_bot("cardhall --version", tmp_path, Sandbox((sys.prefix,))).stdout.startswith("cardhall ")


def test_the_engines_python_comes_without_its_other_packages(tmp_path):
    packages = os.path.realpath(sysconfig.get_path("purelib", "posix_prefix", {"base": sys.base_prefix}))
    done = run_as_bot(f"ls {packages}; touch {packages}/note", tmp_path, Sandbox())
    assert done.returncode != 0
    assert packages.startswith("/usr/") or "pip" not in done.stdout.split()


def test_the_expert_plays_in_the_sandbox_only_where_it_is_allowed(tmp_path):
    seen = observe(start("gin-rummy", seed="1"), 0)
    call = {"call": "SuggestMove", "request": {"bot": "expert", "observation": json.loads(to_json(seen))}}
    (tmp_path / "call").write_text(json.dumps({"id": 1, **call}) + "\n")
    (tmp_path / "bot.py").write_text(EXPERT)
    done = run_as_bot(
        "cardhall engine <call && /cardhall/python bot.py", tmp_path, Sandbox(shows_expert=True)
    )
    assert done.returncode == 0, done.stderr
    answer, own = done.stdout.splitlines()
    assert json.loads(answer)["response"]["move"] == own == house.choose("expert", seen, 0)

    search = (
        f"find {house.__path__[0]} /cardhall/ -follow -name '*.json' -path '*house*' -o -name 'expert*.py*'"
    )
    assert run_as_bot(search, tmp_path, Sandbox(shows_expert=True)).stdout
    done = run_as_bot(f"{search}; cardhall engine <call; /cardhall/python bot.py", tmp_path, Sandbox())
    assert "house_bots" in json.loads(done.stdout)["error"]["message"] and "house_bots" in done.stderr
    (tmp_path / "bot.py").write_text(EXPERT.replace("expert", "simple"))
    assert run_as_bot("/cardhall/python bot.py", tmp_path, Sandbox()).stdout.strip() in seen.legal


def caller(folder, engines, moves):
    (entry(folder, f"python3 -S bot.py {engines} {moves}") / "bot.py").write_text(CALLER)
    return {"dir": folder.name}


@pytest.mark.parametrize(
    ("engines", "moves", "limits", "fault"),
    [(20, 1, {"memory_mb": 50}, "memory"), (1, 100_000, {"move_ms": 400, "bank_ms": 0}, "timeout")],
)
def test_the_engine_spends_the_bots_own_memory_and_time(tmp_path, engines, moves, limits, fault):
    bots = {"bot": caller(tmp_path / "bot", engines, moves), "house": "house:random"}
    league = League(tmp_path, bots, sandbox=True, deals=1, duplicate=False, limits=limits)
    league.run("--jobs", 1)
    assert {each["kind"] for each in league.faults()} == {fault}


def test_the_engine_in_the_sandbox_plays_a_plugin_out_in_the_memory_that_many_would_pass(tmp_path):
    (info := tmp_path / "site/bare-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: bare\nVersion: 1\n")
    (info / "RECORD").write_text("bare-1.dist-info/entry_points.txt,,\n")
    (info / "entry_points.txt").write_text("[cardhall.games]\nbare = bare:GAME\n")
    (tmp_path / "site/bare.py").write_text(PLUGIN)
    bots = {"bot": caller(tmp_path / "bot", 1, 30), "house": "house:random"}
    league = League(tmp_path, bots, game="bare", sandbox=True, deals=1, limits={"memory_mb": 50})
    cardhall_process(*league.write(), "--jobs", 1, env={"PYTHONPATH": str(tmp_path / "site")})
    assert league.standings()["bot"]["faults"] == {}


@pytest.mark.nightly
def test_the_example_that_searches_beats_the_simple_bot(tmp_path):
    need("node")
    example = {"dir": str(ROOT / "bots/examples/search"), "env": {"PLAY_OUTS": "60"}}
    bots = {"search": example, "simple": "house:simple"}
    league = League(tmp_path, bots, sandbox=True, deals=4, options={})
    league.run("--jobs", 1)
    assert league.faults() == [] and league.standings()["search"]["score"] > 0.5


@pytest.mark.nightly
def test_the_example_passes_the_checks_of_a_contest():
    """They put new fields in the view, which it passes on to the engine."""
    need("node")
    limits = "--limit", "move_ms=30000", "--limit", "start_ms=60000"
    cardhall("check-bot", ROOT / "bots/examples/search", "--game", "sipa", "--sandbox", *limits)
