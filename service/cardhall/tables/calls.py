"""TableService's calls, from a request message to its response. They know nothing of gRPC or HTTP."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from typing import Protocol, TypeVar

from cardhall.engine.errors import InvalidOptions
from cardhall.engine.play import start
from cardhall.serialization.codec import read_options
from cardhall.serialization.wire import InvalidRequest
from cardhall.tables import keys, messages, shares
from cardhall.tables.errors import (
    BadInvitation,
    BadKey,
    InvalidStep,
    RateLimited,
    Spectator,
    WentBack,
)
from cardhall.tables.hall import CREATION_SECONDS, Hall
from cardhall.tables.live import LiveTable
from cardhall.tables.names import checked_name
from cardhall.tables.table import MAX_OPTIONS, Setup
from cardhall.tables.timed_thread import TimedThread
from cardhall.v1 import service_pb2
from cardhall.v1 import tables_pb2 as pb

Request = TypeVar("Request")
Response = TypeVar("Response")

MAX_MOVE_SECONDS = 7 * 86400


class Engine(Protocol):
    """The calls of EngineService that a seat's key stands in for."""

    def SuggestMove(self, request: service_pb2.SuggestMoveRequest) -> service_pb2.SuggestMoveResponse: ...

    def ArrangeHand(self, request: service_pb2.ArrangeHandRequest) -> service_pb2.ArrangeHandResponse: ...

    def CheckSelection(
        self, request: service_pb2.CheckSelectionRequest
    ) -> service_pb2.CheckSelectionResponse: ...


