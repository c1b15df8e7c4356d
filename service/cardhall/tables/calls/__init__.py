"""TableService's calls, from a request message to its response. They know nothing of gRPC or HTTP.

Each has the name of its RPC, takes the request and its caller, and raises a GameError to refuse.
"""

from typing import Any

from cardhall.tables.calls.finding import Finding
from cardhall.tables.calls.hosting import Hosting
from cardhall.tables.calls.listing import Listing
from cardhall.tables.calls.making import TableMaker
from cardhall.tables.calls.seats import Engine, Seats
from cardhall.tables.running.hall import Hall


class TableCalls:
    def __init__(self, hall: Hall, engine: Engine, token: str | None, tables_per_minute: int) -> None:
        self.hall, self.engine = hall, engine
        maker, seats = TableMaker(hall, tables_per_minute), Seats(hall, engine)
        self._groups = Hosting(hall, maker), Finding(hall, maker, token), seats, Listing(hall)
        self.threads = *engine.threads, hall.house.thread

    def named(self, rpc: str) -> Any:
        [call] = [getattr(group, rpc) for group in self._groups if hasattr(group, rpc)]
        return call
