"""The league's seeds. A secret one is revealed at the end, and no game is dealt from it after that."""

import os
from collections.abc import Sequence

from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import CURRENT


class Seeds(Part):
    def add(self, given: str | None) -> None:
        self._db.execute("INSERT INTO seeds (seed) VALUES (?)", (given or os.urandom(16).hex(),))

    def for_table(self, table: StoredTable, given: str | None) -> str:
        """The seed of the table's missing games."""
        query = (
            "SELECT seed FROM tables JOIN seeds ON seeds.id = seed_id WHERE tables.id = ? AND NOT revealed"
        )
        if not self._row(query, table.id):
            if not self._row("SELECT 1 FROM seeds WHERE NOT revealed AND seed = coalesce(?, seed)", given):
                self.add(given)
            latest = "SELECT max(id) FROM seeds WHERE seed = coalesce(?, seed)"
            self._db.execute(f"UPDATE tables SET seed_id = ({latest}) WHERE id = ?", (given, table.id))
        return str(self._value(query, table.id))

    def renew(self, tables: Sequence[StoredTable]) -> None:
        """Their missing games get cards that nobody has seen, even if some of those games were begun."""
        if tables:
            self.add(None)
            query = "UPDATE tables SET seed_id = (SELECT max(id) FROM seeds) WHERE id = ?"
            self._db.executemany(query, [(table.id,) for table in tables])

    def reveal(self) -> bool:
        """Whether any was still secret."""
        return bool(self._db.execute("UPDATE seeds SET revealed = 1 WHERE NOT revealed").rowcount)

    def in_use(self, deals: int) -> list[tuple[str, bool]]:
        """Those of the league as it is now, oldest first, each with whether it has been revealed."""
        query = f"""SELECT seed, revealed FROM seeds WHERE id IN (
                        SELECT games.seed_id FROM {CURRENT}
                        UNION SELECT seed_id FROM tables WHERE position IS NOT NULL
                    ) ORDER BY id"""
        return [(seed, bool(revealed)) for seed, revealed in self._db.execute(query, {"deals": deals})]
