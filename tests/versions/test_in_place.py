"""When a bot that runs in its own folder counts as changed."""

import shutil

import pytest

from tests.runner.support import League, entry, play_here, trouble
from tests.support import cardhall, need

RUN = "python3 -S bot.py"


def league_of(home, bot=None):
    return League(home, {"bot": bot or {"dir": "bot"}, "house": "house:simple"}, deals=1)


def plays_again(league):
    """What the run said, if it stored any game."""
    before = league.stored()
    said = play_here(league)
    return said if league.stored() > before else ""


def played(home, bot=None):
    league = league_of(home, bot)
    play_here(league)
    assert league.faults() == []
    return league


def test_a_changed_bot_plays_under_new_ids_and_its_old_games_come_back_with_it(tmp_path):
    source = entry(tmp_path / "bot", RUN) / "bot.py"
    league = played(tmp_path)
    first, text = league.games(), source.read_text()
    source.write_text(text.replace('["legal"][0]', '["legal"][-1]'))
    assert "bot.py" in plays_again(league)
    second = league.games()
    assert not {game["id"] for game in first} & {game["id"] for game in second}
    assert league.games("--all") == second + [game | {"superseded": True} for game in first]
    source.write_text(text)
    assert not plays_again(league)
    assert league.games() == first
    league.bots["bot"]["env"] = {"DEPTH": 3}
    assert "env" in plays_again(league)


def test_a_program_that_is_replaced_never_keeps_its_yes(tmp_path):
    program = tmp_path / "bin" / "player"
    program.parent.mkdir()
    words = "gate", "sipa", "bin/player --fast", "house:random", "--elo0", -400, "--elo1", -200, "--seed", 1
    for script, code in (f"exec {trouble()}", 0), ("exit 1", 1):
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        cardhall(*words, "--option", "max_rounds=1", "--limit", "move_ms=0", cwd=tmp_path, code=code)


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        ("--book=lib/data", True),
        ("classes:lib/data", True),
        ("lib", True),
        ("'cat lib/data'", True),
        ("", False),
    ],
)
def test_a_bot_with_no_dir_has_the_files_that_it_names(tmp_path, arguments, counts):
    entry(tmp_path / "bot")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "data").write_text("1")
    league = played(tmp_path, f"python3 -S bot/bot.py plain {arguments}")
    (tmp_path / "lib" / "data").write_text("2")
    assert ("lib/data" in plays_again(league)) == counts


def test_ignore_leaves_out_all_but_the_files_that_a_command_names(tmp_path):
    folder = entry(tmp_path / "bot", RUN)
    league = played(tmp_path, {"dir": "bot", "ignore": ["*.py", "notes/", "*.log", "!kept.log"]})
    for name in "notes/today", "other.py", "deep/a.log", ".git/HEAD", "target/CACHEDIR.TAG":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("new")
    assert not plays_again(league)
    for name in "kept.log", "bot.py":
        with (folder / name).open("a") as file:
            file.write("# new")
        assert name in plays_again(league)


def test_what_a_run_made_is_no_change_until_somebody_else_changes_it(tmp_path):
    home = tmp_path / "first checkout"
    build = "sh -c 'cp bot.py made.py; date +%N > stamp'"
    folder = entry(home / "bot", "python3 -S made.py writer learnt.txt", build)
    (folder / "stamp").write_text("from a build by hand")
    shutil.copytree(home, tmp_path / "second checkout")
    league = played(home)
    assert not plays_again(league)
    assert not plays_again(league)
    moved = league_of(tmp_path / "second checkout")
    shutil.copytree(league.out, moved.out)
    assert not plays_again(moved)
    (folder / "learnt.txt").write_text("by its author")
    assert "learnt.txt" in plays_again(league)


def test_cargo_run_is_not_played_again(tmp_path):
    need("cargo")
    cardhall("new-bot", tmp_path / "bot", "--language", "rust")
    (tmp_path / "bot" / "bot.toml").write_text('run = "cargo run --quiet --offline"')
    assert not plays_again(played(tmp_path))


def test_a_linked_folder_is_the_bots_too(tmp_path):
    folder, common = entry(tmp_path / "bot", RUN), entry(tmp_path / "common")
    (folder / "lib").symlink_to(common)
    (folder / "loop").symlink_to(tmp_path)
    league = played(tmp_path)
    (common / "bot.py").write_text("edited")
    assert "lib/bot.py" in plays_again(league)


def test_a_file_that_was_edited_in_play_is_in_doubt_even_once_restored(tmp_path):
    weights = entry(tmp_path / "bot", f"{RUN} writer weights.json") / "weights.json"
    weights.write_text("")
    league = league_of(tmp_path)
    assert "weights.json" in play_here(league)
    weights.write_text("")
    assert plays_again(league)
    assert len({game["id"] for game in league.games("--all")}) == 4
