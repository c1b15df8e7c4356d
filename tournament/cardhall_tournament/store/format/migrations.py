"""The format of a run's store, and the steps that bring an older one up to date."""

import json
import sqlite3
import zlib
from hashlib import sha256

from cardhall_tournament.config.league import Broken
from cardhall_tournament.store.format.first_versions import FirstRelease
from cardhall_tournament.store.format.opening import Format, Migration
from cardhall_tournament.store.format.schema import CHECKSUM, LUCK, SCHEMA, USAGE, to_json
from cardhall_tournament.store.format.values import Meta

_FROM_1 = """
ALTER TABLE versions ADD COLUMN sha256 TEXT;
ALTER TABLE versions ADD COLUMN spoiled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plays ADD COLUMN move_seconds BLOB;
ALTER TABLE faults ADD COLUMN at_hello INTEGER NOT NULL DEFAULT 0;
UPDATE faults SET at_hello = detail LIKE 'at hello, %';

-- Version 1 gave one id to all the games of the same names, deal and seating. The current game keeps it.
ALTER TABLE tables ADD COLUMN replay INTEGER NOT NULL DEFAULT 1;
CREATE INDEX meetings ON tables (stage, names);
CREATE TEMP TABLE replays (
    table_id INTEGER, set_aside_from INTEGER, replay INTEGER, PRIMARY KEY (table_id, set_aside_from)
);
INSERT INTO replays
    SELECT id, set_aside_from,
           row_number() OVER (PARTITION BY stage, names ORDER BY set_aside_from, position IS NULL, id DESC)
    FROM tables JOIN (
        SELECT id, 0 AS set_aside_from FROM tables UNION SELECT table_id, seed_id FROM games WHERE set_aside
    ) USING (id);
UPDATE tables SET replay = (SELECT replay FROM replays WHERE table_id = tables.id AND NOT set_aside_from);

DROP INDEX schedule;
ALTER TABLE games RENAME TO old_games;
CREATE TABLE games (
    id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, deal INTEGER NOT NULL, seating INTEGER NOT NULL,
    seed_id INTEGER NOT NULL, margin INTEGER NOT NULL, set_aside INTEGER NOT NULL DEFAULT 0,
    replay INTEGER NOT NULL, played_at_ms INTEGER, checksum INTEGER
);
INSERT INTO games SELECT id, old_games.table_id, deal, seating, seed_id, margin, set_aside, replay, NULL, NULL
    FROM old_games JOIN replays
        ON replays.table_id = old_games.table_id AND set_aside_from = set_aside * seed_id;
CREATE UNIQUE INDEX schedule ON games (table_id, deal, seating) WHERE NOT set_aside;
CREATE INDEX set_aside ON games (table_id, replay) WHERE set_aside;

-- Version 1 kept a game's places as one number, with a digit for each bot.
CREATE TABLE places (
    game_id INTEGER NOT NULL, bot INTEGER NOT NULL, place INTEGER NOT NULL, PRIMARY KEY (game_id, bot)
) WITHOUT ROWID;
INSERT INTO places SELECT id, column1, CAST(substr(old_games.places, column1 + 1, 1) AS INTEGER)
    FROM old_games JOIN (VALUES (0), (1), (2), (3), (4), (5)) ON column1 < length(old_games.places);
DROP TABLE old_games;
DROP TABLE replays;
"""
FROM_2 = """
ALTER TABLE games ADD COLUMN round INTEGER NOT NULL DEFAULT 0;
DROP INDEX schedule;
CREATE UNIQUE INDEX schedule ON games (table_id, deal, seating, round) WHERE NOT set_aside;
CREATE TABLE past_standings (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
"""


def _convert_version_1(db: sqlite3.Connection, last_written: float) -> None:
    db.create_function("is_whole", 2, _is_whole)
    is_whole = "SELECT is_whole(CAST(by_seat AS BLOB), moves) FROM plays WHERE game_id = games.id"
    db.execute(f"UPDATE games SET checksum = {CHECKSUM} WHERE ({is_whole})")
    for id, files in db.execute("SELECT id, files FROM versions").fetchall():
        digests = {name: digest or sha256().hexdigest() for name, digest in json.loads(files).items()}
        db.execute("UPDATE versions SET files = ? WHERE id = ?", (to_json(digests), id))
    meta = Meta(db)
    meta.write("left_out", [Broken(name, cause, False) for name, cause in meta.read("left_out", {}).items()])
    FirstRelease(db).last_written = last_written


def _is_whole(by_seat: bytes, moves: bytes) -> bool:
    try:
        json.loads(by_seat)
        zlib.decompress(moves)
    except (ValueError, TypeError, zlib.error):
        return False
    return True


RUN_FORMAT = Format(
    "a run",
    b"Hall",
    SCHEMA,
    (Migration(_FROM_1, _convert_version_1), Migration(FROM_2), Migration(USAGE + LUCK)),
)
