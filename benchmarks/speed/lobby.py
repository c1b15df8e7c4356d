"""TableService's lobby, on PostgreSQL.

Usage: python -m benchmarks.speed.lobby [crowd] [archive]. By default it runs both.
"""

import asyncio
import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from secrets import token_hex
from statistics import median
from typing import Any

import grpc

from benchmarks.speed.manual import Ratio
from benchmarks.speed.measure import PLAIN_HEADER, row
from benchmarks.speed.tables import connect
from cardhall.v1 import tables_pb2 as pb
from cardhall.v1.tables_pb2_grpc import TableServiceStub
from tests.server.server import Server
from tests.tables.clients import TOKEN, Grpc
from tests.tables.postgres import Postgres, execute

PLAYERS, KILL_AFTER = 1000, 400
FEW, MANY, PAGES = 1000, 100_000, 200


def serve(url: str) -> Server:
    return Server("--tables", url, env={"CARDHALL_TOKEN": TOKEN})


class Crowd:
    """Half of the players call each server, and turn to the other if it fails. One at each table resigns."""

    def __init__(self, stubs: list[Any], doomed: Server) -> None:
        self.seats: dict[str, tuple[str, int]] = {}
        self.results: list[str] = []
        self.retried = 0
        self._stubs, self._doomed = stubs, doomed

    async def call(self, first: int, name: str, **fields: Any) -> Any:
        request, token = getattr(pb, f"{name}Request")(**fields), [("authorization", f"Bearer {TOKEN}")]
        for tried in count():
            try:
                return await getattr(self._stubs[(first + tried) % 2], name)(request, metadata=token)
            except grpc.aio.AioRpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or tried > 10:
                    raise
                self.retried += 1
        return None

    async def play(self, number: int) -> None:
        player = str(number)
        found = await self.call(number, "FindTable", game="sipa", player=player, retry_secret=token_hex(16))
        self.seats[player] = found.table, found.seat
        if len(self.seats) == KILL_AFTER:
            self._doomed.process.kill()
        if found.seat == 0:
            while (await self.call(number, "GetTable", key=found.key)).status == "waiting":
                await asyncio.sleep(0.2)
            await self.call(number, "Resign", key=found.key)

    async def follow_results(self, players: asyncio.Future[Any]) -> None:
        cursor = ""
        while True:
            is_last = players.done()
            page = await self.call(0, "ListResults", after=cursor, wait_seconds=1)
            self.results += [each.table for each in page.results]
            cursor = page.cursor
            if is_last and not page.results:
                return

    async def stored_seats(self) -> list[tuple[str, tuple[str, int]]]:
        seats, token = [], ""
        while True:
            page = await self.call(1, "ListTables", page_token=token)
            for table in page.tables:
                seats += [
                    (seat.player, (table.table, n)) for n, seat in enumerate(table.seats) if seat.joined
                ]
            if not (token := page.next_page_token):
                return seats


async def seat_the_crowd(servers: list[Server]) -> None:
    async with connect(servers[0]) as doomed, connect(servers[1]) as survivor, asyncio.timeout(170):
        people = Crowd([TableServiceStub(doomed), TableServiceStub(survivor)], servers[0])
        players = asyncio.gather(*map(people.play, range(PLAYERS)))
        following = asyncio.create_task(people.follow_results(players))
        await players
        await following
        stored = await people.stored_seats()
    assert servers[0].process.poll() and people.retried
    times_seated = Counter(player for player, _ in stored)
    once = sum(times_seated[player] == 1 and people.seats[player] == seat for player, seat in stored)
    tables = {table for table, _ in people.seats.values()}
    missed, doubled = len(tables - {*people.results}), len(people.results) - len({*people.results})
    row(f"Players seated exactly once, of {PLAYERS:,}", f"{once:,}")
    row(f"Results missed or doubled, of {len(tables)}", missed + doubled)
    if once != PLAYERS or missed or doubled:
        sys.exit("the lobby did not survive the kill")


def crowd() -> None:
    with Postgres() as postgres, ExitStack() as stack:
        url = postgres.new_database()
        asyncio.run(seat_the_crowd([stack.enter_context(serve(url)) for _ in range(2)]))


def fill(app: Grpc, url: str, tables: int) -> None:
    """With copies of a waiting table, a finished one, and one whose clock has three days to run.

    Each player has a hundred tables.
    """
    app("CreateTable", game="sipa", seats=[{}, {}])
    app("Resign", key=app.sit("sipa", "", "")[1][0])
    app.sit("sipa", "", "", move_seconds=3 * 86400)
    execute(url, "ALTER TABLE cardhall_changes DISABLE TRIGGER cardhall_announce")  # The copies are no news.
    execute(
        url,
        "INSERT INTO cardhall_tables (id, setup, created_at, seen_at, status, due_at, listed)"
        " SELECT left(md5(id || n), 16), setup, round(created_at::numeric - n, 4), seen_at, status,"
        " due_at, listed FROM cardhall_tables, generate_series(1, %s) n",
        tables // 3,
    )
    execute(
        url,
        "INSERT INTO cardhall_players SELECT id, mod(row_number() OVER (ORDER BY id), %s), status, created_at"
        " FROM cardhall_tables",
        tables // 100,
    )
    execute(
        url,
        "INSERT INTO cardhall_changes (table_id, number, kind, at, seat, move, name, key_hash, acting)"
        " SELECT left(md5(table_id || n), 16), number, kind, at, seat, move, name, key_hash, acting"
        " FROM cardhall_changes, generate_series(1, %s) n",
        tables // 3,
    )
    execute(url, "VACUUM ANALYZE")


def seconds_for_page(app: Grpc, request: dict[str, Any]) -> float:
    began = time.perf_counter()
    assert len(app("ListTables", page_size=20, **request).tables) == 20
    return time.perf_counter() - began


def middle_token(app: Grpc, tables: int) -> str:
    token = ""
    for _ in range(tables // 2 // 200):
        token = app("ListTables", page_size=200, page_token=token).next_page_token
    return token


def archive() -> None:
    with Postgres() as postgres, ExitStack() as stack:
        urls = [postgres.new_database() for _ in range(2)]
        servers = [stack.enter_context(serve(url)) for url in urls]
        apps, sizes = [Grpc(server, TOKEN) for server in servers], (FEW, MANY)
        for app, url, tables in zip(apps, urls, sizes):
            fill(app, url, tables)
        filters = {}, {"status": "playing"}, {"player": "3"}, {"player": "3", "status": "playing"}
        middle = [{"page_token": middle_token(*each)} for each in zip(apps, sizes)]
        ratios = []
        for requests in middle, *([each] * 2 for each in filters):
            turns = [[*map(seconds_for_page, apps, requests)] for _ in range(PAGES)]
            few, many = map(median, zip(*turns))
            ratios.append(many / few)
    row(f"`ListTables` with {MANY:,} tables against {FEW:,}, at worst", Ratio(max(ratios), is_time=True))


PARTS = {part.__name__: part for part in (crowd, archive)}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    print(PLAIN_HEADER)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
