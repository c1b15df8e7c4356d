"""TableService on loopback.

Usage: python -m benchmarks.speed.tables [streams] [latency] [failover]. By default it runs all three.
"""

import asyncio
import gc
import json
import os
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, aclosing, contextmanager
from functools import partial
from itertools import count, zip_longest
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import grpc
import psutil

from benchmarks.speed.measure import HEADER, PLAIN_HEADER, compare_pairs, row
from cardhall.server.listeners.sockets import allow_many_connections
from cardhall.v1 import service_pb2
from cardhall.v1 import tables_pb2 as pb
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from cardhall.v1.tables_pb2_grpc import TableServiceStub
from tests.server.server import Server
from tests.tables.postgres import Postgres

STREAMS, MOVES_EACH = 2000, 2
TABLES, THINKING_SECONDS = 200, 1
TURNS, TURN_SECONDS = 5, 6
FAILOVER_TABLES, FAILOVER_OPTIONS, KILL_AFTER_MOVES = 30, {"max_rounds": 2}, 1000
rng = Random(0)


def serve(store: str | Path) -> Server:
    limits = "--tables-per-minute", 100_000, "--max-watchers", 4 * STREAMS, "--max-calls", 4000
    return Server("--tables", store, "--http", ":0", *limits)


@contextmanager
def on_sqlite() -> Iterator[Server]:
    with TemporaryDirectory() as folder, serve(Path(folder, "tables.db")) as server:
        yield server


@contextmanager
def on_postgresql() -> Iterator[Server]:
    with Postgres() as postgres, serve(postgres.new_database()) as server:
        yield server


def connect(server: Server) -> grpc.aio.Channel:
    """A connection of its own, as each player's device has."""
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    return grpc.aio.insecure_channel(server.address, options)


async def sit(stub: Any, game: str, seats: int, options: dict[str, int] | None = None) -> list[str]:
    made = await stub.CreateTable(pb.CreateTableRequest(game=game, seats=[{}] * seats, options=options))
    return [(await stub.JoinTable(pb.JoinTableRequest(invitation=each))).key for each in made.invitations]


async def watch_by_grpc(server: Server, key: str) -> AsyncIterator[int]:
    """The step of each message."""
    async with connect(server) as channel:
        async for message in TableServiceStub(channel).Watch(pb.WatchRequest(key=key)):
            yield message.observation.view.step


async def watch_by_connect(server: Server, key: str) -> AsyncIterator[int]:
    reader, writer = await asyncio.open_connection(*server.addresses["http"].split(":"))
    request = json.dumps({"key": key}).encode()
    head = "POST /cardhall.v1.TableService/Watch HTTP/1.1\r\nhost: cardhall\r\n"
    head += "content-type: application/connect+json\r\n"
    writer.write(
        f"{head}content-length: {5 + len(request)}\r\n\r\n".encode() + len(request).to_bytes(5) + request
    )
    try:
        await reader.readuntil(b"\r\n\r\n")
        while size := int(await reader.readline(), 16):  # The server sends each message as one chunk.
            yield json.loads((await reader.readexactly(size + 2))[5:])["observation"]["view"]["step"]
    finally:
        writer.close()


async def new_steps(steps: AsyncGenerator[int]) -> AsyncGenerator[int]:
    """A message that only says who is connected repeats its step."""
    last = None
    async with aclosing(steps):
        async for step in steps:
            if step != last:
                yield (last := step)


async def read_step(watch: Any, step: int) -> Any:
    """The stream must bring this step next, after any messages that only say who is connected."""
    while (seen := (await watch.read()).observation).view.step == step - 1:
        assert not seen.events
    assert seen.view.step == step
    return seen


