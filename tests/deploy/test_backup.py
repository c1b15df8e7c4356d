"""deploy/backup.py, on stores that are in use."""

import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from cardhall.tables.storage.preparing import prepare
from tests.contest.hosting import Hosted, archive
from tests.server.server import Server
from tests.support import ROOT, need_module, wait_for
from tests.tables.clients import Grpc
from tests.tables.stores import sql


def back_up(source, target, code=0):
    words = [sys.executable, "-I", "-S", ROOT / "deploy/backup.py", source, target]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60, umask=0o022)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr


def test_tables_are_copied_while_they_are_written_and_play_on(tmp_path):
    file, copy = tmp_path / "tables.db", tmp_path / "copy.db"
    written, done = Event(), Event()

    def keep_writing():
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute("CREATE TABLE ballast AS SELECT zeroblob(20000000)")
            while not done.wait(0.001):
                connection.execute("UPDATE cardhall_tables SET seen_at = seen_at + 0.001")
                written.set()

    with Server("--tables", file) as server, ThreadPoolExecutor() as threads:
        _, keys = Grpc(server).sit("sipa", "", "")
        Grpc(server).move(keys[0])
        before = Grpc(server).view(keys[1])
        writing = threads.submit(keep_writing)
        try:
            assert written.wait(60)
            back_up(file, copy)
        finally:
            done.set()
        writing.result()
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    with Server("--tables", copy) as server:
        assert Grpc(server).view(keys[1]) == before
        assert Grpc(server).move(keys[1])


@pytest.mark.nightly
def test_a_contest_is_copied_while_it_plays_and_goes_on(tmp_path):
    need_module("starlette")
    flags, copy = ("--jobs", 1, "--no-sandbox"), tmp_path / "copy"
    with Hosted(tmp_path / "cup", flags=flags) as contest:
        keys = contest.keys()
        version = contest.upload(keys["ana"], archive())["version"]
        games = contest.wait_until_playing("ana", version)["games"]
        back_up(contest.folder, copy)
    assert stat.S_IMODE(copy.stat().st_mode) == 0o700
    contest.folder.rename(tmp_path / "lost")
    copy.rename(contest.folder)
    with contest:
        assert contest.keys() == keys
        restored = contest.wait_until_playing("ana", version)["games"]
        assert restored >= games
        wait_for(lambda: contest.ladder()["ana"]["games"] > restored)


@pytest.mark.quick
def test_the_finals_store_is_copied_as_one_file(tmp_path):
    (tmp_path / "cup/final").mkdir(parents=True)
    prepare(str(tmp_path / "cup/contest.sqlite"))
    with closing(sqlite3.connect(tmp_path / "cup/final/results.sqlite")) as in_use:
        in_use.executescript("PRAGMA journal_mode = WAL; CREATE TABLE games AS SELECT 7")
        back_up(tmp_path / "cup", tmp_path / "copy")
    (copy,) = (tmp_path / "copy/final").iterdir()
    assert sql(copy, "SELECT * FROM games") == [(7,)]


@pytest.mark.quick
def test_a_bots_odd_files_are_neither_followed_nor_opened(tmp_path):
    (bot := tmp_path / "cup/bots/one").mkdir(parents=True)
    prepare(str(tmp_path / "cup/contest.sqlite"))
    (bot / "results.sqlite").write_text("no store")
    (bot / "up").symlink_to(tmp_path)
    os.mkfifo(bot / "pipe")
    back_up(tmp_path / "cup", tmp_path / "copy")
    copied = {each.name: each.is_symlink() for each in (tmp_path / "copy/bots/one").iterdir()}
    assert copied == {"results.sqlite": False, "up": True}


@pytest.mark.quick
def test_a_backup_that_fails_leaves_nothing_and_replaces_nothing(tmp_path):
    prepare(str(tmp_path / "contest.sqlite"))
    (tmp_path / "empty").mkdir()
    (notes := tmp_path / "notes.txt").write_text("not a database\n" * 100)
    before = set(tmp_path.iterdir())
    for source in "missing.db", "notes.txt", "empty", ".":
        back_up(tmp_path / source, tmp_path / "copy", code=2)
    back_up(tmp_path / "contest.sqlite", notes, code=2)
    assert (set(tmp_path.iterdir()), notes.read_text()) == (before, "not a database\n" * 100)
