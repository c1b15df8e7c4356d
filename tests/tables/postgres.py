"""A real PostgreSQL in a temporary folder, for tests and benchmarks."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from tests.support import free_address, need, need_module

PASSWORD = "open-sesame"


def _pg_ctl():
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))  # They are not on the PATH.
    return debians[-1] if debians else need("pg_ctl")


class Postgres:
    def __init__(self):
        self._psycopg, self._pg_ctl = need_module("psycopg"), _pg_ctl()
        self._folder = Path(mkdtemp(prefix="cardhall-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._address = free_address()
        self._databases = 0

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in self._folder, self._folder / "password":
                shutil.chown(path, self._user)
        self._run("initdb", "-o", "-U cardhall -A password --pwfile password -E UTF8 --no-locale --no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        host, port = self._address.split(":")
        self._run("start", "-l", "log", "-o", f"-h {host} -p {port} -c unix_socket_directories=")

    def stop(self):
        self._run("stop", "-m", "fast")

    def _run(self, *words):
        command = [self._pg_ctl, "-D", "data", *words]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def url(self, database):
        return f"postgresql://cardhall:{PASSWORD}@{self._address}/{database}"

    def new_database(self):
        """Its URL."""
        self._databases += 1
        with self._psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE tables{self._databases}")
        return self.url(f"tables{self._databases}")