async def hold_streams(server: Server, name: str, watch: Callable[[Server, str], Any]) -> None:
    """Two streams at each table, and every stream must bring every move."""
    opened = []

    async def fill(stub: Any, tables: int) -> None:
        for _ in range(tables):
            keys = await sit(stub, "gin-rummy", 2, {"upcard_offer": False})
            opened.extend(pair := [new_steps(watch(server, key)) for key in keys])
            assert [await anext(stream) for stream in pair] == [0, 0]
            move = "draw"
            for step in range(MOVES_EACH):
                moved = await stub.Move(pb.MoveRequest(key=keys[step // 2 % 2], step=step, move=move))
                move = next(iter(moved.observation.legal), "draw")
                assert [await anext(stream) for stream in pair] == [step + 1] * 2

    async with connect(server) as channel:
        await asyncio.gather(*(fill(TableServiceStub(channel), STREAMS // 20) for _ in range(10)))
    process = psutil.Process(server.process.pid)
    megabytes = process.memory_info().rss / 1e6
    assert process.num_fds() > len(opened) == STREAMS
    row(f"Memory with {STREAMS:,} streams by {name}", f"{megabytes:.0f} MB")
    for stream in opened:
        await stream.aclose()


def streams() -> None:
    print(PLAIN_HEADER)
    for name, watch in ("gRPC", watch_by_grpc), ("Connect", watch_by_connect):
        with on_sqlite() as server:
            asyncio.run(hold_streams(server, name, watch))


async def table_moves(stubs: list[Any]) -> AsyncIterator[float]:
    """Plays Gin, and gives the time from sending each move until the other seat's stream has it."""
    while True:
        keys = await sit(stubs[0], "gin-rummy", 2)
        watches = [stub.Watch(pb.WatchRequest(key=key)) for stub, key in zip(stubs, keys)]
        seen = [(await watch.read()).observation for watch in watches]
        while acting := seen[0].view.acting_seats:
            seat, other = acting[0], 1 - acting[0]
            move = pb.MoveRequest(
                key=keys[seat], step=seen[seat].view.step, move=rng.choice(seen[seat].legal)
            )
            began = perf_counter()
            answer = stubs[seat].Move(move)
            seen[other] = await read_step(watches[other], move.step + 1)
            took = perf_counter() - began
            await answer
            seen[seat] = await read_step(watches[seat], move.step + 1)
            yield took


async def engine_moves(stub: Any) -> AsyncIterator[float]:
    """Plays Gin, and gives the time of each ApplyMoves."""
    while True:
        position = (await stub.StartGame(service_pb2.StartGameRequest(game="gin-rummy"))).position
        while position.acting_seats:
            seat = position.acting_seats[0]
            move = {"seat": seat, "move": rng.choice(position.observations[seat].legal)}
            request = service_pb2.ApplyMovesRequest(state=position.state, moves=[move])
            began = perf_counter()
            position = (await stub.ApplyMoves(request)).position
            yield perf_counter() - began


async def timed_play(games: list[Any], seconds: float) -> list[float]:
    """Each game makes its moves at random moments, as people do."""
    times, end = [], perf_counter() + seconds

    async def play(game: Any) -> None:
        while perf_counter() + (thinking := rng.expovariate(1 / THINKING_SECONDS)) < end:
            await asyncio.sleep(thinking)
            times.append(await anext(game))

    await asyncio.gather(*map(play, games))
    return times


async def compare_latency(server: Server, store: str) -> None:
    """As many games at the same pace through either service, in turns, so that both meet the same noise."""
    async with AsyncExitStack() as stack:
        channels = [await stack.enter_async_context(connect(server)) for _ in range(2 * TABLES)]
        stubs = list(map(TableServiceStub, channels))
        kinds = (
            [table_moves(stubs[at : at + 2]) for at in range(0, len(stubs), 2)],
            [engine_moves(EngineServiceStub(channel)) for channel in channels[:TABLES]],
        )
        for game in kinds[0] * 3 + kinds[1]:
            await anext(
                game
            )  # Not timed: the deal, and each seat's first move, which also changes the lists.
        gc.freeze()  # A full collection in this client stops it for 30 ms.
        turns = []
        for _ in range(TURNS):
            os.sync()  # A commit may wait 100 ms while the disk takes what other programs wrote earlier.
            turns.append([quantiles(await timed_play(games, TURN_SECONDS), n=100) for games in kinds])
    for name, at in ("median", 49), ("p99", 98):
        pairs = [(1000 * ours[at], 1000 * theirs[at]) for ours, theirs in turns]
        compare_pairs(f"{store}, {name}", "`ApplyMoves`", pairs, is_time=True)


def latency() -> None:
    print(HEADER)
    for store, serving in ("SQLite", on_sqlite), ("PostgreSQL", on_postgresql):
        with serving() as server:
            asyncio.run(compare_latency(server, store))


class Failover:
    """Games of Sync'd whose players move on one server and watch on the other, until one is killed."""

    def __init__(self, stubs: list[Any], kill: Callable[[], None]) -> None:
        self.acknowledged = self.lost = self.wrong_streams = self.retried = 0
        self._stubs, self._kill = stubs, kill

    async def _on_any_server(self, first: int, call: Callable[[Any], Awaitable[Any]]) -> Any:
        for tried in count():
            try:
                return await call(self._stubs[(first + tried) % 2])
            except grpc.aio.AioRpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or tried > 10:
                    raise
                self.retried += 1
        return None

    async def _play_seat(self, key: str, seat: int, moves: list[str], events: list[Any]) -> None:
        step, answered = None, -1

        async def watch(stub: Any) -> None:
            nonlocal step, answered
            async for message in stub.Watch(pb.WatchRequest(key=key, after_step=step)):
                seen = message.observation
                events.extend(seen.events)
                step = seen.view.step
                if seen.legal and (turn := step // 3) > answered:
                    answered, move = turn, pb.MoveRequest(key=key, step=step, move=rng.choice(seen.legal))
                    await self._on_any_server(seat + 1, partial(lambda move, stub: stub.Move(move), move))
                    moves.append(move.move)
                    self.acknowledged += 1
                    if self.acknowledged == KILL_AFTER_MOVES:
                        self._kill()

        await self._on_any_server(seat, watch)

    async def play(self, keys: list[str]) -> None:
        seats: list[tuple[list[str], list[Any]]] = [([], []) for _ in keys]
        await asyncio.gather(*(self._play_seat(key, seat, *seats[seat]) for seat, key in enumerate(keys)))
        survivor = self._stubs[1]
        record = (await survivor.GetRecord(pb.GetRecordRequest(key=keys[0]))).record
        for seat, (moves, events) in enumerate(seats):
            stored = [each.move for each in record.moves if each.seat == seat]
            self.lost += sum(ours != theirs for ours, theirs in zip_longest(moves, stored))
            whole = await survivor.GetTable(pb.GetTableRequest(key=keys[seat]))
            self.wrong_streams += events != list(whole.observation.events)


async def play_through_a_kill(servers: list[Server]) -> None:
    async with connect(servers[0]) as doomed, connect(servers[1]) as survivor:
        stubs = [TableServiceStub(doomed), TableServiceStub(survivor)]
        tables = [await sit(stubs[n % 2], "syncd", 3, FAILOVER_OPTIONS) for n in range(FAILOVER_TABLES)]
        games = Failover(stubs, servers[0].process.kill)
        async with asyncio.timeout(300):  # A lost move might leave its game waiting for ever.
            await asyncio.gather(*map(games.play, tables))
    assert servers[0].process.poll() and games.retried
    row(f"Moves lost or doubled, of {games.acknowledged:,} acknowledged", games.lost)
    row("Streams that missed or repeated an event", games.wrong_streams)
    if games.lost or games.wrong_streams:
        sys.exit("the tables did not survive the kill")


def failover() -> None:
    print(PLAIN_HEADER)
    with Postgres() as postgres, ExitStack() as stack:
        url = postgres.new_database()
        asyncio.run(play_through_a_kill([stack.enter_context(serve(url)) for _ in range(2)]))


PARTS = {part.__name__: part for part in (streams, latency, failover)}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    allow_many_connections()
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
