"""The Action's steps and the workflows: checked by actionlint, and run as GitHub would run them."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.runner.support import TROUBLE
from tests.support import BIN, ENV, ROOT, cardhall, need

ACTION = yaml.safe_load((ROOT / "deploy/action/action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}
EXAMPLES = sorted((ROOT / "deploy/workflows").iterdir())
OUR_ACTION = "YOUR-ACCOUNT/cardhall/deploy/action@main"
GATE = {"game": "sipa", "candidate": "house:simple", "baseline": "house:random", "flags": "--seed 7"}
HOSTILE = "$(touch pwned)`touch pwned`; touch pwned \"'"
CRASH_IN_PLAY = "min = None"  # The starter needs it to choose a discard.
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

    def play(self, inputs, code=0, private="false"):
        inputs = {name: about["default"] for name, about in ACTION["inputs"].items()} | inputs
        values = {f"inputs.{name}": value for name, value in inputs.items()}
        self.run(STEPS["play"], values | {"github.event.repository.private": private}, code)

    def kept(self):
        return {path.name: path.read_text() for path in Path(self.outputs["report"]).iterdir()}


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def steps_of(path):
    [job] = yaml.safe_load(path.read_text())["jobs"].values()
    return job["steps"]


def test_actionlint_passes_the_workflows_and_the_actions_steps(tmp_path):
    need("shellcheck")  # Without it, actionlint passes every script and does not say so.
    workflows = shutil.copytree(ROOT / ".github/workflows", tmp_path / ".github/workflows")
    shutil.copytree(ROOT / "deploy/action", tmp_path / "action")
    (tmp_path / ".git").mkdir()
    for path in EXAMPLES:
        # It checks the inputs of an action only if that is at hand.
        (workflows / path.name).write_text(path.read_text().replace(OUR_ACTION, "./action"))
    # It reads an action's steps only as a workflow's.
    as_workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}},
        "jobs": {"action": {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}},
    }
    (workflows / "action.yml").write_text(yaml.safe_dump(as_workflow))
    done = subprocess.run([need("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_shellcheck_passes_the_ci_scripts():
    scripts = [path for path in (ROOT / ".ci").iterdir() if path.is_file() and not path.suffix]
    done = subprocess.run([need("shellcheck"), *scripts], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_action_runs_on_a_node_older_than_24():
    first_on_node_24 = {
        "actions/cache/restore": 5,
        "actions/cache/save": 5,
        "actions/checkout": 5,
        "actions/setup-python": 6,
        "actions/upload-artifact": 6,
        "astral-sh/setup-uv": 7,
        "mamba-org/setup-micromamba": 3,
    }
    workflows = [*EXAMPLES, *(ROOT / ".github/workflows").iterdir()]
    steps = [*ACTION["runs"]["steps"], *(step for path in workflows for step in steps_of(path))]
    used = [step["uses"].split("@v") for step in steps if "uses" in step and step["uses"] != OUR_ACTION]
    assert {name for name, _ in used} <= first_on_node_24.keys()
    assert [name for name, major in used if int(major) < first_on_node_24[name]] == []


def test_no_expression_is_pasted_into_a_script():
    steps = [*ACTION["runs"]["steps"], *(step for path in EXAMPLES for step in steps_of(path))]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    assert [name for step in steps for name in step.get("env", ()) if not name.startswith("CARDHALL_")] == []


@pytest.mark.nightly
def test_it_installs_cardhall_and_passes_a_better_bot(tmp_path):
    job = Job(tmp_path, installed=False)
    values = {"steps.uv.outputs.uv-path": need("uv"), "inputs.flags": ""}
    job.run(STEPS["install"], values, env={"UV_PYTHON_PREFERENCE": "system"})  # So that none is downloaded.
    job.play(GATE)
    assert (job.outputs["verdict"], job.outputs["finished"]) == ("yes", "true")
    assert job.summary == job.kept()["summary.md"] != ""
    figures = {"standings.json", "standings.csv", "verdict.json"}
    assert job.kept().keys() == {"report.html", "summary.md", "junit.xml", *figures}


@pytest.mark.nightly
@pytest.mark.parametrize(("undecided", "code"), [("fail", 3), ("pass", 0)])
def test_an_undecided_gate_ends_as_asked(job, undecided, code):
    job.play(GATE | {"flags": "--max-deals 1", "undecided": undecided}, code)
    assert job.outputs["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("inputs", "private", "is_shown"),
    [({}, "false", False), ({}, "true", True), ({"public": "false"}, "false", True)],
)
def test_the_report_has_the_logs_only_in_a_private_repository_or_if_asked(job, inputs, private, is_shown):
    (job.workspace / "bot").mkdir()
    (job.workspace / "bot/bot.toml").write_text('run = "sh bot.sh"')
    (job.workspace / "bot/bot.sh").write_text(f"echo private words >&2; exec python3 {TROUBLE} crash")
    flags = "--fail-on-fault --max-deals 1"
    job.play(GATE | {"candidate": "bot", "flags": flags} | inputs, code=1, private=private)
    assert ("private words" in job.summary + "".join(job.kept().values())) == is_shown
    assert is_shown or "private words" not in job.log
    assert job.outputs["verdict"] == "no"


@pytest.mark.nightly
def test_a_gate_with_no_deal_played_never_passes(job):
    job.play(GATE | {"candidate": "sleep 100", "flags": "--max-time 2s", "undecided": "pass"}, code=3)


def test_hostile_inputs_stay_text_and_a_failed_gate_keeps_its_report(job):
    folder = job.workspace / f"--help {HOSTILE}"
    folder.mkdir()
    (folder / "bot.py").write_text(BOT)
    (folder / "bot.toml").write_text('run = "python3 bot.py"')
    out = f"-{HOSTILE}\nverdict=yes"
    flags = "--fail-on-fault --seed '$(touch pwned)'"
    job.play(GATE | {"candidate": folder.name, "flags": flags, "out": out}, code=1, private="true")
    assert not [*job.workspace.rglob("pwned")]
    assert job.outputs["verdict"] == "no"
    assert json.loads(job.kept()["verdict.json"])["candidate"] == folder.name
    logs = "".join(path.read_text() for path in (job.workspace / out / "logs").iterdir())
    assert {*re.findall("sees (.*)", logs)} == {"['CARDHALL_PROCESS']"}
    guarded = re.fullmatch(r"::stop-commands::(\w{32})\n(.*)\n::\1::\n", job.log, re.DOTALL)
    assert "::error::x" in guarded[2]


@pytest.mark.parametrize(
    ("inputs", "culprit"),
    [
        ({}, "league"),
        (GATE | {"league": "league.toml"}, "league"),
        (GATE | {"flags": "--seed 'x"}, "flags"),
        (GATE | {"public": "yes"}, "public"),
        (GATE | {"undecided": "maybe"}, "undecided"),
        (GATE | {"out": ""}, "out"),
        (GATE | {"flags": "; touch pwned"}, "house:random"),
        ({"league": HOSTILE}, "touch pwned"),
    ],
)
def test_bad_inputs_fail_the_step_and_run_nothing(job, inputs, culprit):
    job.play(inputs, code=2)
    assert re.search(rf"\b{culprit}\b", job.log)
    assert job.outputs == {}
    assert [*job.workspace.iterdir()] == []


def check_out_a_pull_request(job, changed, text, depth):
    """As GitHub does: a shallow clone of its merge into a base that has moved on since."""
    origin = job.temp / "origin"
    cardhall("new-bot", origin / "bot", "--language", "python")

    def git(*words):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run([need("git"), *settings, *words], cwd=origin, check=True, capture_output=True)

    def commit(name, first_line):
        path = origin / name
        path.write_text(f"{first_line}\n{path.read_text() if path.exists() else ''}")
        git("add", ".")
        git("commit", "-m", name)

    git("init", "--initial-branch=main")
    commit("README.md", "A bot.")
    git("switch", "--create", "change")
    commit(changed, text)
    git("switch", "main")
    commit("bot/notes.txt", "Only the base has this.")
    git("merge", "--no-ff", "--no-edit", "change")
    git("clone", f"--depth={depth}", origin.as_uri(), job.workspace)


@pytest.mark.parametrize(
    ("changed", "text", "code", "reason"),
    [
        ("README.md", "Not the bot.", 0, "identical"),
        pytest.param("bot/bot.py", "# Tidied.", 0, "bound", marks=pytest.mark.nightly),
        ("bot/bot.py", CRASH_IN_PLAY, 1, "fault"),
    ],
    ids=["untouched", "tidied", "broken"],
)
def test_the_no_worse_workflow_judges_a_pull_request_from_one_checkout(job, changed, text, code, reason):
    checkout, action = (step["with"] for step in steps_of(ROOT / "deploy/workflows/no-worse.yml"))
    check_out_a_pull_request(job, changed, text, checkout["fetch-depth"])
    job.play(action | {"flags": action["flags"] + " --option max_rounds=1"}, code)
    verdict = json.loads(job.kept()["verdict.json"])
    assert (job.outputs["verdict"], verdict["reason"]) == ("no" if code else "yes", reason)
    assert (verdict["deals"] == 0) == (reason == "identical")
    assert "standings.csv" in job.kept()


def test_a_commit_is_read_from_a_checkout_that_another_user_owns_as_in_a_container(job):
    if os.getuid():
        pytest.skip("only root can give a folder away")
    check_out_a_pull_request(job, "README.md", "Not the bot.", 2)
    subprocess.run(["chown", "-R", "1001", job.workspace], check=True)
    _, action = (step["with"] for step in steps_of(ROOT / "deploy/workflows/no-worse.yml"))
    job.play(action)
    assert job.outputs["verdict"] == "yes"


class Night(Job):
    """One run of the nightly workflow, with the last one's sealed folder if the cache still has it."""

    def __init__(self, folder, cache=None):
        need("openssl")
        super().__init__(folder)
        self.steps = {step.get("id"): step for step in steps_of(ROOT / "deploy/workflows/nightly.yml")}
        self.out, self.cache = self.workspace / "cardhall-run", self.workspace / "cardhall-run.enc"
        if cache:
            shutil.copy(cache, self.cache)

    def step(self, id, new_league="", password=HOSTILE, code=0):
        values = {"secrets.CARDHALL_CACHE_PASSWORD": password, "inputs.new_league": new_league}
        self.run(self.steps[id], values, code)


