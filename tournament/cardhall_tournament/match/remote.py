"""The engine behind the gRPC service, for --engine."""

import time
from collections.abc import Mapping
from functools import cache
from typing import Any

import grpc
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status
from msgspec.structs import replace

from cardhall import Event, IllegalMove, Observation, Outcome
from cardhall.engine.state import RoundResult, Start
from cardhall.serialization.codec import from_message, options_fields, to_fields
from cardhall.server.client import open_channel
from cardhall.v1 import common_pb2
from cardhall.v1.service_pb2 import ApplyMovesRequest, ListGamesRequest, Position, StartGameRequest
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.jobs import RemoteEngine
from cardhall_tournament.process.processes import HALT, Halted

# The service keeps nothing, so a call is safe to repeat. This long covers a restart.
PATIENCE_SECONDS = 10
# Each try is on a new connection, which may reach the same hung worker: with two workers, half of them do.
_LEAST_TRIES = 16
_PASSING = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)


@cache
def _stub(engine: RemoteEngine) -> EngineServiceStub:
    channel = open_channel(engine.address, ca=engine.ca, tls=engine.tls, token=engine.token, keepalive=True)
    return EngineServiceStub(channel)


def _call(engine: RemoteEngine, method: str, request: Message, patience: float = PATIENCE_SECONDS) -> Any:
    deadline, tries = time.monotonic() + patience, 0
    while True:
        tries += 1
        try:
            return getattr(_stub(engine), method)(request, timeout=patience)
        except grpc.RpcError as error:
            info = _error_info(error)
            if info.reason == IllegalMove.reason:
                raise IllegalMove(error.details() or "", rule=info.metadata["rule"]) from None
            if error.code() not in _PASSING or (tries >= _LEAST_TRIES and time.monotonic() > deadline):
                raise Failure(
                    f"the engine at {engine.address}: {error.code().name}: {error.details()}"
                ) from None
        _stub.cache_clear()
        if HALT.wait(0.1):
            raise Halted


def _error_info(error: Any) -> ErrorInfo:
    info, status = ErrorInfo(), rpc_status.from_call(error)
    for detail in status.details if status else ():
        detail.Unpack(info)
    return info


def check_engine(engine: RemoteEngine, game: str) -> None:
    try:
        games = _call(engine, "ListGames", ListGamesRequest(), patience=3).games
    except Failure as failure:
        raise Refusal(f"--engine: cannot use {failure}") from None
    if game not in [each.id for each in games]:
        raise Refusal(f"--engine: the engine at {engine.address} does not have {game}")


class RemoteGame:
    def __init__(
        self,
        engine: RemoteEngine,
        game: str,
        players: int,
        options: Mapping[str, Any],
        seed: str,
        start: Start | None,
    ) -> None:
        self._engine = engine
        self._untold: list[list[Event]] = [[] for _ in range(players)]
        request = StartGameRequest(
            game=game, players=players, options=options_fields(game, options), seed=seed
        )
        if start:
            request.start.CopyFrom(common_pb2.Start(**to_fields(start)))
        self._arrive(_call(engine, "StartGame", request).position)

    def _arrive(self, position: Position) -> None:
        self._position = position
        self.acting_seats = tuple(position.acting_seats)
        self.outcome = from_message(Outcome, position.outcome) if position.HasField("outcome") else None
        for untold, observation in zip(self._untold, position.observations):
            untold += [from_message(Event, event) for event in observation.events]
            observation.ClearField("events")

    @property
    def last_round(self) -> RoundResult | None:
        view = self._position.observations[0].view
        return from_message(RoundResult, view.last_round) if view.HasField("last_round") else None

    def observe(self, seat: int) -> Observation:
        events, self._untold[seat] = tuple(self._untold[seat]), []
        return replace(from_message(Observation, self._position.observations[seat]), events=events)

    def apply(self, seat: int, move: str) -> None:
        request = ApplyMovesRequest(state=self._position.state)
        request.moves.add(seat=seat, move=move)
        self._arrive(_call(self._engine, "ApplyMoves", request).position)
