"""What a contest does when nobody has thought about it."""

import datetime
import os
import shlex
import stat
import subprocess
import time
import tomllib
from unittest.mock import patch

import pytest

from cardhall_tournament.contest import contest_file
from cardhall_tournament.contest.contest_file import write_new
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.store.contest.store import checkpoint, opened
from tests.support import CARDHALL, ENV, cardhall, free_address

pytestmark = pytest.mark.quick


def test_a_deadline_that_was_past_when_it_was_typed_is_a_mistake(tmp_path):
    file = write_new(tmp_path, "sipa")
    text = file.read_text()
    file.write_text(text + "deadline = 2999-03-01T17:00:00Z\n")
    deadline = take_up(file, tmp_path).deadline
    file.write_text(text + "deadline = 2021-03-01T17:00:00Z\n")
    with pytest.raises(Refusal, match=r"contest\.toml.*past"):
        take_up(file, tmp_path)
    with opened(tmp_path) as store:
        assert (State(store).deadline, State(store).is_closed) == (deadline, False)
        os.utime(file, (0, 0))  # It was typed in time, and has passed while the server was down.
        take_up(file, tmp_path)
        assert State(store).is_closed


def test_the_suggested_deadline_is_at_five_though_the_clocks_change(tmp_path):
    class Today(datetime.date):
        today = classmethod(lambda cls: cls(2027, 3, 21))

    try:
        with patch.dict(os.environ, TZ="CET-1CEST,M3.5.0,M10.5.0/3"), patch.object(datetime, "date", Today):
            time.tzset()
            text = contest_file.write_new(tmp_path, "sipa").read_text()
    finally:
        time.tzset()
    suggested = tomllib.loads(text.replace("# deadline", "deadline"))["contest"]["deadline"]
    assert suggested.isoformat() == "2027-04-18T17:00:00+02:00"


def test_nothing_of_a_contest_is_open_to_other_users_or_written_to_a_log(tmp_path):
    """Its folder was there before, with the logs and the marks of an earlier release."""
    for name in "logs", "final", "final-1":
        (tmp_path / name).mkdir(0o755)
    file = write_new(tmp_path, "sipa")
    words = [CARDHALL, "contest", "serve", file, "--http", free_address(), "--no-sandbox"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, env=ENV, text=True, umask=0o022, **pipes) as server:
        said = [next(line for line in server.stdout if "organiser" in line)]
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("[!.]*")}
        server.terminate()
        said += server.stdout
    assert {"bots", "logs", "uploads", "final-1", "roster.csv", "contest.sqlite"} <= modes.keys()
    assert [name for name, mode in modes.items() if mode & 0o077] == []
    key = cardhall(*shlex.split(said[0].split("`")[1])[1:]).stdout.strip().partition("/organiser#")[2]
    with opened(tmp_path) as store:
        assert (key, key in "".join(said)) == (State(store).organiser_key, False)


def test_a_swiss_final_breaks_ties_by_matches_played_unless_the_contest_began_otherwise(tmp_path):
    file = write_new(tmp_path, "sipa")
    text = file.read_text()
    file.write_text('format = "swiss"\n' + text)
    assert take_up(file, tmp_path).league.tie_break == "played"
    with opened(tmp_path) as store, store.transaction():
        store._db.execute(
            "UPDATE meta SET value = replace(value, '\"played\"', 'null') WHERE key = 'contest'"
        )
    assert take_up(file, tmp_path).league.tie_break is None


def test_only_a_checkpoint_that_keeps_writers_out_moves_the_log_into_the_store(tmp_path):
    take_up(write_new(tmp_path, "sipa"), tmp_path)
    with opened(tmp_path) as store:
        with store.transaction():
            store.log("x" * (8 << 20))  # SQLite by itself would make a checkpoint after 4 MB.
        assert (tmp_path / "contest.sqlite").stat().st_size < 1 << 20
        checkpoint(tmp_path)
        assert (tmp_path / "contest.sqlite").stat().st_size > 8 << 20
