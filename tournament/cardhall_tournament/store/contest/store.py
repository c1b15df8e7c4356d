"""Opening a contest's store. The server and the process that plays each have connections of their own."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardhall_tournament.config.league import League
from cardhall_tournament.store.contest.entrants import Entrants
from cardhall_tournament.store.contest.ladder import LadderGames
from cardhall_tournament.store.contest.players import Players
from cardhall_tournament.store.contest.uploads import Uploads
from cardhall_tournament.store.format.migrations import FROM_2
from cardhall_tournament.store.format.opening import Format, Migration, open_store
from cardhall_tournament.store.format.schema import LUCK, SCHEMA, USAGE
from cardhall_tournament.store.records import Records
from cardhall_tournament.store.store import Store
from cardhall_tournament.versions.version import Contents

CONTEST_FILE = "contest.sqlite"
_ENTRANTS = """
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, team TEXT NOT NULL, columns TEXT NOT NULL,
    key TEXT NOT NULL, key_sha256 BLOB NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'active',  -- Or withdrawn, or disqualified.
    on_roster INTEGER                       -- NULL if they were never on it, and 0 if they were taken off.
);
"""
_EXTENSIONS = "ALTER TABLE entrants ADD COLUMN extension REAL;"
_SCHEMA = """
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY, entrant_id INTEGER NOT NULL, sha256 TEXT NOT NULL, size INTEGER NOT NULL,
    received_at REAL NOT NULL, status TEXT NOT NULL DEFAULT 'queued', version TEXT,
    checks TEXT NOT NULL DEFAULT '[]', is_kept INTEGER NOT NULL DEFAULT 1,
    choice INTEGER NOT NULL DEFAULT 0,      -- Of an entrant's accepted uploads, the highest one counts.
    has_passed INTEGER NOT NULL DEFAULT 0,  -- Under some conditions, if not under today's.
    is_stale INTEGER NOT NULL DEFAULT 0,    -- Its verdict is from other conditions, or its copy has gone.
    is_remote INTEGER NOT NULL DEFAULT 0    -- Its file only tells of a bot on the entrant's own machine.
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
_FROM_2 = f"""
ALTER TABLE uploads ADD COLUMN choice INTEGER NOT NULL DEFAULT 0;
ALTER TABLE uploads ADD COLUMN has_passed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE uploads ADD COLUMN is_stale INTEGER NOT NULL DEFAULT 0;
UPDATE uploads SET choice = 2 * id, has_passed = status = 'accepted';
UPDATE uploads SET choice = 1 + 2 * (
    SELECT max(other.id) FROM uploads AS other JOIN entrants ON entrants.id = other.entrant_id
    WHERE upload_id = uploads.id AND (other.has_passed OR other.received_at <= chosen_at)
) WHERE id IN (SELECT upload_id FROM entrants);
-- Version 2 checked nothing again when the limits changed, but it made a new version then.
UPDATE uploads SET is_stale = has_passed
    AND version NOT IN (SELECT sha256 FROM players JOIN versions USING (id) WHERE is_present);
ALTER TABLE entrants RENAME TO old_entrants;
{_ENTRANTS}
INSERT INTO entrants SELECT id, name, team, columns, key, key_sha256, status, on_roster FROM old_entrants;
DROP TABLE old_entrants;
"""
_FROM_3 = f"""
{USAGE}
{LUCK}
{_EXTENSIONS}
ALTER TABLE uploads ADD COLUMN is_remote INTEGER NOT NULL DEFAULT 0;
"""
# It has a run's tables too, so a change to those needs a migration here. Version 1 had a run's version 2.
_FORMAT = Format(
    "a contest",
    b"HalC",
    SCHEMA + _ENTRANTS + _EXTENSIONS + _SCHEMA,
    (*map(Migration, (FROM_2, _FROM_2, _FROM_3)),),
)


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

    def add_player(self, name: str, contents: Contents, entrant_id: int | None, upload_id: int | None) -> int:
        """A version that has played before is the same player again."""
        id = self.versions.find(name, contents.sha256) or self.versions.add(name, contents)
        self.players.add(id, entrant_id, upload_id)
        return id

    def checked_versions(self, archives: dict[str, str]) -> dict[str, Contents]:
        """From the SHA-256 of each bot's upload, what that held when it was last checked."""
        query = """SELECT versions.id FROM uploads JOIN versions ON versions.sha256 = version
                   WHERE name = ? AND uploads.sha256 = ?"""
        return {
            each[0]: self.versions.get(id)
            for each in archives.items()
            for (id,) in self._db.execute(query, each)
        }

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
    # It holds the keys and the final's seed. Only SQLite may open it once it exists, because closing
    # any other handle on it drops all the locks of this process, and that damages the store.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    with open_store(path, _FORMAT, upgrade=True):
        pass


@contextmanager
def opened(folder: Path, durable: bool = True) -> Iterator[ContestStore]:
    """A commit that is not `durable` outlasts a kill, but perhaps not a power cut."""
    with open_store(folder / CONTEST_FILE, _FORMAT) as db:
        db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        db.execute("PRAGMA wal_autocheckpoint = 0")  # See `checkpoint`.
        yield ContestStore(db)


def checkpoint(folder: Path) -> None:
    """Moves the write-ahead log into the store, while nobody may write.

    Before SQLite 3.51.3, a checkpoint that races another connection's write can damage the store.
    """
    with opened(folder) as store, store.transaction(), open_store(folder / CONTEST_FILE, _FORMAT) as db:
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")
