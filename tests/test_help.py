"""The command's help, and the parts of the reference that only a docstring lists."""

import csv
import io
import json
import re

import pytest
import typer.main

from cardhall_tournament.cli import build_app
from tests.support import cardhall, reference_rows

pytestmark = pytest.mark.quick

COMMANDS = typer.main.get_group(build_app()).commands


def sections(*words):
    """The help at 80 columns: the lines under each heading."""
    text = cardhall(*words, "--help", env={"COLUMNS": "80"}).stdout
    assert max(map(len, text.splitlines())) <= 80
    return dict(re.findall(r"^(\w[^\n]*):\n((?:  .*\n)+)", text, re.MULTILINE))


def test_the_help_lists_each_command_once_by_its_job_and_begins_with_a_first_bot():
    listed = [re.findall(r"^  (\S+)", rows, re.MULTILINE) for rows in sections().values()]
    jobs = [names for names in listed if names[0] in COMMANDS]
    assert len(jobs) > 1 and jobs == listed[: len(jobs)]
    assert jobs[0][:3] == ["new-bot", "check-bot", "match"]
    assert sorted(name for names in jobs for name in names) == sorted(COMMANDS)


@pytest.mark.parametrize(("words", "commands"), [((), COMMANDS), (["contest"], COMMANDS["contest"].commands)])
def test_each_command_is_listed_with_the_whole_of_its_first_paragraph(words, commands):
    shown = " ".join("".join(sections(*words).values()).split())
    for name, command in commands.items():
        summary = command.help.split("\n\n")[0]
        assert " ".join([name, *summary.split()]) in shown


def test_each_command_describes_all_its_flags_within_the_terminal():
    inner = {("contest", name): command for name, command in COMMANDS["contest"].commands.items()}
    for words, command in ({(name,): command for name, command in COMMANDS.items()} | inner).items():
        shown = "".join("".join(sections(*words).values()).split())
        assert [each.name for each in command.params if "".join(each.help.split()) not in shown] == []


def named(page, heading):
    return {name for row in reference_rows(page, heading) for name in re.findall("`(.+?)/?`", row[0])}


def test_the_reference_names_the_files_fields_columns_and_metrics_of_a_run(tmp_path):
    bots = "sipa", "house:simple", "house:random", "--option", "max_rounds=1", "--jobs", 1
    cardhall("match", *bots, "--deals", 1, "--luck", "--out", tmp_path)
    for words in ["report", "--public"], ["report", "--for", "house:simple"]:
        cardhall(*words, tmp_path)
    review = json.loads(cardhall("review", tmp_path, "--bot", "house:random", "--json").stdout)

    def columns(text):
        return {*next(csv.reader(io.StringIO(text)))}

    standings = json.loads((tmp_path / "standings.json").read_text())
    metrics = re.findall(r"^# TYPE (\w+)", (tmp_path / "metrics.prom").read_text(), re.MULTILINE)
    assert {path.name for path in tmp_path.glob("[!.]*")} <= named("outputs", "Run folder")
    assert {*standings, *standings["standings"][0]} == named("outputs", "standings.json")
    assert columns((tmp_path / "standings.csv").read_text()) <= named("outputs", "standings.csv")
    assert columns(cardhall("export", tmp_path, "--rounds").stdout) == named("outputs", "Rounds CSV")
    assert columns(cardhall("history", tmp_path, "--csv").stdout) == named("outputs", "History CSV")
    assert {*review} - named("outputs", "Review JSON") == {"opinion"}
    assert {*metrics} == named("metrics", "League")
