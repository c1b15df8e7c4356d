"""Running SQL, and hearing the news. It waits in threads, never on the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Event, Thread
from typing import Any, TypeVar

import structlog
from sqlalchemy import Connection, Executable, Row
from sqlalchemy.exc import DBAPIError, IntegrityError

from cardhall.tables.errors import StoreUnavailable
from cardhall.tables.storage.databases import News, database_at

T = TypeVar("T")

_TIMEOUT_SECONDS = 10
_RECONNECT_SECONDS = 0.5

log = structlog.get_logger()


class Connections:
    """Each use raises StoreUnavailable if the database fails. A write may then have been made or not."""

    def __init__(self, location: str) -> None:
        self._database = database_at(location)
        self._threads = ThreadPoolExecutor(self._database.threads)
        self._closed = Event()
        self._listener: Thread | None = None

    async def rows(self, query: Executable) -> Sequence[Row[Any]]:
        return await self.read(lambda connection: connection.execute(query).all())

    async def execute(self, statement: Executable) -> None:
        await self.write_one(lambda connection: connection.execute(statement))

    async def write_one(self, work: Callable[[Connection], T]) -> T:
        """For a single statement, which needs no transaction around it."""
        return await self._run(work, writes=True)

    async def read(self, work: Callable[[Connection], T]) -> T:
        return await self._run(work, writes=False)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """In one transaction. After an error, the pool rolls it back."""

        def transaction(connection: Connection) -> T:
            connection.exec_driver_sql(self._database.begin)
            done = work(connection)
            connection.exec_driver_sql("COMMIT")
            return done

        return await self._run(transaction, writes=True)

    async def _run(self, work: Callable[[Connection], T], writes: bool) -> T:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                return await asyncio.get_running_loop().run_in_executor(
                    self._threads, self._work, work, writes
                )
        except IntegrityError:
            raise
        except (DBAPIError, OSError) as error:
            # Its message may quote a row.
            log.warning("the tables' store failed", error=type(getattr(error, "orig", error)).__name__)
            raise StoreUnavailable from None

    def _work(self, work: Callable[[Connection], T], writes: bool, again: bool = True) -> T:
        turn = self._database.writing() if writes else nullcontext()
        try:
            with turn, self._database.engine.connect() as connection:
                return work(connection)
        except DBAPIError as error:
            # A connection from before the database restarted. All our work is safe to repeat.
            if again and error.connection_invalidated:
                return self._work(work, writes, again=False)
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
        if self._listener:
            await asyncio.to_thread(self._listener.join, 1)
        self._database.engine.dispose()
