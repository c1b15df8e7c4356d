"""Storing games, and finding those that are still to be played."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec

from cardhall_tournament.match.blocks import Block, Played, PlayedRound, Requests
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import CHECKSUM


class BySeat(msgspec.Struct, array_like=True, omit_defaults=True):
    """The column of that name, whose JSON the game's checksum covers."""

    seats: list[int]
    scores: tuple[int, ...]
    places: tuple[int, ...]
    requests: list[Requests]
    round: PlayedRound | None = None
    notes: dict[int, str] = {}


class Damaged(NamedTuple):
    row: int
    table_id: int
    deal: int
    seating: int
    replay: int
    round: int
    seed_is_spent: bool  # The table's games now come from another seed, or will.


class StoredGames(Part):
    def add(self, block: Block, played: Sequence[Played]) -> int:
        """Gives the row of the first. The others follow it."""
        db = self._db
        seed_id = self._value("SELECT seed_id FROM tables WHERE id = ?", block.table_id)
        first_id = self._value("SELECT coalesce(max(id), 0) + 1 FROM games")
        games, plays, faults, usage = [], [], [], []
        places: list[tuple[int, int, int]] = []
        for id, game in enumerate(played, first_id):
            scores = [score for _, score in sorted(zip(game.seats, game.scores))]
            margin, played_at_ms = scores[0] - max(scores[1:]), round(game.played_at * 1000)
            schedule = block.table_id, game.deal, game.seating
            games.append((id, *schedule, seed_id, margin, block.replay, played_at_ms, game.round_number))
            places += [(id, bot, place) for bot, place in zip(game.seats, game.places)]
            by_seat = BySeat(game.seats, game.scores, game.places, game.requests, game.round, game.notes)
            plays.append((id, msgspec.json.encode(by_seat).decode(), game.moves, game.move_seconds))
            for index, amounts in zip(game.seats, game.usage):
                for name, amount in amounts.items():
                    usage.append((id, block.bots[index].name, name, amount))
            for fault, log, at_hello in game.faults:
                bot = block.bots[game.seats[fault.seat]].name
                faults.append(
                    (id, fault.seat, bot, fault.kind, fault.move_index, fault.detail, log, at_hello)
                )
        db.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, 0, ?, ?, NULL, ?)", games)
        db.executemany("INSERT INTO places VALUES (?, ?, ?)", places)
        db.executemany("INSERT INTO plays VALUES (?, ?, ?, ?)", plays)
        db.executemany("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?)", faults)
        db.executemany("INSERT INTO usage VALUES (?, ?, ?, ?)", usage)
        db.execute(f"UPDATE games SET checksum = {CHECKSUM} WHERE id >= ?", (first_id,))
        return int(first_id)

    def missing(self, tables: Sequence[StoredTable], deals: int) -> dict[tuple[int, int], list[range]]:
        """The deals not yet played, by table id and seating."""
        rows = self._db.execute(
            """SELECT table_id, seating, min(deal), max(deal) FROM (
                   SELECT table_id, seating, deal,
                          deal - row_number() OVER (PARTITION BY table_id, seating ORDER BY deal) AS streak
                   FROM games WHERE NOT set_aside AND deal <= ? AND round <= 1
                       AND table_id IN (SELECT id FROM tables WHERE stage = ? AND position IS NOT NULL)
               ) GROUP BY table_id, seating, streak ORDER BY 3""",
            (deals, tables[0].stage),
        )
        played = defaultdict(list)
        for table_id, seating, first, last in rows:
            played[table_id, seating].append((first, last))
        missing = {}
        for table in tables:
            for seating in range(len(table.names)):
                streaks = [(0, 0), *played.get((table.id, seating), ()), (deals + 1, 0)]
                gaps = [range(before[1] + 1, after[0]) for before, after in pairwise(streaks)]
                missing[table.id, seating] = [gap for gap in gaps if gap]
        return missing

    def faulted(self, key: tuple[int, int, int]) -> set[str] | None:
        """The bots that faulted in the game of this table, deal and seating. None if it is not played."""
        rows = self._db.execute(
            "SELECT bot FROM games LEFT JOIN faults ON game_id = id AND kind != 'absent'"
            " WHERE table_id = ? AND deal = ? AND seating = ? AND NOT set_aside",
            key,
        ).fetchall()
        return {bot for (bot,) in rows if bot} if rows else None

    def unfinished_deals(self, players: int) -> dict[int, list[int]]:
        """By table id, the deals that have been played in some seatings only."""
        query = (
            "SELECT table_id, deal FROM games WHERE NOT set_aside GROUP BY table_id, deal HAVING count(*) < ?"
        )
        deals = defaultdict(list)
        for table_id, deal in self._db.execute(query, (players,)):
            deals[table_id].append(deal)
        return deals

    def damaged(self, stage: int, deals: int, stop: Stop) -> list[Damaged]:
        query = f"""SELECT games.id, table_id, deal, seating, games.replay, round,
                           games.seed_id != tables.seed_id
                               OR (SELECT revealed FROM seeds WHERE id = games.seed_id)
                    FROM games CROSS JOIN tables ON tables.id = table_id
                    WHERE games.id BETWEEN :first AND :first + 9999 AND position IS NOT NULL AND NOT set_aside
                        AND stage = :stage AND deal <= :deals AND NOT coalesce(checksum = {CHECKSUM}, 0)"""
        found = []
        for first in range(1, self._value("SELECT coalesce(max(id), 0) + 1 FROM games"), 10_000):
            stop.check()
            rows = self._db.execute(query, {"first": first, "stage": stage, "deals": deals})
            found += [Damaged(*row) for row in rows]
        return found

    def delete(self, row: int) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", (row,))
        for table in "places", "plays", "faults", "usage", "luck":
            self._db.execute(f"DELETE FROM {table} WHERE game_id = ?", (row,))
