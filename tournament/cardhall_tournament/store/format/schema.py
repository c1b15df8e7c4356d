"""The store's SQL tables."""

import json
import zlib

import msgspec

from cardhall_tournament.config.league import ApiKey

USAGE = """
CREATE TABLE usage (
    game_id INTEGER NOT NULL, bot TEXT NOT NULL, name TEXT NOT NULL, amount NUMERIC NOT NULL,
    PRIMARY KEY (game_id, bot, name)
) WITHOUT ROWID;
"""
LUCK = """
CREATE TABLE luck (
    game_id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,         -- Of the value function.
    by_bot TEXT NOT NULL               -- In the order of the table's names. Empty for a forfeit.
);
"""
SCHEMA = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, settings TEXT NOT NULL, files TEXT NOT NULL,
    move_times TEXT NOT NULL,
    sha256 TEXT,                       -- NULL for a version of release 1.0 that has not been met since.
    spoiled INTEGER NOT NULL DEFAULT 0 -- It was edited in play, so its games are never used again.
);
CREATE TABLE seeds (id INTEGER PRIMARY KEY, seed TEXT NOT NULL, revealed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL,
    names TEXT NOT NULL,
    versions TEXT NOT NULL,
    seed_id INTEGER,                   -- For the games still to play.
    position INTEGER,                  -- In the schedule. NULL once it is no longer part of the league.
    replay INTEGER NOT NULL DEFAULT 1, -- For the ids of the games still to play.
    UNIQUE (stage, versions)
);
CREATE INDEX meetings ON tables (stage, names);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    deal INTEGER NOT NULL,
    seating INTEGER NOT NULL,
    seed_id INTEGER NOT NULL,
    margin INTEGER NOT NULL,           -- The first bot's points, less the best of the others'.
    set_aside INTEGER NOT NULL DEFAULT 0,
    replay INTEGER NOT NULL,
    played_at_ms INTEGER,              -- Since 1970. NULL for a game of release 1.0.
    checksum INTEGER,
    round INTEGER NOT NULL DEFAULT 0   -- From 1 if the game is one round, in a gate by rounds.
);
CREATE UNIQUE INDEX schedule ON games (table_id, deal, seating, round) WHERE NOT set_aside;
CREATE INDEX set_aside ON games (table_id, replay) WHERE set_aside;
CREATE TABLE places (
    game_id INTEGER NOT NULL,
    bot INTEGER NOT NULL,              -- Its index among the table's names.
    place INTEGER NOT NULL,
    PRIMARY KEY (game_id, bot)
) WITHOUT ROWID;
CREATE TABLE plays (
    game_id INTEGER PRIMARY KEY, by_seat TEXT NOT NULL, moves BLOB NOT NULL, move_seconds BLOB
);
CREATE TABLE faults (
    game_id INTEGER NOT NULL, seat INTEGER NOT NULL, bot TEXT NOT NULL, kind TEXT NOT NULL,
    move_index INTEGER NOT NULL, detail TEXT NOT NULL, log TEXT NOT NULL,
    at_hello INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (game_id, seat)
);
CREATE TABLE past_standings (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
{USAGE}
{LUCK}
"""

# The games that are part of the league now. Its parameter is the league's number of deals.
CURRENT = (
    "games JOIN tables ON tables.id = table_id AND position IS NOT NULL AND NOT set_aside AND deal <= :deals"
)
SCHEDULE_ORDER = "stage, deal, position, round, seating"
# Of the row of `games` in hand, with its play and its places.
CHECKSUM = """(
    SELECT crc32(
        CAST(by_seat AS BLOB), moves, move_seconds, games.table_id, games.deal, games.seating, games.seed_id,
        (SELECT total(place * (bot + 1)) FROM places WHERE places.game_id = games.id)
    ) FROM plays WHERE plays.game_id = games.id
)"""


def crc32(*values: object) -> int:
    checksum = 0
    for value in values:
        checksum = zlib.crc32(value if isinstance(value, bytes) else repr(value).encode(), checksum)
    return checksum


def to_json(value: object) -> str:
    """Unlike msgspec, json can write a path that is not UTF-8."""
    return json.dumps(msgspec.to_builtins(value, enc_hook=_leave_out))


def _leave_out(value: object) -> None:
    assert isinstance(value, ApiKey), value
