"""The ladder's players, each one version of one bot, with their counts and their ratings."""

import json
import time
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cardhall_tournament.store.format.part import Part

_COLUMNS = """players.id, name, sha256, entrant_id, upload_id, is_present,
              games, wins, points, seconds, faults, rating, error, information"""


class LadderPlayer(NamedTuple):
    id: int
    name: str
    version: str
    entrant_id: int | None
    upload_id: int | None
    is_present: bool  # It is playing on the ladder now.
    games: int
    wins: int
    points: float  # The opponents that it has finished ahead of, a tie counting half.
    seconds: float  # Its share of the time that those games took.
    faults: dict[str, int]
    rating: float  # Until it has an error, that of the version before it, which serves only for pairing.
    error: float | None
    information: float


class Players(Part):
    def _where(self, condition: str, *values: object) -> list[LadderPlayer]:
        query = (
            f"SELECT {_COLUMNS} FROM players JOIN versions USING (id) WHERE {condition} ORDER BY players.id"
        )
        players = [LadderPlayer(*row) for row in self._db.execute(query, values)]
        return [player._replace(faults=json.loads(str(player.faults))) for player in players]

    def present(self) -> list[LadderPlayer]:
        return self._where("is_present")

    def of(self, entrant_id: int) -> list[LadderPlayer]:
        return self._where("entrant_id = ?", entrant_id)

    def with_version(self, name: str, version: str) -> LadderPlayer | None:
        return next(iter(self._where("name = ? AND sha256 = ?", name, version)), None)

    def add(self, version_id: int, entrant_id: int | None, upload_id: int | None) -> None:
        parent = "SELECT rating FROM players WHERE entrant_id = :entrant ORDER BY is_present DESC, id DESC"
        self._db.execute(
            f"""INSERT OR IGNORE INTO players (id, entrant_id, upload_id, created_at, rating)
                VALUES (:id, :entrant, :upload, :now, coalesce(({parent}), 0))""",
            {"id": version_id, "entrant": entrant_id, "upload": upload_id, "now": time.time()},
        )

    def set_present(self, ids: Collection[int]) -> None:
        self._db.execute("UPDATE players SET is_present = 0 WHERE is_present")
        self._db.executemany("UPDATE players SET is_present = 1 WHERE id = ?", [(id,) for id in ids])

    def start_afresh(self) -> None:
        """Their games can still be watched, but no longer count."""
        self._db.execute("DELETE FROM pairs")
        self._db.execute("DELETE FROM history")
        self._db.execute(
            """UPDATE players SET games = 0, wins = 0, points = 0, seconds = 0, faults = '{}',
                                  rating = 0, error = NULL, information = 0"""
        )

    def ratings(self) -> dict[int, float]:
        return dict(self._db.execute("SELECT id, rating FROM players"))

    def pairs(self) -> Iterable[tuple[int, int, float, int]]:
        """Each pair once: the two ids, the first one's points, and their games."""
        return self._db.execute("SELECT * FROM pairs WHERE player_id < opponent_id")

    def games_against(self, player_id: int) -> dict[int, int]:
        """By opponent."""
        return dict(
            self._db.execute("SELECT opponent_id, games FROM pairs WHERE player_id = ?", (player_id,))
        )

    def set_ratings(
        self, ratings: Iterable[tuple[float, float, int]], errors: Iterable[tuple[float, int]]
    ) -> None:
        """Each a rating, its information and the id; and an error and the id."""
        self._db.executemany("UPDATE players SET rating = ?, information = ? WHERE id = ?", ratings)
        self._db.executemany("UPDATE players SET error = ? WHERE id = ?", errors)
        # The points of a chart thin out as a version ages, so that each has a hundred or so.
        due = "is_present AND error IS NOT NULL AND :now - charted_at >= max(5, (:now - created_at) / 10)"
        now = {"now": time.time()}
        self._db.execute(f"INSERT INTO history SELECT id, :now, rating, error FROM players WHERE {due}", now)
        self._db.execute(f"UPDATE players SET charted_at = :now WHERE {due}", now)

    def history(self, entrant_id: int) -> list[tuple[float, int, float, float]]:
        """In order of time: when, which player, its rating, and its error."""
        query = """SELECT at, id, history.rating, history.error FROM players JOIN history ON player_id = id
                   WHERE entrant_id = ? ORDER BY at"""
        return self._db.execute(query, (entrant_id,)).fetchall()

    def opponents(self, player_id: int) -> list[tuple[str, float, int]]:
        """For each bot, over all its versions: its name, the player's points against it, and their games."""
        query = """SELECT name, total(points), sum(games) FROM pairs JOIN versions ON id = opponent_id
                   WHERE player_id = ? GROUP BY name ORDER BY 3 DESC, name"""
        return self._db.execute(query, (player_id,)).fetchall()
