"""Clients play whole games on loopback while a worker is killed.

Usage: python -m benchmarks.speed.load [SECONDS]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from random import Random
from statistics import quantiles
from typing import Any

import grpc
import psutil

import cardhall
from benchmarks.speed.measure import PLAIN_HEADER, row
from cardhall.serialization.codec import to_bytes
from cardhall.server.client import open_channel
from cardhall.v1.service_pb2 import ApplyMovesRequest, StartGameRequest
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from tests.server.games import TABLES
from tests.server.server import Server

CLIENTS = 64
WORKERS = 2
TRIES = 20
OPTIONS = {"max_rounds": 2}
FLAT = 1.1  # What the surviving worker's memory may grow by, after half time.


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)
    games: list[tuple[StartGameRequest, list[tuple[int, str]], bytes]] = field(default_factory=list)

    def call(self, method: Any, request: Any) -> Any:
        """With ordinary retries. A call's latency includes them."""
        began = time.perf_counter()
        for tried in range(TRIES):
            try:
                position = method(request, timeout=30).position
                break
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or tried == TRIES - 1:
                    raise
                time.sleep(0.05 * (tried + 1))
        self.latencies.append(time.perf_counter() - began)
        return position


def play(address: str, rng: Random, until: float, tally: Tally) -> None:
    with open_channel(address) as channel:
        stub = EngineServiceStub(channel)
        while time.monotonic() < until:
            game, players = rng.choice(TABLES)
            start = StartGameRequest(game=game, players=players, options=OPTIONS, seed=str(rng.random()))
            position, moves = tally.call(stub.StartGame, start), []
            while position.acting_seats:
                seat = rng.choice(position.acting_seats)
                move = rng.choice(position.observations[seat].legal)
                moves.append((seat, move))
                request = ApplyMovesRequest(state=position.state, moves=[{"seat": seat, "move": move}])
                position = tally.call(stub.ApplyMoves, request)
            tally.games.append((start, moves, position.state.SerializeToString()))


def is_right(start: StartGameRequest, moves: list[tuple[int, str]], end: bytes) -> bool:
    state = cardhall.start(start.game, players=start.players, options=OPTIONS, seed=start.seed)
    for seat, move in moves:
        state = cardhall.apply(state, seat, move)
    return to_bytes(state) == end


def main(seconds: float = 60) -> None:
    tally = Tally()
    with Server("--workers", WORKERS) as server, ThreadPoolExecutor(CLIENTS) as pool:
        victim, survivor = map(psutil.Process, server.workers())
        began = time.monotonic()
        clients = [
            pool.submit(play, server.address, Random(n), began + seconds, tally) for n in range(CLIENTS)
        ]
        time.sleep(seconds / 3)
        victim.kill()
        time.sleep(seconds / 6)
        half = survivor.memory_info().rss
        lost = sum(client.exception() is not None for client in clients)
        took, end = time.monotonic() - began, survivor.memory_info().rss
        replaced = len(server.workers()) - WORKERS
    wrong = sum(not is_right(*game) for game in tally.games)
    percentiles = quantiles(tally.latencies, n=100)
    print(PLAIN_HEADER)
    row("Games played, lost, wrong", f"{len(tally.games):,}, {lost}, {wrong}")
    row("Calls a second", f"{len(tally.latencies) / took:,.0f}")
    row("Latency: median, p99", f"{percentiles[49] * 1000:.0f} ms, {percentiles[98] * 1000:.0f} ms")
    row("The other worker's memory: halfway, finally", f"{half / 1e6:.0f} MB, {end / 1e6:.0f} MB")
    if lost or wrong or replaced != 1 or end > FLAT * half:
        sys.exit("the service did not bear the load")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:2]))
