"""The one loop that feeds a pool: for checks of bots, a league's stages and a contest's ladder."""

import time
from collections.abc import Callable
from typing import Protocol, TypeVar

from cardhall_tournament.errors import Failure
from cardhall_tournament.pools.pool import J, Pool
from cardhall_tournament.stop import Stop

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 0.05
R = TypeVar("R")
R_contra = TypeVar("R_contra", contravariant=True)


class Feed(Protocol[J, R_contra]):
    """What decides which job comes next, and takes in the results."""

    @property
    def is_over(self) -> bool:
        """The jobs that are under way are no longer needed."""

    def next_job(self, has_core: bool) -> J | None:
        """None if there is none for now. If no core is free, only one that waits will do."""

    def finish(self, job: J, result: R_contra | Failure, /) -> None:
        """Must be quick, since a worker is waiting for its next job."""

    def keep(self) -> None:
        """For slow work such as storing. It is called ten times a second or more, when no worker waits."""


def drive(
    pool: Pool,
    work: Callable[[J], R],
    feed: Feed[J, R],
    stop: Stop,
    expects_more: Callable[[], bool] = lambda: False,
) -> None:
    """Has workers call `work` on each job, until the feed has no more or is over, or `stop` is due.

    When there is nothing to do, `expects_more` says whether to wait for the feed to have a job again.
    """
    under_way = on_cores = 0
    while not (stop.is_due or feed.is_over):
        while job := feed.next_job(on_cores < pool.size):
            pool.submit(work, job)
            under_way, on_cores = under_way + 1, on_cores + (not job.waits)
        feed.keep()
        if not under_way:
            if not expects_more():
                return
            time.sleep(_IDLE_SECONDS)
            continue
        for job, result in pool.collect(_TICK_SECONDS):
            under_way, on_cores = under_way - 1, on_cores - (not job.waits)
            feed.finish(job, result)
    for job, result in pool.halt() if under_way else ():
        feed.finish(job, result)
    feed.keep()
