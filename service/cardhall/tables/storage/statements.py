"""The SQL that reads and writes one table. It runs in a thread, on the connection that it is given."""

import time
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, case, delete, func, insert, literal_column, select, update

from cardhall.tables.state import summary
from cardhall.tables.state.changes import SAME_MOMENT_SECONDS, Change
from cardhall.tables.state.setup import Setup
from cardhall.tables.state.snapshot import Snapshot
from cardhall.tables.state.table import Table
from cardhall.tables.storage.schema import (
    NEW_RESULT,
    changes,
    last_result,
    notices,
    players,
    results,
    streams,
    tables,
    tickets,
)

_ADD_FIRST_CHANGE = insert(changes).inline()
# The number comes from the row of the change before. Without that row it is NULL, which is refused.
_ADD_CHANGE = _ADD_FIRST_CHANGE.values(
    number=select(changes.c.number + 1)
    .where(
        changes.c.table_id == bindparam("last_table_id"),
        changes.c.number == bindparam("last_number"),
        changes.c.kind == bindparam("last_kind"),
        changes.c.move == bindparam("last_move"),
        func.abs(changes.c.at - bindparam("last_at")) < SAME_MOMENT_SECONDS,
    )
    .scalar_subquery()
)
_UPDATE_TABLE = update(tables).where(tables.c.id == bindparam("table_id"))
# One bit for each seat that has a stream at another worker.
_CONNECTED = (
    select(func.sum(literal_column("1").op("<<")(streams.c.seat).distinct()))
    .where(streams.c.table_id == bindparam("id"), streams.c.worker != bindparam("worker"))
    .scalar_subquery()
)
_CHANGES_FROM = (
    select(tables.c.seen_at, _CONNECTED, *(changes.c[name] for name in Change._fields))
    .outerjoin_from(
        tables, changes, (changes.c.table_id == tables.c.id) & (changes.c.number >= bindparam("number"))
    )
    .where(tables.c.id == bindparam("id"))
    .order_by(changes.c.number)
)


class Latest(NamedTuple):
    seen_at: float
    connected: set[int]  # The seats that have a stream at another worker.
    changes: list[Change]


class Stored(NamedTuple):
    id: str
    setup: Setup
    latest: Latest

    def rebuilt(self) -> Table:
        table = Table(self.id, self.setup)
        for change in self.latest.changes:
            table.add(change)
        return table


def rounded(created_at: float) -> float:
    """To fewer digits than any database keeps, so that a page's token names it exactly."""
    return round(created_at, 4)


def seats_in(bits: int) -> list[int]:
    return [seat for seat in range(bits.bit_length()) if bits >> seat & 1]


def stored_table(connection: Connection, table_id: str, worker: str) -> Stored | None:
    setup = connection.scalar(select(tables.c.setup).where(tables.c.id == table_id))
    found = setup and latest(connection, table_id, 0, worker)
    return Stored(table_id, msgspec.json.decode(setup or "", type=Setup), found) if found else None


def latest(connection: Connection, table_id: str, number: int, worker: str) -> Latest | None:
    """The changes from this number on, or None if the table is gone."""
    rows = connection.execute(_CHANGES_FROM, {"id": table_id, "number": number, "worker": worker}).all()
    if not rows:
        return None
    return Latest(
        rows[0][0], set(seats_in(rows[0][1] or 0)), [Change._make(row[2:]) for row in rows if row.kind]
    )


def create(connection: Connection, table: Table) -> None:
    now, setup = time.time(), msgspec.json.encode(table.setup).decode()
    row = {"id": table.id, "setup": setup, "created_at": rounded(now), "seen_at": now}
    connection.execute(insert(tables), row | summary.summary(table.now)._asdict())
    _add_players(connection, table.id, table.now)


def change_row(table: Table, change: Change, then: Snapshot) -> dict[str, Any]:
    row = {"table_id": table.id, "acting": sum(1 << seat for seat in then.acting_seats), **change._asdict()}
    if not (last := table.last_change):
        return row | {"number": 0}
    row |= {"last_table_id": table.id, "last_number": table.changes - 1}
    return row | {"last_kind": last.kind, "last_move": last.move, "last_at": last.at}


def add_change(connection: Connection, row: dict[str, Any]) -> None:
    """Raises IntegrityError unless the change follows the store's last."""
    connection.execute(_ADD_FIRST_CHANGE if "number" in row else _ADD_CHANGE, row)


class Addition(NamedTuple):
    """What is written beside a change. It is worked out beforehand, to keep the locks short."""

    columns: dict[str, Any]
    relisted: Snapshot | None  # The table after it, if its players' rows are to be written again.
    result: bytes | None
    ticket: str | None


def addition(table: Table, change: Change, then: Snapshot, ticket: str | None) -> Addition:
    now, columns, result = table.now, summary.summary(then)._asdict(), None
    if then.is_over and not now.is_over:
        columns["seen_at"] = change.at  # So that a game which ended unwatched is not deleted at once.
        result = summary.result(table.id, then, table.moves + table.moves_of(change), change.at)
    before, players_then = summary.players(now), summary.players(then)
    is_relisted = before != players_then or (bool(before) and now.status != then.status)
    return Addition(columns, then if is_relisted else None, result, ticket)


def add_change_and_more(connection: Connection, row: dict[str, Any], added: Addition) -> None:
    """Also raises IntegrityError if the ticket has been used."""
    table_id = row["table_id"]
    add_change(connection, row)
    connection.execute(_UPDATE_TABLE, {"table_id": table_id, **added.columns})
    if added.ticket:
        connection.execute(insert(tickets), {"ticket": added.ticket, "table_id": table_id})
    if added.relisted:
        connection.execute(delete(players).where(players.c.table_id == table_id))
        _add_players(connection, table_id, added.relisted)
    if added.result:
        add_result(connection, table_id, added.result)


def _add_players(connection: Connection, table_id: str, now: Snapshot) -> None:
    created_at = select(tables.c.created_at).where(tables.c.id == table_id).scalar_subquery()
    row = {"table_id": table_id, "status": now.status}
    if rows := [row | {"player": player} for player in summary.players(now)]:
        connection.execute(insert(players).values(created_at=created_at), rows)


def add_result(connection: Connection, table_id: str, result: bytes) -> None:
    """The counter's row stays locked until the commit, so results appear in the order of their numbers.

    It keeps up with the microseconds since 1970, so that no number is given again after a failover.
    """
    number, now = last_result.c.number, time.time_ns() // 1000
    connection.execute(update(last_result).values(number=case((number < now, now), else_=number + 1)))
    row = {"number": select(number).scalar_subquery(), "table_id": table_id, "result": result}
    connection.execute(insert(results).values(row))
    connection.execute(insert(notices), {"table_id": NEW_RESULT})


def remove(connection: Connection, table_id: str) -> None:
    connection.execute(delete(tables).where(tables.c.id == table_id))
    connection.execute(insert(notices), {"table_id": table_id})
