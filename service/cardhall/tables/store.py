"""All that is read from and written to the tables' database. It waits in threads, never on the event loop."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Thread
from typing import Any, NamedTuple

import msgspec
import structlog
from sqlalchemy import Executable, Row, bindparam, delete, func, insert, inspect, select, update
from sqlalchemy.exc import DBAPIError, IntegrityError

from cardhall.tables.databases import News, database_at
from cardhall.tables.errors import BadStore, StoreUnavailable
from cardhall.tables.schema import FORMAT_VERSION, changes, formats, metadata, tables
from cardhall.tables.table import Change, Setup

_TIMEOUT_SECONDS = 10
_RECONNECT_SECONDS = 0.5
_EXPIRED_AT_ONCE = 20  # Few, so that moves do not wait long behind them.

_ADD_CHANGE = insert(changes).inline()
_CHANGES_FROM = (
    select(tables.c.seen_at, *(changes.c[name] for name in Change._fields))
    .outerjoin_from(
        tables, changes, (changes.c.table_id == tables.c.id) & (changes.c.number >= bindparam("number"))
    )
    .where(tables.c.id == bindparam("id"))
    .order_by(changes.c.number)
)

log = structlog.get_logger()


class Latest(NamedTuple):
    seen_at: float
    changes: list[Change]


def prepare(location: str) -> None:
    """Makes the store if it is new, and raises BadStore unless this release can use it."""
    database = database_at(location)
    try:
        with database.engine.connect() as connection:
            database.begin_preparing(connection)
            if not inspect(connection).has_table(formats.name):
                metadata.create_all(connection)
                database.finish_new(connection)
                connection.execute(insert(formats).values(version=FORMAT_VERSION))
            version = connection.scalar(select(formats.c.version))
            if version != FORMAT_VERSION:
                raise BadStore(f"it has format {version}, and this Cardhall reads {FORMAT_VERSION}; upgrade")
            connection.execute(update(formats).values(version=version))  # To find out now if it is read-only.
            connection.exec_driver_sql("COMMIT")
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise BadStore(f"{database.name}: {cause}") from None
    except (BadStore, OSError) as error:
        raise BadStore(f"{database.name}: {getattr(error, 'strerror', error)}") from None
    finally:
        database.engine.dispose()


class Store:
    """Each use raises StoreUnavailable if the database fails. A write may then have been made or not."""

    def __init__(self, location: str) -> None:
        self._database = database_at(location)
        self._threads = ThreadPoolExecutor(self._database.threads)
        self._closed = Event()

    async def create(self, table_id: str, setup: Setup, at: float) -> None:
        row = {"id": table_id, "setup": msgspec.json.encode(setup).decode(), "created_at": at, "seen_at": at}
        with suppress(IntegrityError):  # The id is random, so a first try made the row and lost its answer.
            await self._run(insert(tables), row)

    async def count_created(self, since: float) -> int:
        return int((await self._run(select(func.count()).where(tables.c.created_at > since)))[0][0])

    async def setup(self, table_id: str) -> Setup | None:
        rows = await self._run(select(tables.c.setup).where(tables.c.id == table_id))
        return msgspec.json.decode(rows[0].setup, type=Setup) if rows else None

    async def latest(self, table_id: str, number: int) -> Latest | None:
        """The changes from this number on, or None if the table is gone."""
        rows = await self._run(_CHANGES_FROM, {"id": table_id, "number": number})
        return Latest(rows[0].seen_at, [Change._make(row[1:]) for row in rows if row.kind]) if rows else None

    async def add(self, table_id: str, number: int, change: Change) -> bool:
        """False if another change has this number, or the table is gone."""
        try:
            await self._run(_ADD_CHANGE, {"table_id": table_id, "number": number, **change._asdict()})
        except IntegrityError:
            return False
        return True

    async def mark_seen(self, table_ids: Collection[str], at: float) -> None:
        # Rows that another server is marking are passed over, so that the two cannot deadlock.
        free = select(tables.c.id).where(tables.c.id.in_(table_ids))
        free = free.with_for_update(key_share=True, skip_locked=True)
        await self._run(update(tables).where(tables.c.id.in_(free)).values(seen_at=at))

    async def expire(self, seen_before: float) -> None:
        old = select(tables.c.id).where(tables.c.seen_at < seen_before).limit(_EXPIRED_AT_ONCE)
        while await self._run(old):
            await self._run(delete(tables).where(tables.c.id.in_(old)))

    async def _run(self, statement: Executable, values: dict[str, Any] | None = None) -> Sequence[Row[Any]]:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._threads, self._execute, statement, values)
        except IntegrityError:
            raise
        except (DBAPIError, TimeoutError) as error:
            # Its message may quote a row.
            log.warning("the tables' store failed", error=type(getattr(error, "orig", error)).__name__)
            raise StoreUnavailable from None

    def _execute(
        self, statement: Executable, values: dict[str, Any] | None, again: bool = True
    ) -> Sequence[Row[Any]]:
        try:
            with self._database.engine.connect() as connection:
                result = connection.execute(statement, values)
                return result.all() if result.returns_rows else ()
        except DBAPIError as error:
            # A connection from before the database restarted. Every statement here is safe to repeat.
            if again and error.connection_invalidated:
                return self._execute(statement, values, again=False)
            raise

    def follow(self, on_news: Callable[[News], None], on_connection: Callable[[bool], None]) -> None:
        """Tells the event loop of every process's changes. None is told of while the connection is lost."""
        tell = asyncio.get_running_loop().call_soon_threadsafe

        def listen() -> None:
            for count, news in enumerate(self._database.news()):
                if self._closed.is_set():
                    return
                if count == 0:
                    tell(on_connection, True)
                if news:
                    tell(on_news, news)

        def keep_listening() -> None:
            while not self._closed.is_set():
                try:
                    listen()
                except DBAPIError:
                    if not self._closed.wait(_RECONNECT_SECONDS):
                        tell(on_connection, False)

        self._listener = Thread(target=keep_listening, daemon=True)
        self._listener.start()

    async def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._listener.join, 1)
        self._database.engine.dispose()
