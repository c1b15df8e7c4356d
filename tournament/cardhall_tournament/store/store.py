"""A run's store, in its parts. Nothing is kept until `commit`."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from cardhall_tournament.config.league import Broken, League
from cardhall_tournament.store.counts import Counts
from cardhall_tournament.store.format.first_versions import FirstRelease
from cardhall_tournament.store.format.values import Meta, Stored
from cardhall_tournament.store.games import StoredGames
from cardhall_tournament.store.history import History
from cardhall_tournament.store.lists import GameLists
from cardhall_tournament.store.luck import StoredLuck
from cardhall_tournament.store.records import Records
from cardhall_tournament.store.seeds import Seeds
from cardhall_tournament.store.tables import Tables
from cardhall_tournament.store.versions import Versions
from cardhall_tournament.versions.in_place import Outputs


class Store:
    league = Stored[League | None](None)  # As it was last run, without those left out.
    left_out = Stored[list[Broken]]([])
    version_ids = Stored[dict[str, int]]({}, "versions")  # By bot, the version that it had last.
    copies = Stored[list[list[str]]]([])  # The groups of bots that are one version.
    outputs = Stored[dict[str, Outputs]]({})
    finished = Stored[bool](False)
    cardhall_version = Stored[str]("")

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self.meta = db, Meta(db)
        self.versions, self.tables, self.seeds = Versions(db), Tables(db), Seeds(db)
        self.games, self.counts, self.luck = StoredGames(db), Counts(db), StoredLuck(db)
        self.history, self.first_release = History(db), FirstRelease(db)

    def commit(self) -> None:
        self._db.commit()

    def records(self) -> Records:
        league = self.league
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
