"""Opening a contest's store. The server and the process that plays each have connections of their own."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardhall_tournament.config.league import League
from cardhall_tournament.errors import Refusal
from cardhall_tournament.store.contest.entrants import Entrants
from cardhall_tournament.store.contest.ladder import LadderGames
from cardhall_tournament.store.contest.players import Players
from cardhall_tournament.store.contest.uploads import Uploads
from cardhall_tournament.store.folder import choose_journal, connected, errors
from cardhall_tournament.store.migrations import FROM_2
from cardhall_tournament.store.records import Records
from cardhall_tournament.store.schema import SCHEMA
from cardhall_tournament.store.store import Store

CONTEST_FILE = "contest.sqlite"
CONTEST_VERSION = 2  # It also covers the run's tables, so a change to those needs a migration here too.
_APPLICATION_ID = int.from_bytes(b"HalC")
_SCHEMA = """
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, team TEXT NOT NULL, columns TEXT NOT NULL,
    key TEXT NOT NULL, key_sha256 BLOB NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'active',  -- Or withdrawn, or disqualified.
    on_roster INTEGER,                      -- NULL if they were never on it, and 0 if they were taken off.
    upload_id INTEGER,                      -- The one that counts.
    chosen_at REAL NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT ''        -- Why that upload can no longer play.
);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY, entrant_id INTEGER NOT NULL, sha256 TEXT NOT NULL, size INTEGER NOT NULL,
    received_at REAL NOT NULL, status TEXT NOT NULL DEFAULT 'queued', version TEXT,
    checks TEXT NOT NULL DEFAULT '[]', is_kept INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX uploads_by_entrant ON uploads (entrant_id);
CREATE INDEX uploads_by_status ON uploads (status);
CREATE TABLE players (
    id INTEGER PRIMARY KEY,                 -- That of its row in versions.
    entrant_id INTEGER,                     -- NULL for the house's and the organiser's own bots.
    upload_id INTEGER, created_at REAL NOT NULL, is_present INTEGER NOT NULL DEFAULT 0,
    games INTEGER NOT NULL DEFAULT 0, wins INTEGER NOT NULL DEFAULT 0, points REAL NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0, faults TEXT NOT NULL DEFAULT '{}',
    rating REAL NOT NULL DEFAULT 0, error REAL, information REAL NOT NULL DEFAULT 0,
    charted_at REAL NOT NULL DEFAULT 0
);
CREATE INDEX players_by_entrant ON players (entrant_id);
CREATE INDEX versions_by_name ON versions (name, sha256);
CREATE TABLE pairs (
    player_id INTEGER, opponent_id INTEGER, points REAL NOT NULL, games INTEGER NOT NULL,
    PRIMARY KEY (player_id, opponent_id)
) WITHOUT ROWID;
CREATE TABLE appearances (
    entrant_id INTEGER, game_id INTEGER, seat INTEGER NOT NULL, place INTEGER NOT NULL,
    faulted INTEGER NOT NULL, PRIMARY KEY (entrant_id, game_id)
) WITHOUT ROWID;
CREATE TABLE history (
    player_id INTEGER, at REAL, rating REAL NOT NULL, error REAL NOT NULL, PRIMARY KEY (player_id, at)
) WITHOUT ROWID;
CREATE TABLE acts (id INTEGER PRIMARY KEY, at REAL NOT NULL, act TEXT NOT NULL, subject TEXT NOT NULL);
"""
StoreError = sqlite3.OperationalError  # As when the disk is full.


class ContestStore(Store):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.entrants, self.uploads = Entrants(db), Uploads(db)
        self.players, self.ladder = Players(db), LadderGames(db, self.games)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is read in it stays true until it is committed, at its end."""
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def hold_still(self) -> None:
        """From now on this connection reads the store as it is, though old games are being dropped."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN")

    def log(self, act: str, subject: str = "") -> None:
        self._db.execute("INSERT INTO acts VALUES (NULL, ?, ?, ?)", (time.time(), act, subject))

    def acts(self) -> list[tuple[float, str, str]]:
        """The latest first."""
        return self._db.execute("SELECT at, act, subject FROM acts ORDER BY id DESC").fetchall()

    def records_under(self, league: League) -> Records:
        return Records(self._db, league)


def create(folder: Path) -> None:
    """Makes the store or brings it up to date, and refuses one that is not for this Cardhall."""
    path = folder / CONTEST_FILE
    folder.mkdir(parents=True, exist_ok=True)
    # It holds the keys and the final's seed. Only SQLite may open it once it exists, because closing
    # any other handle on it drops all the locks of this process, and that damages the store.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    with errors(path), connected(path.resolve().as_uri()) as db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {CONTEST_VERSION};"
            db.executescript(f"BEGIN; {marks} {SCHEMA} {_SCHEMA} COMMIT;")
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise Refusal(f"{path} is not the store of a contest")
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > CONTEST_VERSION:
            raise Refusal(f"{path} has format {version}, and this Cardhall reads up to {CONTEST_VERSION}")
        if version == 1:  # It has the tables of a run's version 2.
            db.executescript(f"BEGIN; {FROM_2} PRAGMA user_version = 2; COMMIT;")
        choose_journal(db, folder)


@contextmanager
def opened(folder: Path, durable: bool = True) -> Iterator[ContestStore]:
    """A commit that is not `durable` outlasts a kill, but perhaps not a power cut."""
    with connected(f"{(folder / CONTEST_FILE).resolve().as_uri()}?mode=rw") as db:
        db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        yield ContestStore(db)
