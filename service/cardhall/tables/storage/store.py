"""The tables' store, as one worker uses it."""

from collections.abc import Collection
from contextlib import suppress
from secrets import token_hex

from sqlalchemy import Update, case, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from cardhall.tables.state import summary
from cardhall.tables.state.changes import Change
from cardhall.tables.state.snapshot import Snapshot
from cardhall.tables.state.table import Table
from cardhall.tables.storage import statements
from cardhall.tables.storage.connections import Connections
from cardhall.tables.storage.schema import creations, notices, tables, tickets
from cardhall.tables.storage.statements import Latest, Stored

_EXPIRED_AT_ONCE = 20  # Few, so that moves do not wait long behind them.
_DUE_AT_ONCE = 200
_CLAIM_SECONDS = 10


class Store:
    """Each use raises StoreUnavailable if the database fails. A write may then have been made or not."""

    def __init__(self, location: str) -> None:
        self.sql = Connections(location)
        self.worker = token_hex(8)

    async def create(self, table: Table) -> None:
        """Does nothing if an earlier try has made the table, or if its pool has another that is open."""
        with suppress(IntegrityError):
            await self.sql.write(lambda connection: statements.create(connection, table))

    async def table(self, table_id: str) -> Stored | None:
        return await self.sql.read(
            lambda connection: statements.stored_table(connection, table_id, self.worker)
        )

    async def latest(self, table_id: str, number: int) -> Latest | None:
        return await self.sql.read(
            lambda connection: statements.latest(connection, table_id, number, self.worker)
        )

    async def add(self, table: Table, change: Change, then: Snapshot, ticket: str | None = None) -> bool:
        """False unless the store's last change for this table is the table's own, and any ticket is new."""
        row = statements.change_row(table, change, then)
        try:
            if summary.still_serves(table.now, then):
                await self.sql.write_one(lambda connection: statements.add_change(connection, row))
            else:
                added = statements.addition(table, change, then, ticket)
                await self.sql.write(
                    lambda connection: statements.add_change_and_more(connection, row, added)
                )
        except IntegrityError:
            return False
        return True

    async def remove(self, table_id: str) -> None:
        await self.sql.write(lambda connection: statements.remove(connection, table_id))

    async def open_table(self, pool: str) -> str | None:
        rows = await self.sql.rows(select(tables.c.id).where(tables.c.open_pool == pool))
        return rows[0].id if rows else None

    async def table_of_ticket(self, ticket: str) -> str | None:
        rows = await self.sql.rows(select(tickets.c.table_id).where(tickets.c.ticket == ticket))
        return rows[0].table_id if rows else None

    async def drop_ticket(self, ticket: str, table_id: str) -> None:
        await self.sql.execute(
            delete(tickets).where(tickets.c.ticket == ticket, tickets.c.table_id == table_id)
        )

    async def claim_due(self, clock: float) -> list[str]:
        """Tables at which the house may have to move. For a while other workers pass them over."""
        is_due = tables.c.due_at <= clock
        rows = await self.sql.rows(
            select(tables.c.id).where(is_due).order_by(tables.c.due_at).limit(_DUE_AT_ONCE)
        )
        if table_ids := [row.id for row in rows]:
            await self.sql.execute(
                _update_unlocked(table_ids).where(is_due).values(due_at=clock + _CLAIM_SECONDS)
            )
        return table_ids

    async def postpone(self, table: Table, claimed_at: float) -> None:
        """Gives a claimed table its true `due_at`, unless a change has given it one since."""
        is_ours = (tables.c.id == table.id) & (tables.c.due_at == claimed_at + _CLAIM_SECONDS)
        await self.sql.execute(update(tables).where(is_ours).values(due_at=summary.due_at(table.now)))

    async def mark_seen(self, table_ids: Collection[str], at: float) -> None:
        await self.sql.execute(_update_unlocked(table_ids).values(seen_at=at))

    async def note_creation(self, table_id: str, address: str, at: float) -> None:
        with suppress(IntegrityError):
            await self.sql.execute(insert(creations).values(table_id=table_id, address=address, at=at))

    async def count_creations(self, address: str, since: float) -> tuple[int, int]:
        """Everybody's, and the address's own."""
        own = func.count(case((creations.c.address == address, 1))).label("own")
        (row,) = await self.sql.rows(
            select(func.count().label("everybodys"), own).where(creations.c.at > since)
        )
        return row.everybodys, row.own

    async def forget_recent(self, before: float) -> None:
        for each in creations, notices:
            await self.sql.execute(delete(each).where(each.c.at < before))

    async def expire(self, seen_before: float) -> None:
        """A table whose clock runs is kept, since its game will end by itself."""
        old = select(tables.c.id).where(tables.c.seen_at < seen_before, tables.c.due_at.is_(None))
        while await self.sql.rows(old.limit(1)):
            await self.sql.execute(delete(tables).where(tables.c.id.in_(old.limit(_EXPIRED_AT_ONCE))))


def _update_unlocked(table_ids: Collection[str]) -> Update:
    """Rows that another server is writing are passed over, so that the two cannot deadlock."""
    free = (
        select(tables.c.id)
        .where(tables.c.id.in_(table_ids))
        .with_for_update(key_share=True, skip_locked=True)
    )
    return update(tables).where(tables.c.id.in_(free))