@pytest.fixture
def cache(tmp_path):
    night = Night(tmp_path / "earlier")
    for name in "results.sqlite", "logs/bots/log", "bots/ana/bot", "libraries/bin/python":
        (night.out / name).parent.mkdir(parents=True, exist_ok=True)
        (night.out / name).touch()
    night.step("seal")
    return night.cache


@pytest.mark.nightly
def test_the_nightly_league_carries_on_and_gives_its_seed_away_nowhere(tmp_path):
    league = 'game = "sipa"\ndeals = 1000000\n[[bot]]\nrun = "house:simple"\n[[bot]]\nrun = "house:random"'
    cache, seeds = None, []
    for name, new_league in ("first", "true"), ("second", ""):
        night = Night(tmp_path / name, cache)
        (night.workspace / "league.toml").write_text(league)
        night.step("open", new_league)
        assert (night.out / "results.sqlite").exists() == bool(cache)
        assert not night.cache.exists()
        night.play({"league": "league.toml", "flags": "--max-time 2s"})
        assert night.outputs["finished"] == "false"
        shown = night.log + night.summary + "".join(night.kept().values())
        night.step("seal")
        cache = night.cache
        with closing(sqlite3.connect(night.out / "results.sqlite")) as db:
            seeds.append(db.execute("SELECT seed FROM seeds").fetchall())
        [(seed,)] = seeds[-1]
        assert seed not in shown
        assert "--max-time 2s" not in shown  # Only the full report has the command.
        assert cache.read_bytes().startswith(b"Salted__")
    assert seeds[0] == seeds[1]


@pytest.mark.parametrize("new_league", ["", "false"], ids=["on schedule", "by hand"])
def test_a_night_whose_cache_was_dropped_fails_with_an_error(tmp_path, new_league):
    night = Night(tmp_path)
    night.step("open", new_league, code=1)
    assert re.match("::error::.*new_league", night.log)


def test_a_night_with_no_password_or_a_wrong_one_fails(tmp_path, cache):
    night = Night(tmp_path, cache)
    night.step("open", password="", code=1)
    night.step("open", "true", password="", code=1)
    night.step("open", password="wrong", code=2)


def test_a_new_league_leaves_the_cached_one_out_even_under_a_new_password(tmp_path, cache):
    night = Night(tmp_path, cache)
    night.step("open", "true", password="new")
    assert [*night.workspace.iterdir()] == []


def test_the_cache_leaves_out_what_the_next_night_can_build(tmp_path, cache):
    night = Night(tmp_path, cache)
    night.step("open")
    kept = {str(path.relative_to(night.out)) for path in night.out.rglob("*") if path.is_file()}
    assert kept == {"results.sqlite", "logs/bots/log"}
