"""Reading games back from the store, as records."""

import json
import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from cardhall.engine.errors import quote
from cardhall.engine.record import RECORD_VERSION, Fault, Record, Result
from cardhall.serialization.times import rfc_3339
from cardhall_tournament.config.league import League, Limits
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match import schedule
from cardhall_tournament.match.blocks import Requests, unpack_moves
from cardhall_tournament.match.move_times import unpack_ms
from cardhall_tournament.match.schedule import Table
from cardhall_tournament.match.transcript import lines_sent
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import CHECKSUM, CURRENT, SCHEDULE_ORDER
from cardhall_tournament.store.games import BySeat

_GAME_ID = "([0-9a-f]+)-([0-9]{1,9})-([0-9])(?:-([0-9]{1,9}))?(?:-r([0-9]{1,9}))?"


class DamagedGame(Refusal):
    def __init__(self, game_id: str) -> None:
        super().__init__(f"the stored game {game_id} is damaged; running the league again replaces it")


class StoredGame(NamedTuple):
    record: Record  # It has no notes, since each is private to its bot's owner.
    # These three are by seat.
    requests: list[Requests]
    limits: list[Limits]
    failed_hello: set[int]
    notes: dict[int, str]  # By the index of the move.

    def with_notes(self) -> Record:
        notes = tuple(
            self.notes.get(index, "") for index in range(len(self.record.moves) if self.notes else 0)
        )
        return replace(self.record, notes=notes) if notes else self.record

    def transcript(self, seat: int, move: int | None = None) -> list[bytes]:
        return lines_sent(
            self.record, seat, self.limits[seat], self.requests[seat], seat in self.failed_hello, move
        )


class _Table(NamedTuple):
    stage: int
    names: Table
    versions: list[int]
    is_current: bool


class Records(Part):
    """A game is known here by its row. `load` raises DamagedGame."""

    def __init__(self, db: sqlite3.Connection, league: League) -> None:
        self._db, self.league = db, league
        self._table, self._version = lru_cache(1000)(self._read_table), lru_cache(1000)(self._read_version)

    def _read_table(self, id: int) -> _Table:
        query = "SELECT stage, names, versions, position IS NOT NULL FROM tables WHERE id = ?"
        stage, names, versions, is_current = self._row(query, id) or (0, "[]", "[]", False)
        return _Table(stage, tuple(json.loads(names)), json.loads(versions), is_current)

    def _read_version(self, id: int) -> tuple[str, Limits]:
        sha256, settings = self._row("SELECT sha256, settings FROM versions WHERE id = ?", id)
        return sha256, Limits(**json.loads(settings)["limits"])

    @property
    def all_names(self) -> list[str]:
        """With the bots that have left the league."""
        return [name for (name,) in self._db.execute("SELECT DISTINCT name FROM versions ORDER BY name")]

    def rows(self, bot: str | None = None, superseded: bool = False) -> Iterator[int]:
        """The league's games in schedule order, and then, if asked, the others, oldest first."""
        queries = [f"SELECT games.id, table_id FROM {CURRENT} ORDER BY {SCHEDULE_ORDER}"]
        if superseded:
            queries.append(f"SELECT id, table_id FROM games WHERE id NOT IN (SELECT games.id FROM {CURRENT})")
        for query in queries:
            for row, table_id in self._db.execute(query, {"deals": self.league.deals}):
                if bot is None or bot in self._table(table_id).names:
                    yield row

    def rows_of_deal(self, table_id: int, deal: int) -> list[int]:
        query = (
            "SELECT id FROM games WHERE table_id = ? AND deal = ? AND NOT set_aside ORDER BY round, seating"
        )
        return [row for (row,) in self._db.execute(query, (table_id, deal))]

    def names_at(self, row: int) -> Table:
        return self._table(self._value("SELECT table_id FROM games WHERE id = ?", row)).names

    def find(self, game_id: str) -> StoredGame:
        """Any game that was ever stored, superseded or not."""
        if parts := re.fullmatch(_GAME_ID, game_id):
            label, deal, seating, replay, round = parts.groups()
            numbers = int(deal), int(seating), int(replay or 1), int(round or 0)
            query = "SELECT id FROM games WHERE (table_id, deal, seating, replay, round) = (?, ?, ?, ?, ?)"
            for id, stage, names in self._db.execute("SELECT id, stage, names FROM tables"):
                if schedule.table_label(stage, json.loads(names)) == label:
                    for (row,) in self._db.execute(query, (id, *numbers)):
                        return self.load(row)
        raise Refusal(f"this run has no game {quote(game_id)}; each record of `cardhall export` has its id")

    def load(self, row: int) -> StoredGame:
        query = f"""SELECT table_id, deal, seating, seed_id, replay, round, set_aside, played_at_ms,
                           checksum = {CHECKSUM}
                    FROM games WHERE id = ?"""
        table_id, deal, seating, seed_id, replay, round, set_aside, played_at_ms, is_whole = self._row(
            query, row
        )
        stage, names, version_ids, is_current = self._table(table_id)
        game_id = schedule.game_id(stage, names, deal, seating, replay, round)
        if not is_whole:
            raise DamagedGame(game_id)
        query = "SELECT by_seat, moves, move_seconds FROM plays WHERE game_id = ?"
        by_seat, moves, move_seconds = self._row(query, row)
        seats, scores, places, requests, one_round, notes = astuple(msgspec.json.decode(by_seat, type=BySeat))
        query = "SELECT seat, kind, move_index, detail, at_hello FROM faults WHERE game_id = ? ORDER BY 3, 1"
        faults = self._db.execute(query, (row,)).fetchall()
        hashes, limits = zip(*(self._version(version_ids[index]) for index in seats))
        league = self.league
        (seed,) = self._row("SELECT seed FROM seeds WHERE id = ?", seed_id)
        luck = json.loads(self._value("SELECT coalesce(max(by_bot), '[]') FROM luck WHERE game_id = ?", row))
        record = Record(
            format_version=RECORD_VERSION,
            game=league.game,
            players=league.players,
            seed=schedule.dealing_of(league, seed).game_seed(stage, deal, names, seating, round),
            options=league.options,
            deals=(),
            start=one_round.start if one_round else None,
            moves=tuple(unpack_moves(moves)),
            bots=tuple(names[index] for index in seats),
            id=game_id,
            stage=stage,
            deal=deal,
            result=Result(scores, places, tuple(Fault(*fault[:4]) for fault in faults)),
            seating=seating,
            versions=() if played_at_ms is None else hashes,
            played_at=None if played_at_ms is None else rfc_3339(played_at_ms / 1000),
            move_ms=unpack_ms(move_seconds or b""),
            superseded=None if is_current and not set_aside and deal <= league.deals else True,
            luck=tuple(luck[index] for index in seats) if luck else (),
        )
        return StoredGame(record, requests, list(limits), {fault[0] for fault in faults if fault[4]}, notes)
