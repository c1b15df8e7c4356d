"""Making a store, or bringing an older one up to date, as a server starts."""

from sqlalchemy import Connection, delete, func, insert, inspect, select, update
from sqlalchemy.exc import DBAPIError

from cardhall.tables.errors import BadStore
from cardhall.tables.storage.databases import database_at
from cardhall.tables.storage.schema import FORMAT_VERSION, changes, creations, formats, metadata


def prepare(location: str) -> None:
    """Raises BadStore, and leaves the store as it was, unless this release can use it."""
    database = database_at(location)
    try:
        with database.engine.connect() as connection, database.preparing(connection):
            if not inspect(connection).has_table(formats.name):
                metadata.create_all(connection)
                database.finish_new(connection)
                connection.execute(insert(formats).values(version=FORMAT_VERSION))
            version = connection.scalar(select(formats.c.version))
            if version == 1:
                _migrate_from_1(connection)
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


def _migrate_from_1(connection: Connection) -> None:
    """Format 1 took changes after one that a failover had lost. Only without them can their table open."""
    creations.create(connection)
    with_gaps = select(changes.c.table_id).group_by(changes.c.table_id)
    for table_id in connection.scalars(with_gaps.having(func.max(changes.c.number) >= func.count())).all():
        of_table = changes.c.table_id == table_id
        numbers = set(connection.scalars(select(changes.c.number).where(of_table)))
        lost = min(set(range(len(numbers))) - numbers)
        connection.execute(delete(changes).where(of_table, changes.c.number > lost))
