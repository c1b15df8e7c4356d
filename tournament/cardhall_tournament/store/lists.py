"""Lists of games for the pages.

They are in the order of their deals, so that when a league is given more deals, each list only grows at
its end.
"""

import json
import sqlite3
from collections.abc import Sequence

from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.counts import FaultRow
from cardhall_tournament.store.format.schema import CURRENT

_DEAL_ORDER = "deal, stage, position, round, seating"
# A list that ends within a deal must not favour the bots whose tables come first in the schedule.
_MIXED_ORDER = "deal, (position + stage * 7919) * 2654435761 % 4294967296, stage, round, seating"
_PLACE = "(SELECT place FROM places WHERE game_id = games.id AND bot = json_extract(own.value, '$[1]'))"
# Which of a bot's games a list shows. To win is to take first place alone.
GAME_FILTERS = {
    "all": "1",
    "won": f"{_PLACE} = 1 AND (SELECT count(*) FROM places WHERE game_id = games.id AND place = 1) = 1",
    "lost": f"{_PLACE} > 1",
    "faulted": "EXISTS (SELECT 1 FROM faults WHERE game_id = games.id AND bot = :bot)",
}


class GameLists:
    """A game is known here by its row. `deals` is the league's number of deals."""

    def __init__(self, db: sqlite3.Connection, deals: int) -> None:
        self._db, self._deals = db, deals

    def first(self, most: int) -> list[int]:
        query = f"SELECT games.id FROM {CURRENT} AND deal <= :most ORDER BY {_MIXED_ORDER} LIMIT :most"
        return [row for (row,) in self._db.execute(query, {"deals": self._deals, "most": most})]

    def of_bot(self, bot: str, tables: Sequence[StoredTable], which: str, skip: int, most: int) -> list[int]:
        """Its games at these tables."""
        query = f"""SELECT games.id FROM json_each(:tables) AS own
                    CROSS JOIN tables ON tables.id = json_extract(own.value, '$[0]')
                    CROSS JOIN games ON table_id = tables.id AND NOT set_aside AND deal <= :deals
                    WHERE {GAME_FILTERS[which]} ORDER BY {_DEAL_ORDER} LIMIT :most OFFSET :skip"""
        own = json.dumps([(table.id, table.names.index(bot)) for table in tables])
        values = {"tables": own, "bot": bot, "deals": self._deals, "most": most, "skip": skip}
        return [row for (row,) in self._db.execute(query, values)]

    def first_faults(self, most: int) -> list[tuple[int, int, FaultRow]]:
        """At most so many of each kind for each bot, each with its number among those, and its game."""
        query = f"""SELECT number, game_id, table_id, deal, seating, replay,
                           bot, kind, seat, move_index, detail, log, round FROM (
                        SELECT table_id, {_DEAL_ORDER}, games.replay, faults.rowid AS fault,
                               row_number() OVER (PARTITION BY bot, kind ORDER BY {_DEAL_ORDER}) AS number
                        FROM {CURRENT} JOIN faults ON game_id = games.id AND kind != 'retired'
                    ) JOIN faults ON faults.rowid = fault
                    WHERE number <= :most ORDER BY {_DEAL_ORDER}, seat"""
        rows = self._db.execute(query, {"deals": self._deals, "most": most})
        return [(number, row, FaultRow(*fault)) for number, row, *fault in rows]
