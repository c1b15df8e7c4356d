"""The ladder's games. Their counts are kept for good, and their moves within a budget."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.games import StoredGames

# Which of an entrant's games a list shows.
GAME_FILTERS = {"all": "1", "lost": "place > 1", "faulted": "faulted"}
_PLAYERS = """SELECT value FROM games JOIN tables ON tables.id = table_id, json_each(versions)
              WHERE games.id = game_id"""
_PRUNED_AT_ONCE = 5000


class Appearance(NamedTuple):
    row: int
    seat: int
    place: int


class LadderGames(Part):
    def __init__(self, db: sqlite3.Connection, games: StoredGames) -> None:
        self._db, self._games = db, games

    def last_stage(self) -> int:
        """Each block is a stage of its own, which makes its games' ids unique."""
        return int(self._value("SELECT coalesce(max(stage), 0) FROM tables"))

    def add(self, block: Block, result: BlockResult, player_ids: Sequence[int]) -> None:
        """The games and their counts go into one transaction, so a kill can count none of them twice."""
        db, names = self._db, [bot.name for bot in block.bots]
        db.execute("INSERT INTO seeds VALUES (?, ?, 0)", (block.table_id, block.dealing.league_seed))
        values = block.table_id, block.stage, json.dumps(names), json.dumps(player_ids), block.table_id
        db.execute("INSERT INTO tables VALUES (?, ?, ?, ?, ?, 0, 1)", values)
        first_row = self._games.add(block, result.games)
        for index, id in enumerate(player_ids):
            self._add_player_counts(id, index, first_row, result, result.seconds_of(names[index]))
        places = [dict(zip(game.seats, game.places)) for game in result.games]
        for a, b in permutations(range(len(names)), 2):
            points = sum((each[a] < each[b]) + (each[a] == each[b]) / 2 for each in places)
            db.execute(
                """INSERT INTO pairs VALUES (?, ?, ?, ?) ON CONFLICT (player_id, opponent_id)
                   DO UPDATE SET points = points + excluded.points, games = games + excluded.games""",
                (player_ids[a], player_ids[b], points, len(places)),
            )
            db.execute("UPDATE players SET points = points + ? WHERE id = ?", (points, player_ids[a]))

    def _add_player_counts(
        self, id: int, index: int, first_row: int, result: BlockResult, seconds: float
    ) -> None:
        entrant_id, faults = self._row("SELECT entrant_id, faults FROM players WHERE id = ?", id)
        kinds, wins, appearances = Counter(json.loads(faults)), 0, []
        for row, game in enumerate(result.games, first_row):
            seat = game.seats.index(index)
            own = [each.fault.kind for each in game.faults if each.fault.seat == seat]
            kinds.update(own)
            wins += game.places[seat] == 1 and game.places.count(1) == 1
            appearances.append((entrant_id, row, seat, game.places[seat], bool(own)))
        if entrant_id is not None:
            self._db.executemany("INSERT INTO appearances VALUES (?, ?, ?, ?, ?)", appearances)
        self._db.execute(
            "UPDATE players SET games = games + ?, wins = wins + ?, "
            "seconds = seconds + ?, faults = ? WHERE id = ?",
            (len(result.games), wins, seconds, json.dumps(kinds), id),
        )

    def count(self) -> int:
        """With those whose moves have been dropped."""
        return int(self._value("SELECT coalesce(max(id), 0) FROM games"))

    def appearances(
        self, entrant_id: int, which: str, before: int, most: int, player_id: int | None = None
    ) -> list[Appearance]:
        """The latest first, of one of their players or of all. `before` is a row."""
        query = f"""SELECT game_id, seat, place FROM appearances
                    WHERE entrant_id = ?1 AND game_id < ?2 AND {GAME_FILTERS[which]}
                    AND (?4 IS NULL OR ?4 IN ({_PLAYERS})) ORDER BY game_id DESC LIMIT ?3"""
        return [Appearance(*row) for row in self._db.execute(query, (entrant_id, before, most, player_id))]

    def appearance(self, entrant_id: int, row: int) -> Appearance | None:
        return next(
            (each for each in self.appearances(entrant_id, "all", row + 1, 1) if each.row == row), None
        )

    def stage_of(self, row: int) -> int:
        return int(self._value("SELECT table_id FROM games WHERE id = ?", row))

    def fault_log(self, row: int, seat: int) -> str:
        query = "SELECT log FROM faults WHERE game_id = ? AND seat = ?"
        return str(self._value(query, row, seat))

    def prune(self, most_bytes: int) -> None:
        """Drops some of the oldest games if the store is larger than that. It never drops the latest."""
        db = self._db
        size, pages, free = (
            self._value(f"PRAGMA {name}") for name in ("page_size", "page_count", "freelist_count")
        )
        if size * (pages - free) <= most_bytes or not self.count():
            return
        oldest = self._value("SELECT min(id) FROM games")
        end = min(oldest + _PRUNED_AT_ONCE, (oldest + self.count()) // 2)
        tables = db.execute("SELECT DISTINCT table_id FROM games WHERE id < ?", (end,)).fetchall()
        db.execute("DELETE FROM games WHERE id < ?", (end,))
        for table in "places", "plays", "faults", "usage":
            db.execute(f"DELETE FROM {table} WHERE game_id < ?", (end,))
        db.execute(
            "DELETE FROM appearances WHERE entrant_id IN (SELECT id FROM entrants) AND game_id < ?", (end,)
        )
        for table in "seeds", "tables":
            unused = f"NOT EXISTS (SELECT 1 FROM games WHERE table_id = {table}.id AND NOT set_aside)"
            db.executemany(f"DELETE FROM {table} WHERE id = ? AND {unused}", tables)
