"""The calls by which an app learns of its tables and their results."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import get_args

from cardhall.serialization.times import rfc_3339
from cardhall.serialization.wire import InvalidRequest
from cardhall.tables.callers import Caller
from cardhall.tables.errors import NeedsToken
from cardhall.tables.running.hall import Hall
from cardhall.tables.state.names import checked_player
from cardhall.tables.state.snapshot import Status
from cardhall.tables.storage import lists
from cardhall.tables.storage.statements import seats_in
from cardhall.v1 import tables_pb2 as pb

PAGE_SIZE, MAX_PAGE_SIZE = 50, 200
MAX_WAIT_SECONDS = 50  # Proxies commonly give up after a minute.
MAX_RESULTS = 100
_MAX_RESULTS_BYTES = 2 << 20  # A client of gRPC takes 4 MiB by default.


class Listing:
    def __init__(self, hall: Hall) -> None:
        self._hall, self._sql = hall, hall.store.sql

    async def ListTables(self, request: pb.ListTablesRequest, caller: Caller) -> pb.ListTablesResponse:
        _check_token(caller)
        if request.status not in ("", *get_args(Status)):
            raise InvalidRequest(f"status is one of {', '.join(get_args(Status))}, or empty for all")
        if request.page_size < 0:
            raise InvalidRequest("page_size cannot be negative")
        size, player = min(request.page_size or PAGE_SIZE, MAX_PAGE_SIZE), checked_player(request.player)
        before = _place(request.page_token) if request.page_token else None
        rows = await self._sql.read(
            partial(lists.newest_tables, player=player, status=request.status, before=before, count=size + 1)
        )
        page = rows[:size]
        connected = await self._sql.read(partial(lists.connected_seats, table_ids=[row.id for row in page]))
        response = pb.ListTablesResponse()
        for row in page:
            listed = response.tables.add(table=row.id, status=row.status, created_at=rfc_3339(row.created_at))
            listed.MergeFromString(row.listed or b"")
            if row.acting is not None:
                listed.acting_seats[:] = seats_in(row.acting)
            for number, seat in enumerate(listed.seats):
                seat.connected |= (row.id, number) in connected
        if len(rows) > size:
            response.next_page_token = f"{page[-1].created_at:.4f}-{page[-1].id}"
        return response

    async def ListResults(self, request: pb.ListResultsRequest, caller: Caller) -> pb.ListResultsResponse:
        _check_token(caller)
        if not re.fullmatch("[0-9]{0,18}", request.after):
            raise InvalidRequest("after is the cursor of an earlier answer, or empty for the first result")
        if request.wait_seconds < 0:
            raise InvalidRequest("wait_seconds cannot be negative")
        after, loop = int(request.after or 0), asyncio.get_running_loop()
        deadline = loop.time() + min(request.wait_seconds, MAX_WAIT_SECONDS)
        while True:
            new_result = self._hall.new_result  # Before the query, so that none slips between the two.
            rows = await self._sql.read(partial(lists.results_after, number=after, count=MAX_RESULTS))
            if rows or loop.time() >= deadline or self._hall.is_stopping:
                break
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await new_result.wait()
        fitting = sum(size <= _MAX_RESULTS_BYTES for size in accumulate(len(row.result) for row in rows))
        rows = rows[: max(fitting, 1)]
        results = [pb.TableResult.FromString(row.result) for row in rows]
        return pb.ListResultsResponse(results=results, cursor=str(rows[-1].number if rows else after))


def _check_token(caller: Caller) -> None:
    if not caller.has_token:
        raise NeedsToken("listing needs the token; it is missing or wrong, or the server has none")


def _place(page_token: str) -> lists.Place:
    parts = re.fullmatch(r"([0-9]{1,11}\.[0-9]{4})-([0-9a-f]{16})", page_token)
    if not parts:
        raise InvalidRequest("page_token is the next_page_token of an earlier answer")
    return lists.Place(float(parts[1]), parts[2])
