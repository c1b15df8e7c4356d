"""The Action's steps and the workflows: checked by actionlint, and run as GitHub would run them."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.support import BIN, ENV, ROOT, need

ACTION = yaml.safe_load((ROOT / "deploy/action/action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}
EXAMPLES = sorted((ROOT / "deploy/workflows").iterdir())
GATE = {"game": "sipa", "candidate": "house:simple", "baseline": "house:random", "flags": "--seed 7"}
HOSTILE = "$(touch pwned)`touch pwned`; touch pwned \"'"
BOT = """\
import json, os, sys
print("sees", [name for name in os.environ if name.startswith("CARDHALL_")], file=sys.stderr)
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": "::error::x"}), flush=True)
"""


class Job:
    def __init__(self, folder, installed=True):
        self.workspace, self.temp = folder / "workspace", folder / "temp"
        self.workspace.mkdir(parents=True)
        self.temp.mkdir()
        if installed:
            (self.temp / "cardhall").symlink_to(BIN.parent)

    def run(self, step, values, code=0, env=None):
        """Expressions are filled in only in the step's `env`."""
        files = {name: self.temp / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        variables = {name: str(values[text.strip("${} ")]) for name, text in step["env"].items()}
        variables |= {"RUNNER_TEMP": self.temp, "GITHUB_ACTION_PATH": ROOT / "deploy/action", **files}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env={**ENV, **variables, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == code, done.stdout
        self.log, self.summary = done.stdout, files["GITHUB_STEP_SUMMARY"].read_text()
        self.outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())

    def play(self, inputs, code=0):
        inputs = {name: about["default"] for name, about in ACTION["inputs"].items()} | inputs
        self.run(STEPS["play"], {f"inputs.{name}": value for name, value in inputs.items()}, code)

    def kept(self):
        return {path.name: path.read_text() for path in Path(self.outputs["report"]).iterdir()}


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def steps_of(path):
    [job] = yaml.safe_load(path.read_text())["jobs"].values()
    return job["steps"]


def test_actionlint_passes_the_workflows_and_the_actions_steps(tmp_path):
    workflows = shutil.copytree(ROOT / ".github/workflows", tmp_path / ".github/workflows")
    shutil.copytree(ROOT / "deploy/action", tmp_path / "action")
    (tmp_path / ".git").mkdir()
    for path in EXAMPLES:
        # It checks the inputs of an action only if that is at hand.
        (workflows / path.name).write_text(re.sub(r"YOUR-ACCOUNT/\S+", "./action", path.read_text()))
    # It reads an action's steps only as a workflow's.
    as_workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}},
        "jobs": {"action": {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}},
    }
    (workflows / "action.yml").write_text(yaml.safe_dump(as_workflow))
    done = subprocess.run([need("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_expression_is_pasted_into_a_script():
    steps = [*ACTION["runs"]["steps"], *(step for path in EXAMPLES for step in steps_of(path))]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    assert [name for step in steps for name in step.get("env", ()) if not name.startswith("CARDHALL_")] == []


def test_it_installs_cardhall_and_passes_a_better_bot(tmp_path):
    job = Job(tmp_path, installed=False)
    values = {"steps.python.outputs.python-path": sys.executable, "inputs.flags": ""}
    job.run(STEPS["install"], values, env={"PIP_COMPILE": "0"})
    job.play(GATE)
    assert (job.outputs["verdict"], job.outputs["finished"]) == ("yes", "true")
    assert "Yes: the candidate is better" in job.summary
    assert job.kept().keys() == {"report.html", "summary.md", "standings.json", "verdict.json", "junit.xml"}


@pytest.mark.parametrize(("undecided", "code"), [("fail", 3), ("pass", 0)])
def test_an_undecided_gate_ends_as_asked(job, undecided, code):
    job.play(GATE | {"flags": "--max-deals 1", "undecided": undecided}, code)
    assert job.outputs["verdict"] == "undecided"


def test_a_gate_with_no_deal_played_never_passes(job):
    job.play(GATE | {"candidate": "sleep 100", "flags": "--max-time 2s", "undecided": "pass"}, code=3)


def test_hostile_inputs_stay_text_and_a_failed_gate_keeps_its_report(job):
    folder = job.workspace / f"--help {HOSTILE}"
    folder.mkdir()
    (folder / "bot.py").write_text(BOT)
    (folder / "bot.toml").write_text('run = "python3 bot.py"')
    out = f"-{HOSTILE}\nverdict=yes"
    flags = "--fail-on-fault --seed '$(touch pwned)'"
    job.play(GATE | {"candidate": folder.name, "flags": flags, "out": out}, code=1)
    assert not [*job.workspace.rglob("pwned")]
    assert job.outputs["verdict"] == "no"
    assert json.loads(job.kept()["verdict.json"])["candidate"] == folder.name
    logs = "".join(path.read_text() for path in (job.workspace / out / "logs").iterdir())
    assert {*re.findall("sees (.*)", logs)} == {"['CARDHALL_PROCESS']"}
    guarded = re.fullmatch(r"::stop-commands::(\w{32})\n(.*)\n::\1::\n", job.log, re.DOTALL)
    assert "::error::x" in guarded[2]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({}, "give the input league"),
        (GATE | {"league": "league.toml"}, "give the input league"),
        (GATE | {"flags": "--seed 'x"}, "cannot be split"),
        (GATE | {"public": "yes"}, "public must be true or false"),
        (GATE | {"out": ""}, "must name a folder"),
        (GATE | {"flags": "; touch pwned"}, "extra argument"),
        ({"league": HOSTILE}, "touch pwned"),
    ],
)
def test_bad_inputs_fail_the_step_and_run_nothing(job, inputs, message):
    job.play(inputs, code=2)
    assert message in job.log
    assert job.outputs == {}
    assert [*job.workspace.iterdir()] == []


def test_the_nightly_league_carries_on_and_gives_its_seed_away_nowhere(tmp_path):
    need("openssl")
    steps = {step.get("id"): step for step in steps_of(ROOT / "deploy/workflows/nightly.yml")}
    secret = {"secrets.CARDHALL_CACHE_PASSWORD": HOSTILE}
    league = 'game = "sipa"\ndeals = 1000000\n[[bot]]\nrun = "house:simple"\n[[bot]]\nrun = "house:random"'
    cache, seeds = None, []
    for night in "first", "second":
        job = Job(tmp_path / night)
        (job.workspace / "league.toml").write_text(league)
        if cache:
            shutil.copy(cache, job.workspace)
        job.run(steps["open"], {"secrets.CARDHALL_CACHE_PASSWORD": ""}, code=1)
        job.run(steps["open"], secret)
        assert (job.workspace / "cardhall-run/results.sqlite").exists() == bool(cache)
        assert not (job.workspace / "cardhall-run.enc").exists()
        job.play({"league": "league.toml", "flags": "--max-time 2s"})
        assert job.outputs["finished"] == "false"
        shown = job.log + job.summary + "".join(job.kept().values())
        job.run(steps["seal"], secret)
        cache = job.workspace / "cardhall-run.enc"
        with closing(sqlite3.connect(job.workspace / "cardhall-run/results.sqlite")) as db:
            seeds.append(db.execute("SELECT seed FROM seeds").fetchall())
        [(seed,)] = seeds[-1]
        assert seed not in shown
        assert "--max-time 2s" not in shown  # Only the full report has the command.
        assert cache.read_bytes().startswith(b"Salted__")
    assert seeds[0] == seeds[1]
