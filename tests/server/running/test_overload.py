"""More calls than the server can answer at once."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import grpc
import pytest

import cardhall
from cardhall.serialization.codec import to_message
from cardhall.v1 import service_pb2 as pb
from tests.server.server import Server

STATE = cardhall.start("rummy", players=6, seed="1")
MOVE = pb.ApplyMovesRequest(state=to_message(STATE), moves=[{"seat": 0, "move": "draw"}])


@pytest.mark.nightly
def test_a_burst_is_answered_or_refused_as_busy():
    """gRPC's own queue would cancel some of the calls past its first thousand."""
    with Server("--max-calls", 20, "--metrics", ":0") as server:
        calls = [server.stub.ApplyMoves.future(MOVE, timeout=120) for _ in range(5000)]
        codes = Counter(call.code() for call in calls)
        assert set(codes) == {grpc.StatusCode.OK, grpc.StatusCode.RESOURCE_EXHAUSTED}
        for code, count in codes.items():
            assert server.metric("cardhall_rpc_requests_total", method="ApplyMoves", code=code.name) == count
        assert server.stub.ApplyMoves(MOVE).position


def test_a_call_that_has_ended_leaves_its_place():
    with Server("--max-calls", 1) as server:
        assert all(server.stub.ApplyMoves(MOVE).position.acting_seats for _ in range(300))


@pytest.mark.clock
@pytest.mark.parametrize("call", [pytest.param("ApplyMoves", marks=pytest.mark.nightly), "BatchApplyMoves"])
def test_the_latency_metric_has_the_wait_in_the_queue(call):
    request, count = (
        (MOVE, 1500) if call == "ApplyMoves" else (pb.BatchApplyMovesRequest(requests=[MOVE] * 10), 200)
    )
    with Server("--metrics", ":0") as server, ThreadPoolExecutor(50) as clients:

        def wait_for_one(_):
            began = perf_counter()
            getattr(server.stub, call)(request)
            return perf_counter() - began

        waited = sum(clients.map(wait_for_one, range(count)))
        counted = server.metric("cardhall_rpc_duration_seconds_sum", method=call)
        assert 0.5 * waited < counted < waited
