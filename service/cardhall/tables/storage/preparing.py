"""Making a store, or bringing an older one up to date, as a server starts."""

import time

from sqlalchemy import Connection, delete, func, insert, inspect, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateColumn

from cardhall.engine.errors import GameError
from cardhall.tables.errors import BadStore
from cardhall.tables.state import summary
from cardhall.tables.storage import statements
from cardhall.tables.storage.databases import Database, database_at
from cardhall.tables.storage.schema import (
    FORMAT_VERSION,
    changes,
    formats,
    last_result,
    metadata,
    tables,
    uptime,
)


def prepare(location: str) -> None:
    """Raises BadStore, and leaves the store as it was, unless this release can use it."""
    database = database_at(location)
    try:
        with database.engine.connect() as connection, database.preparing(connection):
            if not inspect(connection).has_table(formats.name):
                _add_what_is_missing(database, connection)
                connection.execute(insert(formats).values(version=FORMAT_VERSION))
            version = connection.scalar(select(formats.c.version))
            if version == 1:
                _close_gaps(connection)
            if version in (1, 2):
                _migrate_from_2(database, connection)
            elif version != FORMAT_VERSION:
                raise BadStore(f"it has format {version}, and this Cardhall reads {FORMAT_VERSION}; upgrade")
            connection.execute(update(formats).values(version=FORMAT_VERSION))  # It fails if it is read-only.
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise BadStore(f"{database.name}: {cause}") from None
    except (BadStore, OSError) as error:
        raise BadStore(f"{database.name}: {getattr(error, 'strerror', error)}") from None
    finally:
        database.engine.dispose()


def _add_what_is_missing(database: Database, connection: Connection) -> None:
    metadata.create_all(connection)
    database.finish(connection)
    connection.execute(insert(last_result).values(number=0))
    connection.execute(insert(uptime).values(alive_at=time.time(), downtime=0))


def _close_gaps(connection: Connection) -> None:
    """Format 1 took changes after one that a failover had lost. Only without them can their table open."""
    with_gaps = select(changes.c.table_id).group_by(changes.c.table_id)
    for table_id in connection.scalars(with_gaps.having(func.max(changes.c.number) >= func.count())).all():
        of_table = changes.c.table_id == table_id
        numbers = set(connection.scalars(select(changes.c.number).where(of_table)))
        lost = min(set(range(len(numbers))) - numbers)
        connection.execute(delete(changes).where(of_table, changes.c.number > lost))


def _migrate_from_2(database: Database, connection: Connection) -> None:
    """Format 3 keeps each table's summary and result, so each is rebuilt once, the earliest to end first."""
    for each in tables, changes:
        present = {column["name"] for column in inspect(connection).get_columns(each.name)}
        for column in each.columns:
            if column.name not in present:
                added = CreateColumn(column).compile(connection)
                connection.exec_driver_sql(f"ALTER TABLE {each.name} ADD COLUMN {added}")
    connection.exec_driver_sql("DROP INDEX ix_cardhall_tables_created_at")
    for index in tables.indexes:
        index.create(connection, checkfirst=True)
    _add_what_is_missing(database, connection)
    last_change = select(func.max(changes.c.at)).where(changes.c.table_id == tables.c.id).scalar_subquery()
    oldest_first = select(tables.c.id, tables.c.created_at).order_by(last_change, tables.c.id)
    for table_id, created_at in connection.execute(oldest_first).all():
        row: dict[str, object] = {"created_at": statements.rounded(created_at), "status": "playing"}
        try:
            stored = statements.stored_table(connection, table_id, worker="")
            assert stored
            table = stored.rebuilt()
        except GameError:  # Its plug-in is not installed now. It gets its summary when it is played on.
            pass
        else:
            row |= summary.summary(table.now)._asdict()
            if table.now.is_over and (last := table.last_change):
                statements.add_result(
                    connection, table_id, summary.result(table_id, table.now, table.moves, last.at)
                )
        connection.execute(update(tables).where(tables.c.id == table_id).values(row))
