"""TableService in the test's own process, on a store of its own whose clock the test can put forward."""

import asyncio
from contextlib import contextmanager
from threading import Thread

from prometheus_client import CollectorRegistry

from cardhall.engine.errors import GameError
from cardhall.server.answering import Answerer
from cardhall.server.calls import HouseBots
from cardhall.server.errors import describe
from cardhall.tables.callers import Caller
from cardhall.tables.calls import TableCalls
from cardhall.tables.running.hall import Hall
from cardhall.tables.running.house import House
from cardhall.tables.storage.preparing import prepare
from cardhall.tables.storage.store import Store
from cardhall_bots import house, luck
from tests.server.calling import Refused
from tests.support import wait_for
from tests.tables.clients import PATIENCE, TOKEN, Client
from tests.tables.stores import sql


class InProcess(Client):
    """The token's holder."""

    def __init__(self, file, loop):
        super().__init__(None)
        self._file, self._loop = file, loop
        registry = CollectorRegistry()
        bots = House(house.LEVELS, house.choose, registry)
        self.hall = Hall(Store(str(file)), bots, registry, keep_days=30, max_watchers=100)
        self.engine = Answerer(HouseBots(house.LEVELS, house.choose, luck.in_detail))
        self._calls = TableCalls(self.hall, self.engine, TOKEN, 100)

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    def _unary(self, call, request):
        try:
            return self.run(self._calls.named(call)(request, Caller("", has_token=True)))
        except GameError as error:
            raise Refused(describe(error).code, error.reason, str(error), {}) from None

    def pass_time(self, seconds):
        """It is the opposite of an outage."""
        sql(self._file, "UPDATE cardhall_uptime SET downtime = downtime - ?", seconds)
        for _ in range(2):  # The first may be one that was under way.
            self.run(self.hall.uptime.beat())

    def table_when(self, key, condition):
        return wait_for(lambda: condition(table := self("GetTable", key=key)) and table)


@contextmanager
def in_process(file):
    prepare(str(file))
    loop = asyncio.new_event_loop()
    (thread := Thread(target=loop.run_forever)).start()
    client = InProcess(file, loop)
    loop.call_soon_threadsafe(client.hall.start)
    try:
        yield client
    finally:
        client.engine.close()
        client.run(client.hall.stop())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
