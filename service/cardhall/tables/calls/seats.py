"""The calls that a key makes at its table."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any, Protocol

from google.protobuf.message import Message

from cardhall.serialization.wire import InvalidRequest
from cardhall.tables import keys
from cardhall.tables.callers import Caller
from cardhall.tables.errors import BadKey, HintsOff, InvalidStep
from cardhall.tables.running.hall import Hall
from cardhall.tables.running.live import LiveTable
from cardhall.tables.state import messages
from cardhall.tables.state.snapshot import BEFORE_THE_DEAL, Snapshot
from cardhall.tables.timed_thread import TimedThread
from cardhall.v1 import service_pb2
from cardhall.v1 import tables_pb2 as pb


class Engine(Protocol):
    """EngineService, for the calls that a seat's key stands in for."""

    threads: list[TimedThread]

    async def ask(self, method: str, request: Message) -> Any: ...

    def close(self) -> None: ...


class Seats:
    def __init__(self, hall: Hall, engine: Engine) -> None:
        self._hall, self._engine = hall, engine

    async def GetTable(self, request: pb.GetTableRequest, caller: Caller) -> pb.GetTableResponse:
        live, seat = await self._enter(request.key)
        return pb.GetTableResponse(**await _shown(live, live.table.now, seat, _after_step(request, live)))

    async def Watch(self, request: pb.WatchRequest, caller: Caller) -> AsyncGenerator[pb.WatchResponse]:
        if request.heartbeat_seconds < 0:
            raise InvalidRequest("heartbeat_seconds cannot be negative")
        with self._hall.watchers.new(caller.address, request.key) as watcher:
            live, seat = await self._enter(request.key)
            after_step, key_hash = _after_step(request, live), keys.hashed(request.key)
            while True:
                table, snapshot = live.table, live.table.now
                with live.watching(watcher, seat):
                    while not live.is_void:
                        snapshot.seat_of(key_hash)  # The key may have been replaced.
                        snapshot.check_is_on()
                        yield pb.WatchResponse(**await _shown(live, snapshot, seat, after_step))
                        if snapshot.is_over:
                            return
                        after_step = snapshot.step
                        snapshot = await watcher.next(request.heartbeat_seconds or None) or snapshot
                # The stream goes back to what is stored, if the key is still good there.
                live, seat = await self._enter(request.key)
                after_step = min(after_step, table.steps_in_common(live.table))

    async def Move(self, request: pb.MoveRequest, caller: Caller) -> pb.MoveResponse:
        # The store refuses a move that was made on a table out of date, so this need not read it first.
        live, seat = await self._enter_seat(request.key, fresh=False)
        if not request.HasField("step"):
            raise InvalidStep("the move has no step; send that of the view which it answers")
        table, key_hash = live.table, keys.hashed(request.key)
        snapshot = await live.change(lambda: table.move(key_hash, request.step, request.move))
        self._hall.tend(live)
        await asyncio.sleep(0)  # The watchers go first: the mover knows the move.
        return pb.MoveResponse(observation=await messages.observation(table, snapshot, seat, request.step))

    async def Resign(self, request: pb.ResignRequest, caller: Caller) -> pb.ResignResponse:
        live, seat = await self._enter_seat(request.key)
        table = live.table
        snapshot = await live.change(lambda: table.resign(keys.hashed(request.key)))
        self._hall.tend(live)
        return pb.ResignResponse(observation=await messages.observation(table, snapshot, seat, snapshot.step))

    async def GetRecord(self, request: pb.GetRecordRequest, caller: Caller) -> pb.GetRecordResponse:
        table = (await self._enter(request.key))[0].table
        return pb.GetRecordResponse(record=await asyncio.to_thread(messages.record, table.now, table.moves))

    async def GetLuck(self, request: pb.GetLuckRequest, caller: Caller) -> pb.GetLuckResponse:
        given = await self.GetRecord(pb.GetRecordRequest(key=request.key), caller)
        judged = await self._engine.ask("JudgeLuck", service_pb2.JudgeLuckRequest(record=given.record))
        return pb.GetLuckResponse(luck=judged.luck)

    async def GetHint(self, request: pb.GetHintRequest, caller: Caller) -> pb.GetHintResponse:
        live, seat = await self._enter_seat(request.key)
        table, now = live.table, live.table.now
        if not table.setup.hints:
            raise HintsOff("hints are off at this table")
        now.check_is_playing(seat)
        # With the seat's observation and a fixed bot_seed, a hint can tell nothing that the seat cannot see.
        observation = await messages.observation(table, now, seat, now.step)
        asked = service_pb2.SuggestMoveRequest(observation=observation, bot=request.bot)
        hint = await self._engine.ask("SuggestMove", asked)
        await live.change(lambda: table.hint(keys.hashed(request.key)))
        return pb.GetHintResponse(hint=hint, step=now.step)

    async def GetArrangement(
        self, request: pb.GetArrangementRequest, caller: Caller
    ) -> pb.GetArrangementResponse:
        live, seat = await self._enter_seat(request.key)
        now = live.table.now
        now.check_has_begun()
        view = (await messages.observation(live.table, now, seat, now.step)).view
        asked = service_pb2.ArrangeHandRequest(game=view.game, options=view.options, cards=view.hand)
        arrangement = await self._engine.ask("ArrangeHand", asked)
        return pb.GetArrangementResponse(arrangement=arrangement, step=now.step)

    async def GetAttempts(self, request: pb.GetAttemptsRequest, caller: Caller) -> pb.GetAttemptsResponse:
        live, seat = await self._enter_seat(request.key)
        now = live.table.now
        now.check_is_playing(seat)
        observation = await messages.observation(live.table, now, seat, now.step)
        asked = service_pb2.CheckSelectionRequest(observation=observation, cards=request.cards)
        answer = await self._engine.ask("CheckSelection", asked)
        return pb.GetAttemptsResponse(attempts=answer.attempts, step=now.step)

    async def _enter(self, key: str, *, fresh: bool = True) -> tuple[LiveTable, int | None]:
        """The key's table and seat. With `fresh`, the table has every change that has been acknowledged."""
        live = await (self._hall.find_fresh if fresh else self._hall.find)(keys.table_of(key))
        if live is None:
            raise BadKey
        try:
            await self._hall.attend(live, live.table.now.seat_of(keys.hashed(key)))
        except BadKey:
            if fresh:
                raise
            return await self._enter(key)
        return live, live.table.now.seat_of(keys.hashed(key))  # Again, since `attend` may have waited.

    async def _enter_seat(self, key: str, *, fresh: bool = True) -> tuple[LiveTable, int]:
        live, _ = await self._enter(key, fresh=fresh)
        return live, live.table.own_seat(keys.hashed(key))


async def _shown(live: LiveTable, snapshot: Snapshot, seat: int | None, after_step: int) -> dict[str, Any]:
    observation = await messages.observation(live.table, snapshot, seat, after_step)
    fields = messages.table_fields(live.table.id, snapshot, seat, live.connected, live.uptime.clock())
    return {"observation": observation, **fields}


def _after_step(request: pb.GetTableRequest | pb.WatchRequest, live: LiveTable) -> int:
    after_step = request.after_step if request.HasField("after_step") else BEFORE_THE_DEAL
    if after_step < BEFORE_THE_DEAL:
        raise InvalidStep(f"there is no step {after_step}")
    return min(after_step, live.table.now.step)  # The caller may have seen steps that the store has lost.
