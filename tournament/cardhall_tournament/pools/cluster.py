"""Reaching a cluster, without paying for Dask's imports when there is none."""

import logging
from collections.abc import Callable

from cardhall_tournament.errors import Refusal
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.stop import Stop


def cluster_pool(
    address: str, jobs: int | None, league_file: str | None, say: Callable[[str], None], stop: Stop
) -> Pool:
    try:
        from cardhall_tournament.pools.dask.pool import DaskPool
    except ImportError:
        raise Refusal("--cluster needs the cluster extra: pip install 'cardhall[cluster]'") from None
    # Dask logs a traceback for each broken connection. The pool says it once, in plain words.
    logging.disable()
    return DaskPool(address, jobs, league_file, say, stop)
