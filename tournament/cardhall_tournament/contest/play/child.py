"""The child process of `contest serve`.

It exits when it has to start afresh, and the server starts it again.
"""

import os
import select
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Thread

from cardhall_tournament.contest.play.final import play_final
from cardhall_tournament.contest.play.loop import Loop
from cardhall_tournament.contest.state import Activity, State
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.pools.cluster import cluster_pool
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process import linux
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.store.folder import locked
from cardhall_tournament.text import say

_EXIT_SECONDS = 3.0


def _watch(folder: Path, generation: int, stop: Stop) -> None:
    """Our input ends when the server stops, however it stops."""
    with suppress(Failure), opened(folder) as store:
        while not select.select([0], [], [], 0.25)[0] and State(store).generation == generation:
            pass
    stop.request()
    time.sleep(_EXIT_SECONDS)
    os._exit(0)


def _play(folder: Path, jobs: int | None, cluster: str) -> None:
    """Until it is told to stop, or until the final has begun or ended."""
    with ExitStack() as stack:
        # The child of a server that was killed may still be finishing.
        stack.enter_context(locked(folder, ".playing", wait=True))
        store = stack.enter_context(opened(folder, durable=False))
        state, stop = State(store), Stop()
        Thread(target=_watch, args=(folder, state.generation, stop), daemon=True).start()
        local = stack.enter_context(closing(LocalPool(linux.core_count() if cluster or not jobs else jobs)))
        pool: Pool = local
        if cluster and state.contest.remote:
            raise Refusal("remote bots play only on this machine, so leave out either remote or --cluster")
        if cluster:
            pool = stack.enter_context(
                closing(cluster_pool(cluster, jobs, state.contest.league.file, say, stop))
            )
        if (final := state.final) and not final.is_over:
            play_final(final, folder, store, pool, stop, say)
        else:
            Loop(folder, store, local, pool, stop, say).run()


def main() -> int:
    folder = Path(sys.argv[1])
    try:
        with suppress(Stopped):
            _play(folder, int(sys.argv[2]) or None, sys.argv[3])
    except (Refusal, Failure, OSError) as error:
        say(f"play has stopped, and will be tried again: {error}")
        with suppress(Failure), opened(folder) as store, store.transaction():
            State(store).activity = Activity(problem=str(error))
        return 2
    return 0


if __name__ == "__main__":
    os._exit(main())  # Threads that are checking or rating need not finish.
