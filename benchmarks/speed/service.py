"""The service: a stateless step against OpenSpiel's, and calls against grpcio servers that do no work."""

import asyncio
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from random import Random
from statistics import quantiles
from typing import Any

import grpc
import pyspiel

import cardhall
from benchmarks.speed.measure import HEADER, compare, rate
from cardhall.serialization.codec import to_bytes, to_message
from cardhall.serialization.states import read_state
from cardhall.server.calls import SERVICE
from cardhall.server.client import open_channel
from cardhall.v1.service_pb2 import (
    ApplyMovesRequest,
    ArrangeHandRequest,
    BatchApplyMovesRequest,
    PlayOutRequest,
)
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from cardhall.v1.state_pb2 import GameState
from tests.server.server import Server

SPAWN = multiprocessing.get_context("spawn")  # Not fork, which gRPC's threads do not survive.
BATCH = 256
CALLS = 16 * BATCH  # More than the server's memos hold, so that a repeat finds nothing ready.
PEER_STEPS = 150
# The slowest to arrange that we know.
HARD_HAND = "AC AS 2C 2C 2D 2H 2S 2S 3D 3H 3S 4C 4C 4D 4H 4S 5C 5C 5H 6D 6H 7S 8S 9D 9H 9S XX XX XX XX"
rng = Random(0)


def gin_moves() -> Iterator[ApplyMovesRequest]:
    """Random games of Gin Rummy. A knock is taken when it comes, so that states carry scored rounds."""
    while True:
        state = cardhall.start("gin-rummy", options={"max_rounds": 4}, seed=f"{rng.getrandbits(128):032x}")
        while state.acting_seats:
            seat = state.acting_seats[0]
            legal = cardhall.legal(state, seat)
            move = legal[-1] if legal[-1].startswith("knock") else rng.choice(legal)
            yield ApplyMovesRequest(state=to_message(state), moves=[{"seat": seat, "move": move}])
            state = cardhall.apply(state, seat, move)


def our_steps(steps: list[tuple[bytes, int, str]]) -> int:
    for stored, seat, move in steps:
        to_bytes(cardhall.apply(read_state(GameState.FromString(stored)), seat, move))
    return len(steps)


def open_spiel_steps(game: Any, steps: list[tuple[str, int]]) -> int:
    for stored, action in steps:
        state = game.deserialize_state(stored)
        state.apply_action(action)
        state.serialize()
    return len(steps)


def compare_steps(requests: list[ApplyMovesRequest]) -> None:
    ours = [(each.state.SerializeToString(), each.moves[0].seat, each.moves[0].move) for each in requests]
    game, theirs = pyspiel.load_game("gin_rummy"), []
    state = game.new_initial_state()
    while len(theirs) < PEER_STEPS:
        action = rng.choice(state.legal_actions())
        if not state.is_chance_node():
            theirs.append((state.serialize(), action))
        state.apply_action(action)
        if state.is_terminal():
            state = game.new_initial_state()
    compare(
        "Steps in process",
        "OpenSpiel",
        partial(rate, partial(our_steps, ours)),
        partial(rate, partial(open_spiel_steps, game, theirs)),
        repeats=11,
    )


def serve_echo(replies: dict[bytes, bytes], line: Connection) -> None:
    """Answers each request with the bytes that Cardhall gave for it, and parses nothing."""
    handler = grpc.unary_unary_rpc_method_handler(lambda request, _: replies[request])
    server = grpc.server(ThreadPoolExecutor())
    server.add_registered_method_handlers(SERVICE.full_name, {"ApplyMoves": handler})
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    line.send(f"127.0.0.1:{port}")
    line.poll(None)


def serve_aio_echo(replies: dict[bytes, bytes], line: Connection) -> None:
    """The same on an event loop, as Cardhall is."""

    async def answer(request: bytes, _: object) -> bytes:
        return replies[request]

    async def serve() -> None:
        server, handlers = grpc.aio.server(), {"ApplyMoves": grpc.unary_unary_rpc_method_handler(answer)}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)])
        line.send(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
        await server.start()
        await asyncio.to_thread(line.poll, None)
        await server.stop(None)

    asyncio.run(serve())


@contextmanager
def echoing(serve: Callable[..., None], replies: dict[bytes, bytes]) -> Iterator[Callable[[Any], object]]:
    line, theirs = SPAWN.Pipe()
    SPAWN.Process(target=serve, args=(replies, theirs), daemon=True).start()
    with line, open_channel(line.recv()) as channel:
        yield EngineServiceStub(channel).ApplyMoves


def call_rate(call: Callable[[Any], object], requests: list[Any], moves_each: int = 1) -> float:
    return moves_each * rate(lambda: sum(call(request) is not None for request in requests))


def compare_calls(requests: list[ApplyMovesRequest], ours: EngineServiceStub) -> None:
    replies = {each.SerializeToString(): ours.ApplyMoves(each).SerializeToString() for each in requests}
    bare = [ApplyMovesRequest(state=each.state, moves=each.moves, state_only=True) for each in requests]
    batches = [BatchApplyMovesRequest(requests=bare[at : at + BATCH]) for at in range(0, len(bare), BATCH)]
    assert all(result.HasField("position") for result in ours.BatchApplyMoves(batches[0]).results)
    with echoing(serve_echo, replies) as threaded, echoing(serve_aio_echo, replies) as aio:
        echo = partial(call_rate, threaded, requests)
        echo()
        for work, measure in {
            "`ApplyMoves` calls": partial(call_rate, ours.ApplyMoves, requests),
            "Calls to a `grpc.aio` echo": partial(call_rate, aio, requests),
            f"Moves in batches of {BATCH}": partial(call_rate, ours.BatchApplyMoves, batches, BATCH),
        }.items():
            compare(work, "The echo", measure, echo, repeats=7)


def slow_ms(stub: EngineServiceStub, requests: list[ApplyMovesRequest]) -> float:
    """The 99th percentile."""
    times = [1000 / call_rate(stub.ApplyMoves, [request]) for request in requests]
    return quantiles(times, n=100)[98]


def beside(long_call: Callable[[], object], measure: Callable[[], float]) -> float:
    """Measures while the long call is made again and again."""
    with ThreadPoolExecutor(1) as thread:
        measuring = thread.submit(measure)
        while not measuring.done():
            long_call()
        return measuring.result()


def compare_beside_long_calls(requests: list[ApplyMovesRequest], ours: EngineServiceStub) -> None:
    play_out = PlayOutRequest(states=[each.state for each in requests[::100]])
    arrange = ArrangeHandRequest(game="rummy-500", cards=HARD_HAND.split(), options={"packs": 2, "jokers": 4})
    usual = partial(slow_ms, ours, requests[: CALLS // 2])
    for name, request in ("PlayOut", play_out), ("ArrangeHand", arrange):
        crowded = partial(beside, partial(getattr(ours, name), request), usual)
        compare(f"`ApplyMoves` beside `{name}`, p99", "Alone", crowded, usual, is_time=True)


def main() -> None:
    requests = list(islice(gin_moves(), CALLS))
    compare_steps(requests)
    with Server() as server:
        compare_calls(requests, server.stub)
        compare_beside_long_calls(requests, server.stub)


if __name__ == "__main__":
    print(HEADER)
    main()
