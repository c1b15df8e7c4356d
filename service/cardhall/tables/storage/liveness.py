"""The SQL by which workers tell each other that they run, and which seats have a stream open with them."""

from sqlalchemy import Connection, bindparam, case, delete, insert, select, update

from cardhall.tables.storage.schema import notices, streams, uptime, workers

Seats = set[tuple[str, int]]  # Each with its table's id.


def beat(connection: Connection, now: float, outage_seconds: float) -> float:
    """Gives the downtime, to which a longer gap since any worker's last beat has been added."""
    gap = now - uptime.c.alive_at
    connection.execute(
        update(uptime).values(
            downtime=uptime.c.downtime + case((gap > outage_seconds, gap), else_=0),
            alive_at=case((gap > 0, now), else_=uptime.c.alive_at),
        )
    )
    return float(connection.execute(select(uptime.c.downtime)).scalar_one())


def report_streams(
    connection: Connection, worker: str, now: float, seats: Seats, stored: Seats | None
) -> None:
    """`stored` is what this worker reported last, or None if the store may have something else."""
    if not connection.execute(update(workers).where(workers.c.id == worker).values(alive_at=now)).rowcount:
        connection.execute(insert(workers), {"id": worker, "alive_at": now})
        stored = set()
    own = streams.c.worker == worker
    if stored is None:
        rows = connection.execute(select(streams.c.table_id, streams.c.seat).where(own))
        stored = {(row.table_id, row.seat) for row in rows}
    if gone := [{"id": table_id, "number": seat} for table_id, seat in stored - seats]:
        one = own & (streams.c.table_id == bindparam("id")) & (streams.c.seat == bindparam("number"))
        connection.execute(delete(streams).where(one), gone)
    if new := [{"table_id": table_id, "seat": seat, "worker": worker} for table_id, seat in seats - stored]:
        connection.execute(insert(streams), new)
    _announce(connection, {table_id for table_id, _ in seats ^ stored})


def silent_workers(connection: Connection, since: float) -> list[str]:
    return list(connection.scalars(select(workers.c.id).where(workers.c.alive_at < since)))


def remove_worker(connection: Connection, worker: str) -> None:
    _announce(
        connection, set(connection.scalars(select(streams.c.table_id).where(streams.c.worker == worker)))
    )
    connection.execute(delete(workers).where(workers.c.id == worker))


def _announce(connection: Connection, table_ids: set[str]) -> None:
    if table_ids:
        connection.execute(insert(notices), [{"table_id": table_id} for table_id in table_ids])