class TableCalls:
    """Each public method has the name of its RPC, and raises a GameError to refuse."""

    def __init__(self, hall: Hall, engine: Engine, tables_per_minute: int | None) -> None:
        self.hall = hall
        self._engine = engine
        self._tables_per_minute = tables_per_minute
        self._creating = asyncio.Lock()
        self._advice_thread = TimedThread()  # So that a queue of hints holds up only hints.
        self.threads = self._advice_thread, hall.house.thread

    async def CreateTable(self, request: pb.CreateTableRequest, address: str) -> pb.CreateTableResponse:
        state = start(request.game, players=len(request.seats), options=read_options(request.options))
        for name, most in MAX_OPTIONS.items():
            if state.options.get(name, 0) > most:
                raise InvalidOptions(f"at a table the option {name} is at most {most}")
        if not 0 <= request.move_seconds <= MAX_MOVE_SECONDS:
            raise InvalidRequest(f"move_seconds is from 1 to {MAX_MOVE_SECONDS:,}, or 0 for no clock")
        table_id = keys.new_table_id()
        bots = tuple(seat.bot and self.hall.house.level(seat.bot) for seat in request.seats)
        invitations = ["" if bot else keys.new_key(table_id) for bot in bots]
        spectator_key = keys.new_key(table_id)
        setup = Setup(
            game=state.game,
            options=dict(state.options),
            seed=state.seed,
            move_seconds=request.move_seconds,
            names=tuple(
                checked_name(seat.name) or (bot and f"house:{bot}") for seat, bot in zip(request.seats, bots)
            ),
            bots=bots,
            invitation_hashes=tuple(each and keys.hashed(each) for each in invitations),
            spectator_key_hash=keys.hashed(spectator_key),
        )
        if self._tables_per_minute is not None:
            await self._count_creation(table_id, address, self._tables_per_minute)
        await self.hall.store.create(table_id, setup, time.time())
        return pb.CreateTableResponse(
            table=table_id,
            invitations=invitations,
            spectator_key=spectator_key,
            seed_sha256=keys.hashed(state.seed),
        )

    async def _count_creation(self, table_id: str, address: str, most: int) -> None:
        """The store does the counting, so that each limit is one for all workers and servers."""
        store = self.hall.store
        async with self._creating:
            everybodys, own = await store.count_creations(address, since=time.time() - CREATION_SECONDS)
            if own >= shares.share_of(most, shares.ADDRESS):
                raise RateLimited("this address has made too many tables in the last minute; try again")
            if everybodys >= most:
                raise RateLimited("too many tables have been made in the last minute; try again")
            await store.note_creation(table_id, address, time.time())

    async def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        name = checked_name(request.name)
        if request.retry_secret and not 16 <= len(request.retry_secret) <= 200:
            raise InvalidRequest("retry_secret is random text of 16 to 200 characters")
        live = await self.hall.find(keys.table_of(request.invitation))
        if live is None:
            raise BadInvitation
        table, key = live.table, keys.key_for(request.invitation, request.retry_secret)
        invitation_hash, key_hash = keys.hashed(request.invitation), keys.hashed(key)
        try:
            await live.change(lambda: table.join(invitation_hash, name, key_hash, time.time()))
        except BadKey:  # It has just expired.
            raise BadInvitation from None
        seat = table.setup.invitation_hashes.index(invitation_hash)
        await self._attend(live, seat)
        return pb.JoinTableResponse(key=key, table=table.id, seat=seat)

    async def GetTable(self, request: pb.GetTableRequest) -> pb.GetTableResponse:
        live, seat = await self._enter(request.key)
        table, after_step = live.table, _after_step(request, live)
        return pb.GetTableResponse(**await messages.table_fields(table, table.now, seat, after_step))

    async def Watch(self, request: pb.WatchRequest, address: str) -> AsyncGenerator[pb.WatchResponse]:
        if request.heartbeat_seconds < 0:
            raise InvalidRequest("heartbeat_seconds cannot be negative")
        with self.hall.new_watcher(address, request.key) as watcher:
            live, seat = await self._enter(request.key)
            after_step = _after_step(request, live)
            while True:
                table, snapshot = live.table, live.table.now
                with live.watching(watcher, seat):
                    while not live.is_void:
                        fields = await messages.table_fields(table, snapshot, seat, after_step)
                        yield pb.WatchResponse(**fields)
                        if snapshot.is_over:
                            return
                        after_step = snapshot.step
                        snapshot = await watcher.next(request.heartbeat_seconds or None) or snapshot
                # The stream goes back to what is stored, if the key is still good there.
                watcher.forget()
                live, seat = await self._enter(request.key)
                after_step = min(after_step, table.steps_in_common(live.table))

    async def Move(self, request: pb.MoveRequest) -> pb.MoveResponse:
        # The store refuses a move that was made on a table out of date, so this need not read it first.
        live, seat = await self._enter_seat(request.key, fresh=False)
        if not request.HasField("step"):
            raise InvalidStep("the move has no step; send that of the view which it answers")
        table = live.table
        snapshot = await live.change(lambda: table.move(seat, request.step, request.move, time.time()))
        self.hall.tend(live)
        await asyncio.sleep(0)  # The watchers go first: the mover knows the move.
        return pb.MoveResponse(observation=await messages.observation(table, snapshot, seat, request.step))

    async def Resign(self, request: pb.ResignRequest) -> pb.ResignResponse:
        live, seat = await self._enter_seat(request.key)
        table = live.table
        snapshot = await live.change(lambda: table.resign(seat, time.time()))
        self.hall.tend(live)
        return pb.ResignResponse(observation=await messages.observation(table, snapshot, seat, snapshot.step))

    async def GetRecord(self, request: pb.GetRecordRequest) -> pb.GetRecordResponse:
        live, _ = await self._enter(request.key)
        return pb.GetRecordResponse(record=await asyncio.to_thread(messages.record, live.table))

    async def GetHint(self, request: pb.GetHintRequest) -> pb.GetHintResponse:
        live, seat = await self._enter_seat(request.key)
        now = live.table.now
        now.check_is_playing(seat)
        # With the seat's observation and a fixed bot_seed, a hint can tell nothing that the seat cannot see.
        observation = await messages.observation(live.table, now, seat, now.step)
        asked = service_pb2.SuggestMoveRequest(observation=observation, bot=request.bot)
        return pb.GetHintResponse(hint=await self._ask(self._engine.SuggestMove, asked), step=now.step)

    async def GetArrangement(self, request: pb.GetArrangementRequest) -> pb.GetArrangementResponse:
        live, seat = await self._enter_seat(request.key)
        now = live.table.now
        view = (await messages.observation(live.table, now, seat, now.step)).view
        asked = service_pb2.ArrangeHandRequest(game=view.game, options=view.options, cards=view.hand)
        arrangement = await self._ask(self._engine.ArrangeHand, asked)
        return pb.GetArrangementResponse(arrangement=arrangement, step=now.step)

    async def GetAttempts(self, request: pb.GetAttemptsRequest) -> pb.GetAttemptsResponse:
        live, seat = await self._enter_seat(request.key)
        now = live.table.now
        now.check_is_playing(seat)
        observation = await messages.observation(live.table, now, seat, now.step)
        asked = service_pb2.CheckSelectionRequest(observation=observation, cards=request.cards)
        answer = await self._ask(self._engine.CheckSelection, asked)
        return pb.GetAttemptsResponse(attempts=answer.attempts, step=now.step)

    async def _ask(self, call: Callable[[Request], Response], request: Request) -> Response:
        return await self._advice_thread.run(lambda: call(request))

    async def _enter(self, key: str, *, fresh: bool = True) -> tuple[LiveTable, int | None]:
        """The key's table and seat. With `fresh`, the table has every change that has been acknowledged."""
        live = await self.hall.find(keys.table_of(key))
        if live is None:
            raise BadKey
        seats, key_hash = live.table.seats_by_key_hash, keys.hashed(key)
        if fresh or key_hash not in seats:
            try:
                await live.catch_up()
            except WentBack:
                return await self._enter(key)
        if key_hash not in seats:
            raise BadKey
        await self._attend(live, seats[key_hash])
        return live, seats[key_hash]

    async def _enter_seat(self, key: str, *, fresh: bool = True) -> tuple[LiveTable, int]:
        live, seat = await self._enter(key, fresh=fresh)
        if seat is None:
            raise Spectator("this is the spectators' key, and the call needs a seat's")
        return live, seat

    async def _attend(self, live: LiveTable, seat: int | None) -> None:
        live.note(seat, time.time())
        if live.needs_resuming:
            await live.resume()  # Before the answer, which shows the clock.
        self.hall.tend(live)


def _after_step(request: pb.GetTableRequest | pb.WatchRequest, live: LiveTable) -> int:
    after_step = request.after_step if request.HasField("after_step") else messages.BEFORE_THE_DEAL
    if after_step < messages.BEFORE_THE_DEAL:
        raise InvalidStep(f"there is no step {after_step}")
    return min(after_step, live.table.now.step)  # The caller may have seen steps that the store has lost.
