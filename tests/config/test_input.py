"""League files, bots and flags: as people type them, and as they get them wrong."""

import re
from pathlib import Path

import pytest

from cardhall_tournament.config.league import Broken
from cardhall_tournament.config.league_file import read_league
from cardhall_tournament.errors import Refusal
from tests.runner.support import League, entry, identified, trouble
from tests.support import cardhall

pytestmark = pytest.mark.quick

CLEAN = """game = "gin-rummy"
format = "round-robin"
seed = "7"
[options]
knock_limit = 5
[[bot]]
name = "é"
dir = "my bots/one"
[[bot]]
name = "house"
run = "house:simple"
"""


def read(home, text):
    if not (home / "my bots").exists():
        entry(home / "my bots" / "one")
    (home / "league.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_league(home / "league.toml", print)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.replace("gin-rummy", "Gin Rummy").replace("round-robin", "Round Robin"),
        CLEAN.replace("gin-rummy", "GIN_RUMMY").replace("house:simple", "House:Simple"),
        CLEAN.replace("game", "Game").replace("[bot]", "[BOT]").replace("knock_limit", "Knock-Limit"),
        CLEAN.replace('"7"', "7"),
        CLEAN.replace('"my bots/one"', r"'my bots\one'"),
        "format_version = 1\n" + CLEAN,
        CLEAN.replace("é", "e\u0301"),
    ],
)
def test_a_league_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gin-rummy", "gin-rumy", "did you mean 'gin-rummy'"),
        ('game = "gin-rummy"', "", "game"),
        ("seed", "sead", "unknown key 'sead'; did you mean 'seed'"),
        ("[[bot]]", "[[bots]]", "did you mean 'bot'"),
        ("round-robin", "swis", "did you mean 'swiss'"),
        (
            "knock_limit",
            "knock_limt",
            "[options]: gin-rummy has no option 'knock_limt'; did you mean 'knock_limit'",
        ),
        ("= 5", "= 11", "from 0 to 10, not 11"),
        ("= 5", "= true", "whole number"),
        ("knock_limit = 5", "deals = 5", "deals does not belong here"),
        ("[options]\nknock_limit", "[limits]\nmove", "did you mean 'move_ms'"),
        ('seed = "7"', "deals = 0", "deals"),
        ('seed = "7"', "deals = 1000000000000", "from 1 to 10,000,000"),
        ('seed = "7"', 'deals = "5"', "with no quotes"),
        ('seed = "7"', "players = 3", "gin-rummy is for 2 players"),
        ('seed = "7"', 'sandbox = "no"', "true or false"),
        ('seed = "7"', 'libraries = ["--index-url=x"]', "--index-url"),
        ('seed = "7"', 'duplicate = "no"', "duplicate"),
        ('seed = "7"', 'tie_break = "played"', "swiss"),
        ('name = "é"', 'ignore = ["!"]', "ignore"),
        ('seed = "7"', "rounds = 1", "swiss"),
        ('seed = "7"', 'entries = "nowhere"', "entries: there is no"),
        ('seed = "7"', "format_version = 2", "format_version 2"),
        ('"7"', '""', "a seed is text of 1"),
        ("game =", "```toml\ngame =", "take out the lines of ```"),
        ('"7"', "1.10", "seed must be text"),
        ('"7"', "\u201c7\u201d", "line 3, column 8); use straight quotes"),
        ('"7"', "seven", "text needs quotes"),
        ('"house"', '"é"', "two bots are named 'é'"),
        ('"house"', '"a\\tb"', "control character"),
        (
            "house:simple",
            "house:expret",
            "bot 'house': there is no 'house:expret'; did you mean 'house:expert'",
        ),
        ("house:simple", "make && ./bot", "without a shell"),
        ("house:simple", "python3 'bot.py", "no closing quotation"),
        ('run = "house:simple"', "", "it needs run"),
        ('"7"', "[" * 5000 + "]" * 5000, "nested too deeply"),
        ('"7"', "#" * (1 << 20), "larger than 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, CLEAN.replace(old, new))
    assert str(refusal.value).startswith(f"{tmp_path / 'league.toml'}: ")
    assert message in str(refusal.value)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(Refusal, match="save it as UTF-8"):
        read(tmp_path, CLEAN.encode("cp1252"))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('\ufeffRun = "python3 bot.py"\r\n\r\n', ""),
        ('run = "python3 bot.py"\nname = "house"', "set name"),
        ('run = "python3 bot.py"\n[limits]\nmove_ms = 0', "set limits"),
        ('run = "house:expert"', "cannot name a house bot"),
        ('rum = "x"', "did you mean 'run'"),
        ("", "run ="),
    ],
)
def test_a_bot_toml_is_the_entrants_and_can_set_little(tmp_path, text, problem):
    (entry(tmp_path / "my bots" / "one") / "bot.toml").write_bytes(text.encode())
    league = read(tmp_path, CLEAN)
    bot = identified(league.bots[0], league, tmp_path / "out")
    assert problem in bot.cause if problem else bot.program.run == ("python3", "bot.py")


