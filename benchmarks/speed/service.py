"""The service: a stateless step against OpenSpiel's, and calls against a grpcio server that does no work."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from random import Random
from typing import Any

import grpc
import pyspiel

import cardhall
from benchmarks.speed.measure import HEADER, compare, rate
from cardhall.serialization.codec import to_bytes, to_message
from cardhall.serialization.states import read_state
from cardhall.server.client import open_channel
from cardhall.v1.service_pb2 import ApplyMovesRequest, BatchApplyMovesRequest
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from cardhall.v1.state_pb2 import GameState
from tests.server.server import Server

BATCH = 256
CALLS = 16 * BATCH  # More than the server's memos hold, so that a repeat finds nothing ready.
PEER_STEPS = 150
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
        "a stateless Gin step: bytes in, check, move, bytes out, steps a second",
        "OpenSpiel: deserialize, apply, serialize",
        partial(rate, partial(our_steps, ours)),
        partial(rate, partial(open_spiel_steps, game, theirs)),
        repeats=11,
    )


def serve_echo(replies: dict[bytes, bytes], line: Connection) -> None:
    """Answers each request with the bytes that Cardhall gave for it, and parses nothing."""
    handler = grpc.unary_unary_rpc_method_handler(lambda request, _: replies[request])
    server = grpc.server(ThreadPoolExecutor())
    server.add_registered_method_handlers("cardhall.v1.EngineService", {"ApplyMoves": handler})
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    line.send(f"127.0.0.1:{port}")
    line.poll(None)


def call_rate(call: Callable[[Any], object], requests: list[Any], moves_each: int = 1) -> float:
    return moves_each * rate(lambda: sum(call(request) is not None for request in requests))


def compare_calls(requests: list[ApplyMovesRequest], ours: EngineServiceStub) -> None:
    bare = [ApplyMovesRequest(state=each.state, moves=each.moves, state_only=True) for each in requests]
    replies = {
        each.SerializeToString(): ours.ApplyMoves(each).SerializeToString() for each in requests + bare
    }
    batches = [BatchApplyMovesRequest(requests=bare[at : at + BATCH]) for at in range(0, len(bare), BATCH)]
    assert all(result.HasField("position") for result in ours.BatchApplyMoves(batches[0]).results)
    spawn = multiprocessing.get_context("spawn")
    line, theirs = spawn.Pipe()
    spawn.Process(target=serve_echo, args=(replies, theirs), daemon=True).start()
    with line, open_channel(line.recv()) as channel:
        echo_call = EngineServiceStub(channel).ApplyMoves
        echo = partial(call_rate, echo_call, requests)
        echo()
        for kind, sent in ("with observations", requests), ("`state_only`", bare):
            calls = [partial(call_rate, call, sent) for call in (ours.ApplyMoves, echo_call)]
            work = f"`ApplyMoves` calls a second, {kind}"
            compare(work, "a grpcio echo of messages as large", *calls, repeats=7)
        work = f"moves a second in batches of {BATCH}, `state_only`"
        batched = partial(call_rate, ours.BatchApplyMoves, batches, BATCH)
        compare(work, "the first echo's calls", batched, echo, repeats=7)


def main() -> None:
    requests = list(islice(gin_moves(), CALLS))
    compare_steps(requests)
    with Server() as server:
        compare_calls(requests, server.stub)


if __name__ == "__main__":
    print(HEADER)
    main()
