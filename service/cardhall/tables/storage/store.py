"""All that is read from and written to the tables' database. It waits in threads, never on the event loop."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from threading import Event, Thread
from typing import Any, NamedTuple

import msgspec
import structlog
from sqlalchemy import Executable, Row, bindparam, case, delete, func, insert, select, update
from sqlalchemy.exc import DBAPIError, IntegrityError

from cardhall.tables.errors import StoreUnavailable
from cardhall.tables.storage.databases import News, database_at
from cardhall.tables.storage.schema import changes, creations, tables
from cardhall.tables.table import SAME_MOMENT_SECONDS, Change, Setup, Table

_TIMEOUT_SECONDS = 10
_RECONNECT_SECONDS = 0.5
_EXPIRED_AT_ONCE = 20  # Few, so that moves do not wait long behind them.

_ADD_FIRST_CHANGE = insert(changes).inline()
# The number comes from the row of the change before. Without that row it is NULL, which is refused.
_ADD_CHANGE = _ADD_FIRST_CHANGE.values(
    number=select(changes.c.number + 1)
    .where(
        changes.c.table_id == bindparam("last_table_id"),
        changes.c.number == bindparam("last_number"),
        changes.c.kind == bindparam("last_kind"),
        changes.c.move == bindparam("last_move"),
        func.abs(changes.c.at - bindparam("last_at")) < SAME_MOMENT_SECONDS,
    )
    .scalar_subquery()
)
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

    async def note_creation(self, table_id: str, address: str, at: float) -> None:
        with suppress(IntegrityError):
            await self._run(insert(creations), {"table_id": table_id, "address": address, "at": at})

    async def count_creations(self, address: str, since: float) -> tuple[int, int]:
        """Everybody's, and the address's own."""
        own = func.count(case((creations.c.address == address, 1))).label("own")
        (row,) = await self._run(select(func.count().label("everybodys"), own).where(creations.c.at > since))
        return row.everybodys, row.own

    async def forget_creations(self, before: float) -> None:
        await self._run(delete(creations).where(creations.c.at < before))

    async def setup(self, table_id: str) -> Setup | None:
        rows = await self._run(select(tables.c.setup).where(tables.c.id == table_id))
        return msgspec.json.decode(rows[0].setup, type=Setup) if rows else None

    async def latest(self, table_id: str, number: int) -> Latest | None:
        """The changes from this number on, or None if the table is gone."""
        rows = await self._run(_CHANGES_FROM, {"id": table_id, "number": number})
        return Latest(rows[0].seen_at, [Change._make(row[1:]) for row in rows if row.kind]) if rows else None

    async def add(self, table: Table, change: Change) -> bool:
        """False unless the last change that the store has for this table is the table's own last."""
        row = {"table_id": table.id, **change._asdict()}
        try:
            if last := table.last_change:
                row |= {"last_table_id": table.id, "last_number": table.changes - 1}
                row |= {"last_kind": last.kind, "last_move": last.move, "last_at": last.at}
                await self._run(_ADD_CHANGE, row)
            else:
                await self._run(_ADD_FIRST_CHANGE, row | {"number": 0})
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
        except (DBAPIError, OSError) as error:
            # Its message may quote a row.
            log.warning("the tables' store failed", error=type(getattr(error, "orig", error)).__name__)
            raise StoreUnavailable from None

    def _execute(
        self, statement: Executable, values: dict[str, Any] | None, again: bool = True
    ) -> Sequence[Row[Any]]:
        turn = self._database.writing() if statement.is_dml else nullcontext()
        try:
            with turn, self._database.engine.connect() as connection:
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
