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
import psutil

from benchmarks.speed.tables import connect, row
from cardhall.v1 import tables_pb2 as pb
from cardhall.v1.tables_pb2_grpc import TableServiceStub
from tests.server.server import Server
from tests.tables.clients import TOKEN, Grpc
from tests.tables.postgres import Postgres, execute

PLAYERS, KILL_AFTER = 1000, 400
FEW, MANY, PAGES = 1000, 100_000, 200
IDLE_SECONDS = 30
STATS_SECONDS = 11  # PostgreSQL reports what an idle connection has done within ten seconds.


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
        people, began = Crowd([TableServiceStub(doomed), TableServiceStub(survivor)], servers[0]), time.time()
        players = asyncio.gather(*map(people.play, range(PLAYERS)))
        following = asyncio.create_task(people.follow_results(players))
        await players
        seconds = time.time() - began
        await following
        stored = await people.stored_seats()
    assert servers[0].process.poll() and people.retried
    times_seated = Counter(player for player, _ in stored)
    once = sum(times_seated[player] == 1 and people.seats[player] == seat for player, seat in stored)
    tables = {table for table, _ in people.seats.values()}
    missed, doubled = len(tables - {*people.results}), len(people.results) - len({*people.results})
    row(f"of {PLAYERS:,} who call `FindTable` at once, seated exactly once", f"{once:,}, in {seconds:.0f} s")
    row("calls sent again because a server was killed", f"{people.retried:,}")
    row(f"of their {len(tables)} results, missed and doubled", f"{missed} and {doubled}")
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


def work_so_far(server: Server, url: str) -> tuple[float, ...]:
    """The database's transactions and blocks, and the server's milliseconds of processor."""
    query = "SELECT xact_commit, blks_hit + blks_read FROM pg_stat_database WHERE datname = %s"
    base, _, name = url.rpartition("/")
    return *execute(f"{base}/postgres", query, name)[0], 1000 * sum(
        psutil.Process(server.process.pid).cpu_times()[:2]
    )


def archive() -> None:
    with Postgres() as postgres, ExitStack() as stack:
        urls = [postgres.new_database() for _ in range(2)]
        servers = [stack.enter_context(serve(url)) for url in urls]
        apps, sizes = [Grpc(server, TOKEN) for server in servers], (FEW, MANY)
        for app, url, tables in zip(apps, urls, sizes):
            fill(app, url, tables)
        kinds = {
            "the first": [{}] * 2,
            "one in the middle": [{"page_token": middle_token(*each)} for each in zip(apps, sizes)],
            "by status": [{"status": "playing"}] * 2,
            "by player": [{"player": "3"}] * 2,
            "by both": [{"player": "3", "status": "playing"}] * 2,
        }
        against = f"with {MANY:,} tables against {FEW:,}"
        for name, requests in kinds.items():
            turns = [[*map(seconds_for_page, apps, requests)] for _ in range(PAGES)]
            few, many = (1000 * median(side) for side in zip(*turns))
            row(
                f"a page of `ListTables`, {name}, {against}",
                f"{many:.2f} ms against {few:.2f} ms, {many / few:.2f}x",
            )
        time.sleep(STATS_SECONDS)
        before = [*map(work_so_far, servers, urls)]
        time.sleep(IDLE_SECONDS)
        after = [*map(work_so_far, servers, urls)]
        for at, name in enumerate(["transactions", "blocks read", "ms of the server's processor"]):
            few, many = ((end[at] - start[at]) / IDLE_SECONDS for start, end in zip(before, after))
            row(f"{name} in an idle second, {against}", f"{many:.1f} against {few:.1f}")


PARTS = {part.__name__: part for part in (crowd, archive)}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    print("| lobby | result |\n|---|--:|")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
