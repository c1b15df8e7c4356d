"""The calls of a table by invitation: making it, joining it, inviting again, and deleting it."""

from contextlib import suppress
from secrets import token_hex

from msgspec.structs import replace

from cardhall.engine.errors import InvalidSeat
from cardhall.serialization.wire import InvalidRequest
from cardhall.tables import keys
from cardhall.tables.callers import Caller
from cardhall.tables.calls.making import TableMaker, checked_secret, setup_for
from cardhall.tables.errors import BadInvitation, BadKey, NeedsToken, UnknownTable
from cardhall.tables.running.hall import Hall
from cardhall.tables.running.live import LiveTable
from cardhall.tables.state.names import checked_name, checked_player
from cardhall.v1 import tables_pb2 as pb


class Hosting:
    def __init__(self, hall: Hall, maker: TableMaker) -> None:
        self._hall, self._maker = hall, maker

    async def CreateTable(self, request: pb.CreateTableRequest, caller: Caller) -> pb.CreateTableResponse:
        table_id, setup = keys.new_table_id(), setup_for(request, len(request.seats))
        bots = tuple(seat.bot and self._hall.house.level(seat.bot) for seat in request.seats)
        invitations = ["" if bot else keys.new_key(table_id) for bot in bots]
        spectator_key, host_key = keys.new_key(table_id), keys.new_key(table_id)
        setup = replace(
            setup,
            hints=request.hints if request.HasField("hints") else bots.count("") <= 1,
            names=tuple(
                checked_name(seat.name, is_bot=bool(bot)) or (bot and f"house:{bot}")
                for seat, bot in zip(request.seats, bots)
            ),
            bots=bots,
            players=tuple(checked_player(seat.player) for seat in request.seats),
            invitation_hashes=tuple(each and keys.hashed(each) for each in invitations),
            spectator_key_hash=keys.hashed(spectator_key),
            host_key_hash=keys.hashed(host_key),
        )
        await self._maker.make(table_id, setup, caller)
        return pb.CreateTableResponse(
            table=table_id,
            invitations=invitations,
            spectator_key=spectator_key,
            host_key=host_key,
            seed_sha256=keys.hashed(setup.seed),
        )

    async def JoinTable(self, request: pb.JoinTableRequest, caller: Caller) -> pb.JoinTableResponse:
        name, secret = checked_name(request.name), checked_secret(request.retry_secret) or token_hex(16)
        live = await self._hall.find(keys.table_of(request.invitation))
        if live is None:
            raise BadInvitation
        table = live.table
        key = keys.key_from(secret, request.invitation, table.id)  # The host has only the invitation.
        invitation_hash, key_hash = keys.hashed(request.invitation), keys.hashed(key)
        try:
            await live.change(lambda: table.join(invitation_hash, name, key_hash))
        except BadKey:  # It has just gone.
            raise BadInvitation from None
        await self._hall.attend(live, seat := table.own_seat(key_hash))
        return pb.JoinTableResponse(key=key, table=table.id, seat=seat)

    async def Reinvite(self, request: pb.ReinviteRequest, caller: Caller) -> pb.ReinviteResponse:
        if not request.HasField("seat"):
            raise InvalidSeat("say which seat is to be invited again")
        live = await self._hosted(request, caller)
        if live is None:
            raise UnknownTable("there is no such table; it may have expired or been deleted")
        invitation, table = keys.new_key(request.table), live.table
        invitation_hash = keys.hashed(invitation)
        await live.change(lambda: table.reinvite(request.seat, invitation_hash, by_host=not caller.has_token))
        return pb.ReinviteResponse(invitation=invitation)

    async def DeleteTable(self, request: pb.DeleteTableRequest, caller: Caller) -> pb.DeleteTableResponse:
        """A table that is not there counts as deleted, so that the call can be sent again."""
        if caller.has_token:
            _check_id(request.table)
        elif live := await self._hosted(request, caller):
            with suppress(BadKey):
                # As a change, it cannot cross with the last guest's coming.
                await live.change(live.table.cancel)
        else:
            return pb.DeleteTableResponse()
        await self._hall.store.remove(request.table)
        return pb.DeleteTableResponse()

    async def _hosted(
        self, request: pb.ReinviteRequest | pb.DeleteTableRequest, caller: Caller
    ) -> LiveTable | None:
        if not (caller.has_token or request.host_key):
            raise NeedsToken("send the table's host_key, or the token of a server that has one")
        _check_id(request.table)
        live = await self._hall.find_fresh(request.table)
        if live and not caller.has_token and keys.hashed(request.host_key) != live.table.setup.host_key_hash:
            raise BadKey
        return live


def _check_id(table_id: str) -> None:
    if not keys.is_table_id(table_id):
        raise InvalidRequest("table is a table's id, of 16 hexadecimal digits")
