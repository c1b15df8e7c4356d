"""The child process of `contest serve`.

It exits when it has to start afresh, and the server starts it again.
"""

import fcntl
import logging
import os
import select
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread

from cardhall_tournament.contest.disk import UPLOADS
from cardhall_tournament.contest.play.loop import play
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process import linux
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.contest.store import StoreError, opened
from cardhall_tournament.text import say

_EXIT_SECONDS = 3.0


def _watch(folder: Path, generation: int, stop: Stop) -> None:
    """Our input ends when the server stops, however it stops."""
    with suppress(StoreError), opened(folder) as store:
        while not select.select([0], [], [], 0.25)[0] and State(store).generation == generation:
            pass
    stop.request()
    time.sleep(_EXIT_SECONDS)
    os._exit(0)


def _cluster(address: str, jobs: int | None, file: str | None, stop: Stop) -> Pool:
    from cardhall_tournament.pools.dask.pool import DaskPool

    logging.disable()
    return DaskPool(address, jobs, file, say, stop)


def main() -> int:
    folder, jobs, cluster = Path(sys.argv[1]), int(sys.argv[2]) or None, sys.argv[3]
    # The child of a server that was killed may still be finishing.
    fcntl.flock(os.open(folder / UPLOADS, os.O_RDONLY), fcntl.LOCK_EX)
    stop = Stop()
    try:
        with opened(folder) as store:
            generation, file = State(store).generation, State(store).contest.league.file
        Thread(target=_watch, args=(folder, generation, stop), daemon=True).start()
        open_cluster = partial(_cluster, cluster, jobs, file, stop) if cluster else None
        play(folder, linux.core_count() if cluster or not jobs else jobs, open_cluster, stop, say)
    except Stopped:
        pass
    except (Refusal, OSError, StoreError) as error:
        say(f"play has stopped, and will be tried again: {error}")
        return 2
    return 0


if __name__ == "__main__":
    os._exit(main())  # Threads that are checking or rating need not finish.
