"""What a worker does to find the luck in finished games."""

from cardhall.engine.record import Record
from cardhall_tournament.match.jobs import Job


class Judging(Job, frozen=True, kw_only=True):
    records: dict[int, Record]  # By their rows.


def judge(job: Judging) -> dict[int, tuple[float, ...]]:
    """By row and seat. A game whose result must stand has none."""
    from cardhall_bots.luck.judging import can_judge, luck_of

    return {row: luck_of(record) if can_judge(record) else () for row, record in job.records.items()}
