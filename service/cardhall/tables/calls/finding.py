"""The calls that give a seat with no invitation: among strangers, or with the same people again."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from secrets import choice, token_hex
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from cardhall.engine.play import start
from cardhall.tables import keys
from cardhall.tables.callers import Caller
from cardhall.tables.calls.making import TIMEOUTS_ALLOWED, TableMaker, checked_secret, setup_for
from cardhall.tables.errors import AlreadyWaiting, BadKey, GameNotOver, WentBack
from cardhall.tables.running.hall import Hall
from cardhall.tables.running.live import LiveTable
from cardhall.tables.state.changes import Change
from cardhall.tables.state.names import checked_name, checked_player
from cardhall.tables.state.setup import WEEK, Setup
from cardhall.tables.state.snapshot import Snapshot
from cardhall.v1 import tables_pb2 as pb

_LEAST_PATIENCE_SECONDS = 60
_MOST_CHANGES = 1000  # Of people who come and go at one open table, since each is stored.


class Finding:
    def __init__(self, hall: Hall, maker: TableMaker, token: str | None) -> None:
        self._hall, self._maker, self._token = hall, maker, token
        # The store settles who gets a seat. These only spare it the calls that would lose to our own.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def FindTable(self, request: pb.FindTableRequest, caller: Caller) -> pb.FindTableResponse:
        name, player = checked_name(request.name), checked_player(request.player)
        setup = setup_for(request, request.players or None)
        setup = replace(setup, pool=_pool_of(setup))
        secret = checked_secret(request.retry_secret)
        # Only the token vouches for a player's id. From anybody else it would be a way to take their seat.
        is_by_player = bool(not secret and player and caller.has_token)
        secret = secret or (keys.signed(self._token or "", player) if is_by_player else token_hex(16))
        ticket = keys.signed(secret, setup.pool)
        async with self._turns.setdefault(setup.pool, asyncio.Lock()):
            while True:
                seated = await self._table_of_ticket(ticket, secret, is_by_player)
                live = seated or await self._open_table(setup, caller)
                key = keys.key_from(secret, live.table.id, live.table.id)
                key_hash = keys.hashed(key)
                if any(seat.key_hash == key_hash for seat in live.table.now.seats):
                    break
                if await live.change_once(partial(_sit_down, live, name, player, key_hash), ticket):
                    break
        await self._hall.attend(live, seat := live.table.own_seat(key_hash))
        return pb.FindTableResponse(key=key, table=live.table.id, seat=seat)

    async def _table_of_ticket(self, ticket: str, secret: str, is_by_player: bool) -> LiveTable | None:
        """Where this call was seated before. A player who has moved there is asking for another game."""
        if not (table_id := await self._hall.store.table_of_ticket(ticket)):
            return None
        if live := await self._hall.find_fresh(table_id):
            now, key_hash = live.table.now, keys.hashed(keys.key_from(secret, table_id, table_id))
            seat = next((seat for seat in now.seats if seat.key_hash == key_hash), None)
            if seat and not now.is_cancelled:
                has_moved_on = seat.played or seat.resigned or now.is_over
                if not (is_by_player and has_moved_on):
                    return live
        await self._hall.store.drop_ticket(ticket, table_id)
        return None

    async def _open_table(self, setup: Setup, caller: Caller) -> LiveTable:
        while True:
            if not (table_id := await self._hall.store.open_table(setup.pool)):
                await self._maker.make(keys.new_table_id(), _dealt_afresh(setup), caller)
            elif live := await self._hall.find_fresh(table_id):
                if not _is_abandoned(live):
                    return live
                with suppress(BadKey, WentBack):
                    await live.change(partial(_cancel_if_abandoned, live))

    async def Rematch(self, request: pb.RematchRequest, caller: Caller) -> pb.RematchResponse:
        old = await self._hall.find_fresh(keys.table_of(request.key))
        if old is None:
            raise BadKey
        seat = old.table.own_seat(keys.hashed(request.key))
        old.table.now.check_is_on()
        if not old.table.now.is_over:
            raise GameNotOver("a rematch follows a game that is over")
        live = await self._rematch_of(old, seat, caller)
        table, new_seat = live.table, (seat + 1) % len(old.table.now.seats)
        key = keys.key_from(request.key, "rematch", table.id)

        def take_seat() -> Change | None:
            taken = table.now.seats[new_seat]
            if taken.invitation_hash:  # The token's holder has given the seat to somebody else.
                raise BadKey
            return table.take(new_seat, taken.name, taken.player, keys.hashed(key))

        await live.change(take_seat)
        await self._hall.attend(live, new_seat)
        return pb.RematchResponse(key=key, table=table.id, seat=new_seat)

    async def _rematch_of(self, old: LiveTable, seat: int, caller: Caller) -> LiveTable:
        """The old table's changes name it, so of two who ask at once, the first to be stored decides."""
        while True:
            named = old.table.now.rematch
            live = await self._hall.find_fresh(named)
            if live and not live.table.now.is_cancelled:
                await old.change(partial(_ask_for_rematch, old, seat, named, named))
                return live
            await self._maker.make(made := keys.new_table_id(), _next_game(old.table.now), caller)
            if (await old.change(partial(_ask_for_rematch, old, seat, named, made))).rematch != made:
                await self._hall.store.remove(made)


