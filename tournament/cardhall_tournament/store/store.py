"""A run's store, in its parts. Nothing is kept until `commit`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from cardhall_tournament.config.league import League, LeftOut
from cardhall_tournament.store.counts import Counts
from cardhall_tournament.store.games import StoredGames
from cardhall_tournament.store.history import History
from cardhall_tournament.store.lists import GameLists
from cardhall_tournament.store.records import Records
from cardhall_tournament.store.schema import to_json
from cardhall_tournament.store.seeds import Seeds
from cardhall_tournament.store.tables import Tables
from cardhall_tournament.store.versions import Versions


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.versions, self.tables, self.seeds = Versions(db), Tables(db), Seeds(db)
        self.games, self.counts = StoredGames(db), Counts(db)
        self.history = History(db)

    def commit(self) -> None:
        self._db.commit()

    def get(self, key: str, default: Any) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def put(self, key: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))

    def league(self) -> League | None:
        stored: League | None = msgspec.convert(self.get("league", None), League | None)
        return stored

    def left_out(self) -> list[LeftOut]:
        return msgspec.convert(self.get("left_out", []), list[LeftOut])

    def records(self) -> Records:
        league = self.league()
        assert league, "a store is read only once its run has started"
        return Records(self._db, league)

    def lists(self, deals: int) -> GameLists:
        return GameLists(self._db, deals)

    @contextmanager
    def as_it_is_now(self) -> Iterator[int]:
        """For a reader that keeps the store open: between two such reads it holds up no run.

        Gives a number that changes whenever a run has written.
        """
        self.commit()
        self._db.execute("BEGIN")
        try:
            yield self._db.execute("PRAGMA data_version").fetchone()[0]
        finally:
            self.commit()
