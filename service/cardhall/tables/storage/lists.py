"""The SQL of ListTables and ListResults. A page costs the same however many tables there are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, literal, select, tuple_

from cardhall.tables.storage.schema import changes, players, results, streams, tables

_ACTING = (
    select(changes.c.acting)
    .where(changes.c.table_id == tables.c.id)
    .order_by(changes.c.number.desc())
    .limit(1)
    .label("acting")
)


class Place(NamedTuple):
    """A table's, in the order of their making."""

    created_at: float
    id: str


def newest_tables(
    connection: Connection, player: str, status: str, before: Place | None, count: int
) -> Sequence[Any]:
    query = select(tables.c.created_at, tables.c.id, tables.c.status, tables.c.listed, _ACTING)
    indexed, order = tables, (tables.c.created_at, tables.c.id)
    if player:
        query = query.join_from(players, tables).where(players.c.player == player)
        indexed, order = players, (players.c.created_at, players.c.table_id)
    if status:
        query = query.where(indexed.c.status == status)
    if before:
        query = query.where(tuple_(*order) < tuple_(*map(literal, before)))
    return connection.execute(query.order_by(*(column.desc() for column in order)).limit(count)).all()


def connected_seats(connection: Connection, table_ids: Sequence[str]) -> set[tuple[str, int]]:
    query = select(streams.c.table_id, streams.c.seat).where(streams.c.table_id.in_(table_ids))
    return {(row.table_id, row.seat) for row in connection.execute(query)}


def results_after(connection: Connection, number: int, count: int) -> Sequence[Any]:
    query = select(results.c.number, results.c.result).where(results.c.number > number)
    return connection.execute(query.order_by(results.c.number).limit(count)).all()