def _pool_of(setup: Setup) -> str:
    return keys.hashed(msgspec.json.encode(replace(setup, seed=""), order="sorted").decode())


def _dealt_afresh(setup: Setup) -> Setup:
    return replace(setup, seed=start(setup.game, players=len(setup.names), options=setup.options).seed)


def _sit_down(live: LiveTable, name: str, player: str, key_hash: str) -> Change | None:
    """In any free seat, since the first to come should not always be the first to move."""
    now = live.table.now
    if now.status != "waiting" or any(seat.key_hash == key_hash for seat in now.seats):
        return None
    if player and any(seat.player == player for seat in now.seats):
        raise AlreadyWaiting("this player is waiting for such a game already")
    free = [number for number, seat in enumerate(now.seats) if not seat.joined]
    return live.table.take(choice(free), name, player, key_hash)


def _is_abandoned(live: LiveTable) -> bool:
    """Whether those who wait have stayed away for so long that they would be late for a move."""
    setup, table = live.table.setup, live.table
    patience = max(setup.move_seconds + setup.bank_seconds or WEEK, _LEAST_PATIENCE_SECONDS)
    away = time.time() - max(live.seen_at, live.attended_at, table.attended_at)
    return table.now.status == "waiting" and (away > patience or table.changes > _MOST_CHANGES)


def _cancel_if_abandoned(live: LiveTable) -> Change | None:
    return live.table.cancel() if _is_abandoned(live) else None


def _ask_for_rematch(old: LiveTable, seat: int, named: str, wanted: str) -> Change | None:
    now = old.table.now
    is_asked = now.rematch == wanted and now.seats[seat].wants_rematch
    return None if is_asked or now.rematch != named else Change("rematch", seat, wanted)


def _next_game(now: Snapshot) -> Setup:
    """Everybody moves up one seat, so that another moves first."""
    setup, seats = now.setup, now.seats[-1:] + now.seats[:-1]
    if setup.is_lenient:
        hints = setup.bots.count("") <= 1
        setup = replace(setup, is_lenient=False, hints=hints, timeouts_allowed=TIMEOUTS_ALLOWED)
    return replace(
        _dealt_afresh(setup),
        names=tuple(seat.name for seat in seats),
        bots=tuple(seat.bot for seat in seats),
        players=tuple(seat.player for seat in seats),
        invitation_hashes=("",) * len(seats),
        spectator_key_hash="",
        host_key_hash="",
        pool="",
    )
