"""A bot that is given as . is named after its folder."""

import json

import pytest

from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import Limits
from cardhall_tournament.config.league_file import read_league
from tests.support import cardhall

pytestmark = pytest.mark.quick


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "mine" / "src").mkdir(parents=True)
    (tmp_path / "mine" / "bot.toml").write_text('run = "python3 bot.py"')
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"


def names(*texts):
    return [bot.name for bot in from_words(texts, Limits())]


@pytest.mark.parametrize("text", [".", "./", "././", "src/..", "src/../", "bot.toml", "./bot.toml"])
def test_a_path_that_does_not_name_its_folder_gets_the_folders_name(home, text):
    assert names(text, "house:simple", ".") == ["mine", "house:simple", "mine#2"]


def test_so_does_the_folder_above(home, monkeypatch):
    monkeypatch.chdir("src")
    assert names("..", "../", "../bot.toml") == ["mine", "mine#2", "mine#3"]


@pytest.mark.parametrize("text", ["../mine", "./src", "src/", "git:main", "python3 ..", "/"])
def test_any_other_text_stays_the_name_since_seeds_and_stored_runs_depend_on_it(home, text):
    assert names(text) == [text]


def test_a_folder_whose_name_no_bot_may_have_leaves_the_dot(home, monkeypatch):
    (home / "a\tb").mkdir()
    monkeypatch.chdir("a\tb")
    assert names(".") == ["."]


def test_in_a_league_file_the_path_starts_from_the_files_folder(home, monkeypatch):
    file = home / "src" / "league.toml"
    file.write_text('game = "sipa"\nbot = [{dir = ".."}, {dir = "..", name = "."}, {run = "house:simple"}]')
    monkeypatch.chdir(home.parent)
    assert read_league(file, print).names == ["mine", ".", "house:simple"]


def test_the_dot_also_picks_that_bot_from_a_run_and_a_public_report_hides_its_folder(home):
    (home / "bot.toml").unlink()
    cardhall("new-bot", ".")
    cardhall(
        "match", "sipa", ".", "house:random", "--deals", 1, "--option", "max_rounds=1", "--out", "../run"
    )
    games = cardhall("export", "../run", "--bot", ".").stdout.splitlines()
    assert [sorted(json.loads(game)["bots"]) for game in games] == [["house:random", "mine"]] * 2
    assert json.loads(cardhall("review", "../run", "--bot", ".", "--json").stdout)["bot"] == "mine"
    assert "entrants/mine" in cardhall("report", "../run", "--for", ".").stdout
    cardhall("report", "../run", "--public")
    assert "mine" not in (home.parent / "run/public/standings.json").read_text()
