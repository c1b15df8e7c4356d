"""A contest's entrants, and their keys."""

import json
import secrets
import sqlite3
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from cardhall_tournament.config.league import RosterRow
from cardhall_tournament.store.format.schema import to_json
from cardhall_tournament.store.format.values import Meta, Stored

OFF_ROSTER = "off the roster"
COUNTING_UPLOAD = """(
    SELECT id FROM uploads WHERE entrant_id = entrants.id AND status = 'accepted' ORDER BY choice DESC LIMIT 1
)"""
_COLUMNS = (
    f"id, name, team, columns, key, extension, CASE on_roster WHEN 0 THEN '{OFF_ROSTER}' ELSE status END"
)


class Entrant(NamedTuple):
    id: int
    name: str
    team: str
    columns: dict[str, str]
    key: str
    extension: float | None  # Their own deadline. It counts only if it is later than everybody's.
    status: str  # active, withdrawn, disqualified, or off the roster.
    upload_id: int | None  # The one that counts.

    @property
    def is_active(self) -> bool:
        return self.status == "active"


def new_key() -> str:
    return secrets.token_hex(20)


def key_hash(key: str) -> bytes:
    """Keys are looked up and compared by this, so that the time taken tells nothing about one."""
    return sha256(key.encode(errors="replace")).digest()


class Entrants:
    # Each with its entrant's id. Nobody else may take one, as games and logs are kept under it.
    former_names = Stored[dict[str, int]]({})

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self.meta = db, Meta(db)

    def _where(self, condition: str, *values: object) -> list[Entrant]:
        query = f"SELECT {_COLUMNS}, {COUNTING_UPLOAD} FROM entrants WHERE {condition} ORDER BY id"
        rows = self._db.execute(query, values)
        return [
            Entrant(id, name, team, json.loads(columns), *rest) for id, name, team, columns, *rest in rows
        ]

    def all(self) -> list[Entrant]:
        return self._where("1")

    def get(self, id: int) -> Entrant | None:
        return next(iter(self._where("id = ?", id)), None)

    def named(self, name: str) -> Entrant | None:
        """By the name that they have, or one that they had."""
        return next(iter(self._where("name = ? OR id = ?", name, self.former_names.get(name))), None)

    def rename(self, entrant: Entrant, name: str) -> None:
        """Their versions follow them, and so keep their ratings."""
        former = self.former_names | {entrant.name: entrant.id}
        former.pop(name, None)
        self.former_names = former
        self._db.execute("UPDATE entrants SET name = ? WHERE id = ?", (name, entrant.id))
        query = "UPDATE versions SET name = ? WHERE id IN (SELECT id FROM players WHERE entrant_id = ?)"
        self._db.execute(query, (name, entrant.id))

    def remove(self, id: int) -> None:
        """Only one who has no upload and no former name."""
        self._db.execute("DELETE FROM entrants WHERE id = ?", (id,))

    def with_key(self, key: str) -> Entrant | None:
        return next(iter(self._where("key_sha256 = ?", key_hash(key))), None)

    def add(self, row: RosterRow, key: str = "") -> None:
        key = key or new_key()
        query = "INSERT INTO entrants (name, team, columns, key, key_sha256) VALUES (?, ?, ?, ?, ?)"
        self._db.execute(query, (row.name, row.team, to_json(row.columns), key, key_hash(key)))

    def follow_roster(self, roster: Sequence[RosterRow]) -> None:
        """One who is taken off it keeps their key and their uploads, in case they come back."""
        known = {entrant.name for entrant in self.all()}
        self._db.execute("UPDATE entrants SET on_roster = 0 WHERE on_roster")
        for row in roster:
            if row.name not in known:
                self.add(row)
            query = "UPDATE entrants SET on_roster = 1, team = ?, columns = ? WHERE name = ?"
            self._db.execute(query, (row.team, to_json(row.columns), row.name))

    def replace_key(self, id: int) -> None:
        key = new_key()
        self._db.execute("UPDATE entrants SET key = ?, key_sha256 = ? WHERE id = ?", (key, key_hash(key), id))

    def set_extension(self, id: int, deadline: float | None) -> None:
        self._db.execute("UPDATE entrants SET extension = ? WHERE id = ?", (deadline, id))

    def last_extension(self) -> float:
        query = (
            "SELECT coalesce(max(extension), 0) FROM entrants WHERE status = 'active' AND on_roster IS NOT 0"
        )
        return float(self._db.execute(query).fetchone()[0])

    def set_status(self, id: int, status: str) -> None:
        self._db.execute("UPDATE entrants SET status = ? WHERE id = ?", (status, id))