def test_a_dry_run_tries_each_bot(tmp_path):
    bots = {"dead": "sh -c 'exit 4'", "cheat": trouble("illegal", "x"), "house": "house:simple"}
    league = League(tmp_path, bots)
    errors = league.run("--dry-run", code=2).stderr
    assert re.search("dead.*status 4", errors) and re.search("cheat.*illegal", errors)
    assert re.findall(r"\d+", league.run("--dry-run", "--skip-broken").stdout) == ["2", "1", "4"]
    league.run("--skip-broken")
    assert league.standings().keys() == {"cheat", "house"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match sipaa A B", "did you mean 'sipa'"),
        ("match syncd A B", "needs at least 3 bots"),
        ("match sipa A B --option targt=3", "'target'"),
        ("match sipa A B --option target", "NAME=VALUE"),
        ("match sipa A B --limit move_ms=fast", "move_ms"),
        ("match sipa A B --max-time 8", "with its units"),
        ("match sipa A B --metrics nowhere", "HOST:PORT"),
        ("match sipa A .", "has no bot.toml"),
        ("match sipa A B A B A --deals 10000000", "at most 100,000,000 games"),
        ("gate sipa A B --elo0 30", "elo1"),
        ("run nowhere.toml", "nowhere.toml: No such file"),
        ("export .", "not a run's folder"),
    ],
)
def test_a_wrong_command_gets_one_message_and_leaves_nothing(tmp_path, words, message):
    bots = {"A": "house:simple", "B": "house:random"}
    done = cardhall(*(bots.get(word, word) for word in words.split()), cwd=tmp_path, code=2)
    assert message in done.stderr
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert not list(tmp_path.glob("runs/*"))


def test_formats_with_stages_are_for_two_seats(tmp_path):
    league = League(tmp_path, dict.fromkeys("abcd", "house:random"), game="syncd", format="knockout")
    assert "knockout" in league.run(code=2).stderr


def test_every_entry_is_accounted_for(tmp_path):
    entries = tmp_path / "entries"
    for name in "network", "plain", "Jos\udce9", "house", "cho/my-bot", "hidden", "loop":
        entry(entries / name)
    (entries / "hidden" / "bot.toml").rename(entries / "hidden" / "bot.toml.txt")
    (entries / "loop" / "bot.toml").unlink()
    (entries / "loop" / "bot.toml").symlink_to("bot.toml")
    for name in "plain.zip", "ana.zip", "ben.zip", "ben.tar.gz", "dee.rar", "README.md":
        (entries / name).touch()
    for name in "empty", "common":
        (entries / name).mkdir()
    text = """game = "sipa"
              entries = "entries"
              read = ["entries/common"]
              bot = [{dir = "entries/network", limits = {start_ms = 7}},
                     {name = "house", run = "house:simple"}]"""
    league = read(tmp_path, text)
    broken = {"hidden", "loop", "house#2"}
    others = {bot.name: bot.limits.start_ms for bot in league.bots if bot.name not in broken}
    usual = dict.fromkeys(["house", "ana", "ben.zip", "ben.tar.gz", "cho", "plain"], 10_000)
    assert others == usual | {"network": 7}
    folders = [identified(bot, league, tmp_path / "out") for bot in league.bots if Path(bot.source).is_dir()]
    assert {bot.name for bot in folders if isinstance(bot, Broken)} == broken
    assert league.not_entered.keys() == {"empty", "dee", "'Jos\\udce9'"}
