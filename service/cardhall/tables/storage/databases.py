"""What differs between SQLite and PostgreSQL: connecting, locks, and hearing of changes."""

import fcntl
import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    bindparam,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from cardhall.tables.errors import BadStore
from cardhall.tables.storage.schema import changes, formats, notices

News = list[tuple[str, int]]  # Each is a table's id, and the number of one of its changes or NO_CHANGE.

_URL_FORM = "give a file's name, or a URL like postgresql://USER:PASSWORD@HOST/DATABASE"
_WAIT_SECONDS = 5
_POLL_SECONDS = 0.02
# Most uses are one statement, and need no transaction around it. The others begin their own.
_ENGINE_OPTIONS: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}


class Database(Protocol):
    name: str  # For messages, so it has no password.
    engine: Engine
    threads: int
    begin: str  # The statement that begins a transaction which will write.

    def writing(self) -> AbstractContextManager[None]:
        """Every write is made within this."""

    def preparing(self, connection: Connection) -> AbstractContextManager[None]:
        """A transaction that no other server's can overlap."""

    def finish(self, connection: Connection) -> None:
        """Adds what a new or migrated store needs besides its SQL tables."""

    def news(self) -> Iterator[News]:
        """Gives [] once it hears of all that follows, and then again at least once a second."""


def database_at(location: str) -> Database:
    """For the value of --tables. A mistyped URL is refused, and never taken for a file or printed."""
    location = location.removeprefix("sqlite:///")
    if location and not re.search(r":|@|password=", location):
        return Sqlite(Path(location))
    if location.count("@") > 1:
        raise BadStore("write an @ within the URL's password as %40")
    try:
        url = make_url(location)
        if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise BadStore(_URL_FORM)
        return Postgresql(url)
    except (ArgumentError, ValueError):
        raise BadStore(_URL_FORM) from None
    except ImportError:
        raise BadStore("PostgreSQL needs the postgres extra: pip install 'cardhall[postgres]'") from None


class Sqlite:
    threads = 1  # It has one writer at a time, and a second would wait by sleeping.
    begin = "BEGIN IMMEDIATE"

    def __init__(self, file: Path) -> None:
        self.name = str(file)
        self._file = file.resolve()
        url = URL.create("sqlite", database=str(self._file))
        self.engine = create_engine(url, connect_args={"timeout": _WAIT_SECONDS}, **_ENGINE_OPTIONS)
        event.listen(self.engine, "do_connect", self._make_file, once=True)
        event.listen(self.engine, "connect", self._configure)

    def _make_file(self, *_: object) -> None:
        """It holds the seeds, so only its owner may read it."""
        if not self._file.exists():
            os.close(os.open(self._file, os.O_CREAT, 0o600))

    def _configure(self, connection: Any, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")  # An acknowledged move outlives a power cut too.

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Before 3.51.3, SQLite can corrupt a file if one process writes while another begins a checkpoint.

        Its docs call that the WAL-reset bug. A checkpoint runs at the end of a write, after SQLite has let go
        of its own lock on writing, so we hold one that covers both. It is on a file of its own, since to
        close a second handle on the database would drop SQLite's locks.
        """
        with open(f"{self._file}-lock", "ab", opener=partial(os.open, mode=0o600)) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @contextmanager
    def preparing(self, connection: Connection) -> Iterator[None]:
        found = inspect(connection).get_table_names()
        if found and formats.name not in found:
            raise BadStore("it is a database of something else")
        with self.writing():
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql(self.begin)
            yield
            connection.exec_driver_sql("COMMIT")

    def finish(self, connection: Connection) -> None:
        pass

    def news(self) -> Iterator[News]:
        """SQLite cannot tell one process what another wrote, so this asks."""
        with self.engine.connect() as connection:
            last = {
                each: connection.scalar(select(func.max(each.c.serial))) or 0 for each in (changes, notices)
            }
            newer = {
                each: select(each.c.serial, each.c.table_id, each.c.number)
                .where(each.c.serial > bindparam("last"))
                .order_by(each.c.serial)
                for each in last
            }
            news: News = []
            version = None
            while True:
                yield news
                time.sleep(_POLL_SECONDS)
                news, known, version = [], version, connection.exec_driver_sql("PRAGMA data_version").scalar()
                for each in last if version != known else ():
                    for row in connection.execute(newer[each], {"last": last[each]}).all():
                        last[each] = row.serial
                        news.append((row.table_id, row.number))


class Postgresql:
    name = "PostgreSQL"
    threads = 8
    begin = "BEGIN"
    _CHANNEL = "cardhall_changes"
    _LOCK = int.from_bytes(b"cardhall")

    def __init__(self, url: URL) -> None:
        # With these a lost network is noticed in seconds. The URL may give others.
        patience = {
            "connect_timeout": _WAIT_SECONDS,
            "keepalives_idle": _WAIT_SECONDS,
            "keepalives_interval": 1,
            "tcp_user_timeout": 2000 * _WAIT_SECONDS,
        }
        query = {name: str(value) for name, value in patience.items()} | dict(url.query)
        url = url.set(drivername="postgresql+psycopg", query=query)
        # The connection that was used last has its process in the caches, and its statements prepared.
        self.engine = create_engine(
            url, pool_size=self.threads + 1, pool_use_lifo=True, client_encoding="utf8", **_ENGINE_OPTIONS
        )
        event.listen(self.engine, "connect", self._configure)

    def _configure(self, connection: Any, _: object) -> None:
        """A server that freezes within a transaction must not keep its locks from the others."""
        connection.execute(f"SET idle_in_transaction_session_timeout = '{_WAIT_SECONDS}s'")
        connection.commit()

    def writing(self) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def preparing(self, connection: Connection) -> Iterator[None]:
        connection.exec_driver_sql(self.begin)
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(self._LOCK)))
        yield
        connection.exec_driver_sql("COMMIT")

    def finish(self, connection: Connection) -> None:
        connection.exec_driver_sql(
            "CREATE OR REPLACE FUNCTION cardhall_announce() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            f" PERFORM pg_notify('{self._CHANNEL}', NEW.table_id || ' ' || NEW.number); RETURN NULL; END $$"
        )
        for each in changes, notices:
            connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS cardhall_announce ON {each.name}")
            connection.exec_driver_sql(
                f"CREATE TRIGGER cardhall_announce AFTER INSERT ON {each.name}"
                " FOR EACH ROW EXECUTE FUNCTION cardhall_announce()"
            )

    def news(self) -> Iterator[News]:
        import psycopg

        with self.engine.connect() as connection:
            connection.exec_driver_sql(f"LISTEN {self._CHANNEL}")
            driver: Any = connection.connection.driver_connection
            try:
                yield []
                while True:
                    heard = [each.payload.split() for each in driver.notifies(timeout=0.5, stop_after=1)]
                    yield [(table_id, int(number)) for table_id, number in heard]
            except psycopg.Error as error:
                raise DBAPIError(None, None, error) from None
            finally:
                connection.invalidate()  # It is broken or still listens, so the pool must not lend it again.
