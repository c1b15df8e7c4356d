"""A real PostgreSQL in a temporary folder, for tests and benchmarks."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from tests.support import free_address, need, need_module, wait_for

PASSWORD = "open-sesame"


def _programs():
    """Their folder. Debian's is not on the PATH."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
    return (debians[-1] if debians else Path(need("postgres")).resolve()).parent


def execute(url, statement, *values):
    with need_module("psycopg").connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else None


class Postgres:
    def __init__(self):
        self._psycopg, self._programs = need_module("psycopg"), _programs()
        self._folder = Path(mkdtemp(prefix="cardhall-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._databases = 0
        self.address = free_address()

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in self._folder, self._folder / "password":
                shutil.chown(path, self._user)
        initdb = self._run("initdb -U cardhall -A password --pwfile password -E UTF8 --no-locale --no-sync")
        assert initdb.wait() == 0, self._log()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        """Not by pg_ctl, whose server would outlive an interrupted run."""
        host, port = self.address.split(":")
        self._server = self._run(f"postgres -h {host} -p {port} -c unix_socket_directories=")
        wait_for(self._answers)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait(60)

    def take_base_backup(self):
        backup = self._run(
            f"pg_basebackup -d {self.url('postgres')} -c fast --no-sync --no-manifest", "backup"
        )
        assert backup.wait() == 0, self._log()

    def fail_over_to_base_backup(self):
        """At the same address, as when a standby that has fallen behind takes over."""
        self.stop()
        shutil.rmtree(self._folder / "data")
        (self._folder / "backup").rename(self._folder / "data")
        self.start()

    def _run(self, command, data="data"):
        program, *words = command.split()
        with open(self._folder / "log", "ab") as log:
            words = [self._programs / program, "-D", data, *words]
            return subprocess.Popen(words, cwd=self._folder, user=self._user, stdout=log, stderr=log)

    def _log(self):
        return (self._folder / "log").read_text()

    def _answers(self):
        assert self._server.poll() is None, self._log()
        pq = self._psycopg.pq
        return pq.PGconn.ping(self.url("postgres").encode()) == pq.Ping.OK

    def url(self, database):
        return f"postgresql://cardhall:{PASSWORD}@{self.address}/{database}"

    def new_database(self):
        """Its URL."""
        self._databases += 1
        with self._psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE tables{self._databases}")
        return self.url(f"tables{self._databases}")
