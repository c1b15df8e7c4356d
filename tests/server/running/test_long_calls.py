"""Long calls are answered in a process of their own."""

import shutil

import grpc
import psutil

import cardhall
from cardhall.engine.cards import PACK
from cardhall.serialization.codec import to_message
from cardhall.v1 import service_pb2 as pb
from tests.server.server import Server, is_gone
from tests.support import wait_for

STATE = to_message(cardhall.start("gin-rummy", options={"upcard_offer": False}, seed="1"))
DRAW = {"seat": 0, "move": "draw"}
PLAY_OUT = pb.PlayOutRequest(states=[STATE], round_only=True)
SMALL = {
    "ListGames": pb.ListGamesRequest(),
    "StartGame": pb.StartGameRequest(game="sipa"),
    "ApplyMoves": pb.ApplyMovesRequest(state=STATE, moves=[DRAW]),
    "CheckMove": pb.CheckMoveRequest(state=STATE, **DRAW),
    "Observe": pb.ObserveRequest(state=STATE),
    "ArrangeHand": pb.ArrangeHandRequest(game="gin-rummy", cards=PACK[:11]),
}
LONG = {
    "PlayOut": PLAY_OUT,
    "StartGame": pb.StartGameRequest(game="sipa", deals=[{}] * 100),
    "BatchApplyMoves": pb.BatchApplyMovesRequest(requests=[SMALL["ApplyMoves"]]),
    "ArrangeHand": pb.ArrangeHandRequest(game="rummy-500", cards=PACK[:30]),
}


def process_of_long_calls(server):
    assert server.stub.PlayOut(PLAY_OUT, timeout=60).results
    [process] = psutil.Process(server.process.pid).children()
    return process


def test_small_calls_are_answered_while_long_ones_wait_and_those_finish_after_a_signal():
    with Server() as server:
        process = process_of_long_calls(server)
        process.suspend()
        try:
            long = [getattr(server.stub, name).future(each, timeout=60) for name, each in LONG.items()]
            for name, request in SMALL.items():
                assert getattr(server.stub, name)(request, timeout=60).ByteSize()
            assert not any(call.done() for call in long)
            process.terminate()
            server.process.terminate()
            wait_for(lambda: server.logged("stopping"))
        finally:
            process.resume()
        assert {call.code() for call in long} == {grpc.StatusCode.OK}
        assert server.process.wait(60) == 0
        assert is_gone(process)


def test_the_process_is_replaced_if_it_dies_and_ends_with_its_worker():
    with Server() as server:
        first = process_of_long_calls(server)
        first.kill()
        second = process_of_long_calls(server)
        assert second != first
        server.process.kill()
        wait_for(lambda: is_gone(second))


def test_the_process_needs_nothing_of_the_current_folder_and_imports_nothing_from_it(tmp_path):
    (folder := tmp_path / "bot").mkdir()
    (folder / "signal.py").write_text("raise SystemExit")
    with Server(cwd=folder) as server:
        process_of_long_calls(server).kill()
        shutil.rmtree(folder)
        assert server.stub.PlayOut(PLAY_OUT, timeout=60).results
