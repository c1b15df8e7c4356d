"""Making a table, for CreateTable, FindTable and Rematch alike."""

import asyncio
import time

from cardhall.engine.errors import InvalidOptions
from cardhall.engine.play import start
from cardhall.serialization.codec import read_options
from cardhall.serialization.wire import InvalidRequest
from cardhall.tables import shares
from cardhall.tables.callers import Caller
from cardhall.tables.errors import RateLimited
from cardhall.tables.running.hall import CREATION_SECONDS, Hall
from cardhall.tables.state.setup import MAX_OPTIONS, WEEK, Setup
from cardhall.tables.state.table import Table
from cardhall.v1 import tables_pb2 as pb

TIMEOUTS_ALLOWED = 3


def setup_for(request: pb.CreateTableRequest | pb.FindTableRequest, players: int | None) -> Setup:
    """A new deal of the game with these clocks, for people whom nobody has named or invited."""
    state = start(request.game, players=players, options=read_options(request.options))
    for name, most in MAX_OPTIONS.items():
        if state.options.get(name, 0) > most:
            raise InvalidOptions(f"at a table the option {name} is at most {most}")
    for name in "move_seconds", "bank_seconds":
        if not 0 <= getattr(request, name) <= WEEK:
            raise InvalidRequest(f"{name} is from 1 to {WEEK:,}, or 0 for none")
    if request.timeouts_allowed < 0:
        raise InvalidRequest("timeouts_allowed cannot be negative")
    blanks = ("",) * len(state.scores)
    return Setup(
        game=state.game,
        options=dict(state.options),
        seed=state.seed,
        is_lenient=False,
        hints=False,
        move_seconds=request.move_seconds,
        bank_seconds=request.bank_seconds,
        timeouts_allowed=max(request.timeouts_allowed, 1)
        if request.HasField("timeouts_allowed")
        else TIMEOUTS_ALLOWED,
        names=blanks,
        bots=blanks,
        invitation_hashes=blanks,
        spectator_key_hash="",
    )


def checked_secret(retry_secret: str) -> str:
    if retry_secret and not 16 <= len(retry_secret) <= 200:
        raise InvalidRequest("retry_secret is random text of 16 to 200 characters")
    return retry_secret


class TableMaker:
    def __init__(self, hall: Hall, tables_per_minute: int) -> None:
        self._store = hall.store
        self._most = tables_per_minute
        self._counting = asyncio.Lock()

    async def make(self, table_id: str, setup: Setup, caller: Caller) -> None:
        if not caller.has_token:
            await self._count(table_id, caller.address)
        await self._store.create(Table(table_id, setup))

    async def _count(self, table_id: str, address: str) -> None:
        """The store does the counting, so that each limit is one for all workers and servers."""
        async with self._counting:
            everybodys, own = await self._store.count_creations(address, since=time.time() - CREATION_SECONDS)
            if own >= shares.share_of(self._most, shares.ADDRESS):
                raise RateLimited("this address has made too many tables in the last minute; try again")
            if everybodys >= self._most:
                raise RateLimited("too many tables have been made in the last minute; try again")
            await self._store.note_creation(table_id, address, time.time())
