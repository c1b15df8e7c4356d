"""The versions of each bot that have played. Games belong to a version, so a change destroys nothing."""

import json

import msgspec

from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import to_json
from cardhall_tournament.versions.version import Contents


class Versions(Part):
    def find(self, name: str, sha256: str, last: int | None = None) -> int | None:
        """Several versions of the store's version 1 may have come to one hash. Then it is the `last` used."""
        query = "SELECT id FROM versions WHERE name = ? AND sha256 = ? AND NOT spoiled ORDER BY id IS ? DESC"
        return next((id for (id,) in self._db.execute(query, (name, sha256, last))), None)

    def add(self, name: str, contents: Contents) -> int:
        values = name, *map(to_json, (contents.settings, contents.files, MoveTimes())), contents.sha256
        return self._db.execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, 0)", values).lastrowid or 0

    def get(self, id: int) -> Contents:
        row = self._row("SELECT settings, files FROM versions WHERE id = ?", id)
        return Contents(*map(json.loads, row))

    def sha256(self, id: int) -> str | None:
        found: str | None = self._value("SELECT sha256 FROM versions WHERE id = ?", id)
        return found

    def spoil(self, id: int) -> None:
        self._db.execute("UPDATE versions SET spoiled = 1 WHERE id = ?", (id,))

    def move_times(self, id: int) -> MoveTimes:
        row = self._row("SELECT move_times FROM versions WHERE id = ?", id)
        return msgspec.json.decode(row[0], type=MoveTimes)

    def add_move_times(self, id: int, times: MoveTimes) -> None:
        total = self.move_times(id)
        total.add(times)
        self._db.execute("UPDATE versions SET move_times = ? WHERE id = ?", (to_json(total), id))
