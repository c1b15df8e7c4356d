import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cardhall_tournament.check_bot.advice import language_of
from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import League, Limits
from cardhall_tournament.versions.copies import program_in
from tests.support import CARDHALL, ENV, ROOT, cardhall, need, wait_for
from tests.versions.archives import FILES, write_zip

MISBEHAVING = f"python3 -S {Path(__file__).with_name('misbehaving.py')}"
NOVELTIES = "ignores unknown messages and fields"


def check(bot, tmp_path, *flags, code=1):
    env = {"TMPDIR": str(tmp_path), "PYTHONUNBUFFERED": "1"}
    return cardhall("check-bot", bot, *flags, cwd=tmp_path, code=code, env=env).stdout


def marked(mark, said):
    return re.findall(rf"^{mark} +(.+?)(?: \(.*\))?$", said, re.MULTILINE)


def alive(tmp_path):
    return [pid for pid in (tmp_path / "pids").read_text().split() if psutil.pid_exists(int(pid))]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("vice", "limits", "failed", "words"),
    [
        ("import", [], "starts", "the Python that has Cardhall installed"),
        ("silent", ["start_ms=300"], "starts", "no reply in 300 ms"),
        ("no-flush", [], "flushes its output", "In Python: for line in sys.stdin: ... print("),
        ("no-newline", ["start_ms=2500"], "flushes its output", "end it with a newline"),
        ("text-id", [], "echoes ids", """its reply was '{"id": "1"}'"""),
        ("counts", ["bank_ms=0"], "echoes ids", 'In Python: json.dumps({"id": message["id"]'),
        ("illegal", [], "plays sipa", "you do not hold 2C"),
        ("index", [], "plays sipa", "has no move as text"),
        ("one-game", [], "plays sipa", "do not exit"),
        ("greedy", ["memory_mb=100"], "plays sipa", "more than memory_mb = 100"),
        ("slow", ["move_ms=50", "bank_ms=200"], "keeps time", "time.monotonic()"),
        ("strict-messages", [], NOVELTIES, "what is notice?"),
        ("strict-fields", [], NOVELTIES, "too many fields"),
        ("strict-events", [], NOVELTIES, "no such event"),
        ("deaf", ["bank_ms=0"], NOVELTIES, "answer any message that has an id"),
    ],
)
def test_a_vice_fails_its_own_check_and_gets_advice(vice, limits, failed, words, tmp_path):
    said = check(f"{MISBEHAVING} {vice}", tmp_path, "--game", "sipa", *(f"--limit={each}" for each in limits))
    assert marked("FAIL", said) == [failed]
    assert words in said
    assert "Fix: " in said
    assert sum(len(marked(mark, said)) for mark in ("ok", "FAIL", "skip")) == 7


@pytest.mark.quick
def test_one_broken_game_does_not_hide_the_others_and_can_be_played_back(tmp_path):
    said = check(f"{MISBEHAVING} no-syncd", tmp_path)
    assert marked("FAIL", said) == ["plays syncd"]
    assert marked("skip", said) == []
    command = re.search("To send it the same lines: (.*)", said)[1]
    again = subprocess.run(command, shell=True, env=ENV, capture_output=True, text=True)
    assert "I cannot play this" in again.stderr


@pytest.mark.quick
def test_what_is_only_unwise_gets_a_note(tmp_path):
    said = check(f"{MISBEHAVING} fickle", tmp_path, "--game", "syncd", code=0)
    assert marked("note", said) == [
        "writes other lines to standard output",
        "plays the same game differently each time",
    ]
    assert "\x1b" not in said


def test_a_bot_that_takes_its_time_is_asked_for_fewer_moves(tmp_path):
    said = check(f"{MISBEHAVING} thoughtful", tmp_path, "--game", "gin-rummy", code=0)
    assert int(re.search(r"(\d+) legal moves in 3 games", said)[1]) <= 12


@pytest.mark.quick
def test_a_bot_that_lingers_fails_and_is_ended_with_its_child(tmp_path):
    said = check(f"{MISBEHAVING} linger", tmp_path, "--game", "sipa")
    assert marked("FAIL", said) == ["exits when its input ends"]
    assert alive(tmp_path) == []


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_check_that_is_stopped_leaves_no_process(number, code, tmp_path):
    words = [CARDHALL, "check-bot", f"{MISBEHAVING} linger"]
    with subprocess.Popen(words, cwd=tmp_path, env=ENV, stdout=subprocess.PIPE) as checking:
        checking.stdout.readline()
        checking.send_signal(number)
        assert checking.wait() == code
    assert wait_for(lambda: not alive(tmp_path))


def test_advice_comes_in_the_language_of_a_compiled_bot(tmp_path):
    need("cc")
    cardhall("new-bot", tmp_path, "--language", "c")
    source = tmp_path / "bot.c"
    source.write_text(source.read_text().replace("fflush(stdout);", ""))
    assert "fflush(stdout)" in check(tmp_path, tmp_path)
    source.write_text("not C")
    said = check(tmp_path, tmp_path)
    assert marked("FAIL", said) == ["builds"]
    assert "bot.c:1" in said


@pytest.mark.quick
def test_each_starters_language_is_known():
    folders = ["python", "javascript", "go", "rust", "java", "c"]
    bots = from_words([str(ROOT / "bots/cardhall_bots/starters" / name) for name in folders], Limits())
    league = League(game="sipa", players=2, options={}, bots=bots, deals=1)
    assert [language_of(program_in(bot.source, bot, league)).name for bot in bots] == [
        "Python",
        "JavaScript",
        "Go",
        "Rust",
        "Java",
        "C or C++",
    ]


@pytest.mark.quick
def test_a_program_that_cannot_run_fails_to_start(tmp_path):
    assert "file 'nothing.py'" in check(f"{sys.executable} nothing.py", tmp_path)
    (tmp_path / "bot").write_bytes(b"\x7fELF for another machine")
    (tmp_path / "bot").chmod(0o755)
    assert marked("FAIL", check("./bot", tmp_path)) == ["starts"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["house:simple"], "a house bot"),
        (["."], "this folder has no bot.toml"),
        (["true", "--game", "gin"], "did you mean 'gin-rummy'"),
        (["true", "--limit", "move=3"], "did you mean 'move_ms'"),
    ],
)
def test_bad_input_is_refused(words, message, tmp_path):
    assert message in cardhall("check-bot", *words, cwd=tmp_path, code=2).stderr


@pytest.mark.parametrize(
    ("trap", "failed"),
    [
        ("assert len(message['view']['scores']) == 4 and message['time_ms'] == 77_000", []),
        ("assert message['view']['round'] < 3", ["plays syncd"]),
        ("open(__file__, 'a')", ["plays syncd"]),
    ],
)
def test_a_league_checks_an_archive_in_whole_games_under_its_own_conditions(tmp_path, trap, failed):
    need("bwrap")
    source = FILES["src/bot.py"].replace("def act(message):", f"def act(message):\n    {trap}")
    write_zip(tmp_path / "ana.zip", FILES | {"src/bot.py": source})
    # As an entrant has it: without the folder of entries.
    league = 'game = "syncd"\nplayers = 4\nentries = "entries"\noptions.target = 9\nlimits.move_ms = 75_000'
    (tmp_path / "league.toml").write_text(league)
    result = json.loads(check("ana.zip", tmp_path, "--league", "league.toml", "--json", code=len(failed)))
    assert result["passed"] == (not failed)
    assert [each["name"] for each in result["checks"] if each["status"] == "fail"] == failed
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ana.zip", "league.toml"]
