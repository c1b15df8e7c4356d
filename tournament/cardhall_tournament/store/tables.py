"""The tables of each stage: which versions sit together, and in which order the tables come."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from cardhall_tournament.match.schedule import Table
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.format.part import Part

# The lowest number that no game of these names in this stage has in its id, nor is about to have.
_NEXT_REPLAY = """(
    SELECT coalesce(max(max(other.replay, (SELECT coalesce(max(replay), 0) FROM games
                                           WHERE table_id = other.id AND set_aside))), 0) + 1
    FROM tables AS other WHERE other.stage = :stage AND other.names = :names
)"""


class Tables(Part):
    def current(self, stage: int | None = None) -> list[StoredTable]:
        """Those that are part of the league now, in schedule order."""
        rows = self._db.execute(
            "SELECT id, stage, names FROM tables WHERE position IS NOT NULL AND stage = coalesce(?, stage)"
            " ORDER BY stage, position",
            (stage,),
        )
        return [StoredTable(id, stage, tuple(json.loads(names))) for id, stage, names in rows]

    def seat(
        self, stage: int, tables: Sequence[Table], versions: Mapping[str, int], first_replay: int, stop: Stop
    ) -> None:
        """Makes these the stage's tables. If they are other than before, later stages must be drawn again."""
        keys = [json.dumps([versions[name] for name in table]) for table in tables]
        query = "SELECT versions FROM tables WHERE stage = ? AND position IS NOT NULL ORDER BY position"
        if keys == [key for (key,) in self._db.execute(query, (stage,))]:
            return
        self._db.execute("SAVEPOINT seating")
        try:
            self.drop_stages_from(stage)
            for position, (table, key) in enumerate(zip(tables, keys)):
                stop.check()
                self._db.execute(
                    "INSERT INTO tables VALUES (NULL, :stage, :names, :versions, "
                    f"NULL, :position, max({first_replay:d}, {_NEXT_REPLAY}))"
                    " ON CONFLICT (stage, versions) DO UPDATE SET position = excluded.position",
                    {"stage": stage, "names": json.dumps(table), "versions": key, "position": position},
                )
        except Stopped:
            self._db.execute("ROLLBACK TO seating")
            raise

    def drop_stages_from(self, stage: int) -> None:
        self._db.execute("UPDATE tables SET position = NULL WHERE stage >= ?", (stage,))

    def drop_outdated(self, versions: Collection[int], by_stage: bool) -> None:
        """Those with other versions than these, and with `by_stage` their whole stages and all later ones."""
        rows = self._db.execute(
            "SELECT id, stage, versions FROM tables WHERE position IS NOT NULL"
        ).fetchall()
        stale = {
            id: stage
            for id, stage, seated in rows
            if not all(each in versions for each in json.loads(seated))
        }
        self._db.executemany("UPDATE tables SET position = NULL WHERE id = ?", [(id,) for id in stale])
        if by_stage and stale:
            self.drop_stages_from(min(stale.values()))

    def last_replay(self) -> int:
        return int(self._value("SELECT coalesce(max(replay), 0) FROM tables"))

    def replay(self, table_id: int) -> int:
        return int(self._value("SELECT replay FROM tables WHERE id = ?", table_id))

    def set_aside(self, table_id: int, deals: Iterable[int]) -> None:
        """These deals are to be played again on other cards, and so under new ids."""
        query = "UPDATE games SET set_aside = 1 WHERE table_id = ? AND deal = ? AND NOT set_aside"
        self._db.executemany(query, [(table_id, deal) for deal in deals])
        stage, names = self._row("SELECT stage, names FROM tables WHERE id = ?", table_id)
        query = f"UPDATE tables SET replay = {_NEXT_REPLAY} WHERE id = :id"
        self._db.execute(query, {"stage": stage, "names": names, "id": table_id})
