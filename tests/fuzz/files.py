"""Files that people hand in. Any bytes are read or refused, and any other exception is a finding."""

import os
from contextlib import contextmanager, redirect_stderr, suppress
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from cardhall_tournament.config.bot_file import read_bot_file
from cardhall_tournament.config.league_file import read_league
from cardhall_tournament.contest.contest_file import read_contest
from cardhall_tournament.contest.roster import read_roster
from cardhall_tournament.errors import Refusal
from cardhall_tournament.versions.archives import unpack_here
from tests.versions.archives import KINDS, sparse_tar, write_zip

BOT = 'format_version = 1\nrun = "python3 bot.py"\nbuild = ["make", "-j", 2]\nignore = ["*.md"]\n'
LEAGUE = """\
game = "rummy"
players = 2
deals = 2
format = "swiss"
rounds = 1
seed = "7"
sandbox = true
duplicate = false
anchor = "par"
libraries = ["numpy"]
read = ["roster.csv"]
[options]
target = 50
[limits]
move_ms = 100
[[bot]]
name = "par"
run = "house:simple"
[[bot]]
name = "mine"
team = "reds"
run = "python3 bot.py"
dir = "bot"
env = { DEPTH = 2 }
limits = { memory_mb = 100 }
"""
CONTEST = """\
game = "sipa"
deals = 2
[contest]
title = "Cup"
roster = "roster.csv"
deadline = 2999-03-01T17:00:00+01:00
upload_mb = 5
join_code = "open sesame"
"""
ROSTERS = (
    'name,team,Number\n"Lima, José",reds,007\nBen,-,8\n',
    "Student;ID\n;Manual Posting\n  Points Possible;\nLima, Ana;41\n",
    "First name\tLast name\r\nAna\tLima\r\nTotal\t\r\n",
)


@contextmanager
def _saved(name, data):
    with TemporaryDirectory() as folder, redirect_stderr(StringIO()), suppress(Refusal):
        Path(folder, "bot").mkdir()
        Path(folder, "roster.csv").write_text("name\nAna\n")
        Path(folder, name).write_bytes(data)
        yield Path(folder, name)


def archive(data):
    """Nothing is written beside its folder, and each file that it gives a digest for is there."""
    with _saved("upload", data) as path:
        digests = unpack_here(path, path.with_name("bot"), 1 << 20)
        assert sorted(os.listdir(path.parent)) == ["bot", "roster.csv", "upload"]
        if not isinstance(digests, Refusal):
            assert all(os.path.lexists(f"{path.parent}/bot/{name}") for name in digests if name.isascii())


def roster(data):
    with _saved("roster.csv", data) as path:
        rows = read_roster(path)
        assert len({row.name for row in rows if row.name.strip()}) == len(rows)
        msgspec.json.encode(rows)  # As the store will.


def bot_file(data):
    with _saved("bot.toml", data) as path:
        assert read_bot_file(path.parent, "bot").run[0]


def league_file(data):
    with _saved("league.toml", data) as path:
        msgspec.json.encode(read_league(path, lambda _: None))


def contest_file(data):
    with _saved("contest.toml", data) as path:
        msgspec.json.encode(read_contest(path))


def first_inputs(target):
    if target is not archive:
        texts = {roster: ROSTERS, bot_file: [BOT], league_file: [LEAGUE], contest_file: [CONTEST]}[target]
        return [text.encode() for text in texts]
    files = {"bot.toml": BOT, "src/e\u0301.py": "e\u0301.py"}
    with TemporaryDirectory() as folder:
        path = Path(folder, "archive")
        made = [write(path, files).read_bytes() for _, write in KINDS.values()]
        return [*made, write_zip(path, files, {"link": "src"}).read_bytes(), sparse_tar()]


TARGETS = {target.__name__: target for target in (archive, roster, bot_file, league_file, contest_file)}
