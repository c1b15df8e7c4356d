"""A run's folder and its store. Of its files, only those in `public/` are fit to publish.

- `report.html`: The report, which is one file that needs no server or network.
- `summary.md`: The results in short, for a job summary or a comment on a pull request.
- `junit.xml`: The results for any CI system that shows tests.
- `standings.json`, `standings.csv`: The standings, for programs and spreadsheets.
- `verdict.json`: A gate's answer and figures.
- `metrics.prom`: The league's Prometheus metrics, as they stood at the end.
- `public/`: The files that `report --public` writes, for you to publish.
- `entrants/`: The pages that `report --for` writes for single entrants.
- `reviews/`, `similar/`: What `review` and `similar` have found.
- `logs/`: Each bot's standard error.
- `results.sqlite`: The store, with every game and the seed. Read it with `cardhall export`. It needs SQLite
  3.25 or later.
- `bots/`, `libraries/`: The copies of the bots, and their Python libraries. If you delete them, the next run
  makes them again.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.store.format.migrations import RUN_FORMAT
from cardhall_tournament.store.format.opening import errors, open_store
from cardhall_tournament.store.store import Store
from cardhall_tournament.versions.unpacking import remove


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    """The store, made or brought up to date if need be. Only one run at a time may have it."""
    path = folder / STORE_FILE
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file; give --out a folder")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists() and any(not each.name.startswith(".") for each in folder.iterdir()):
        raise Refusal(f"{folder} holds files that are not a run's; give --out a new or empty folder")
    with locked(folder), open_store(path, RUN_FORMAT, upgrade=True) as db:
        store = Store(db)
        try:
            yield store
        finally:
            with suppress(Failure, Refusal, OSError), errors(path):
                db.rollback()
                if is_new and store.league is None:
                    remove(folder)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """The store as it is at this moment, even while a run goes on. It is never changed."""
    if not (folder / STORE_FILE).is_file():
        raise Refusal(f"{folder} is not a run's folder: it has no {STORE_FILE}")
    with open_store(folder / STORE_FILE, RUN_FORMAT) as db:
        db.execute("BEGIN")
        store = Store(db)
        if store.league is None:
            raise Refusal(f"the run in {folder} has not started yet")
        yield store


@contextmanager
def locked(folder: Path, name: str = ".lock", wait: bool = False) -> Iterator[None]:
    """Over NFS, other machines see the lock only of a file that is open for writing."""
    with (folder / name).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(
                f"another run is using {folder}; wait for it, or give this one another --out"
            ) from None
        yield
