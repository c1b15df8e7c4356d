"""Each game's luck, which is worked out once, some time after the game."""

from collections.abc import Sequence

from msgspec import json

from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import CURRENT

ByBot = tuple[float, ...]


class StoredLuck(Part):
    def unjudged(self, deals: int, revision: int, after: int, most: int) -> list[int]:
        """The rows of the first such games beyond the row `after`."""
        query = f"""SELECT games.id FROM {CURRENT.replace("JOIN", "CROSS JOIN")}
                    LEFT JOIN luck ON game_id = games.id AND revision = :revision
                    WHERE games.id > :after AND game_id IS NULL ORDER BY games.id LIMIT :most"""
        given = {"deals": deals, "revision": revision, "after": after, "most": most}
        return [row for (row,) in self._db.execute(query, given)]

    def add(self, row: int, revision: int, by_bot: Sequence[float]) -> None:
        rounded = json.encode([round(each, 5) + 0.0 for each in by_bot]).decode()
        self._db.execute("INSERT OR REPLACE INTO luck VALUES (?, ?, ?)", (row, revision, rounded))

    def by_row(self) -> dict[int, ByBot]:
        rows = self._db.execute("SELECT game_id, by_bot FROM luck WHERE by_bot != '[]'")
        return {row: json.decode(text, type=ByBot) for row, text in rows}

    def of_deal(self, table: StoredTable, deal: int, revision: int) -> list[ByBot] | None:
        """None until all its games have been judged."""
        query = """SELECT by_bot FROM games LEFT JOIN luck ON game_id = id AND revision = ?
                   WHERE table_id = ? AND deal = ? AND NOT set_aside ORDER BY round, seating"""
        texts = [text for (text,) in self._db.execute(query, (revision, table.id, deal))]
        return None if None in texts else [json.decode(text, type=ByBot) for text in texts]
