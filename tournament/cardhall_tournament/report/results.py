"""What a run has to show, read from its store: all that the terminal, the files and the metrics use."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall_tournament.match import schedule
from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.match.transcript import transcript_command
from cardhall_tournament.report.history import on_scale
from cardhall_tournament.report.public import public_names
from cardhall_tournament.report.standings import Standings, fault_counts
from cardhall_tournament.runner.gate import Verdict, stored_verdict
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.store.counts import FaultRow
from cardhall_tournament.store.history import PastStandings
from cardhall_tournament.store.records import DamagedGame
from cardhall_tournament.store.store import Store

_EXAMPLES_OF_A_KIND = 3


class FaultExample(NamedTuple):
    bot: str
    kind: str
    game_id: str
    seat: int
    move_index: int
    # These three are private: they may hold the bot's log, its cards, or a path.
    detail: str
    log: str
    command: str  # Prints the lines that the seat was sent.


class Seed(Struct, frozen=True, omit_defaults=True):
    sha256: str
    seed: str | None = None  # None while it is a secret.


class Results:
    """Use it while the store is open. Each part is worked out when it is first asked for."""

    def __init__(self, store: Store, folder: Path, luck: bool = False) -> None:
        """With `luck`, that is taken out even if the run was played without."""
        league = store.league
        assert league
        league = replace(league, luck=True) if luck else league
        self._store, self.folder, self.league = store, folder, league
        self.tables = {table.id: table for table in store.tables.current()}
        self.lists = store.lists(league.deals)
        self.finished, self.cardhall_version = store.finished, store.cardhall_version
        self.left_out, self.records = store.left_out, store.records()
        self._version_ids = store.version_ids
        self.has_damage = False  # Among the games that have been loaded.
        self.public_names = public_names(league, self.left_out)
        groups = ([name for name in names if name in league.names] for names in store.copies)
        self.copies = [names for names in groups if len(names) > 1]

    @cached_property
    def games_stored(self) -> int:
        return self._store.counts.games(self.league.deals)

    @property
    def games_planned(self) -> int:
        return planned_games(self.league, len(self.tables))

    @cached_property
    def standings(self) -> Standings:
        return Standings(self._store, self.league, [*self.tables.values()], self.verdict)

    @property
    def games(self) -> int:
        """Those in the standings."""
        return len(self.standings.games.deal)

    @cached_property
    def faults(self) -> dict[str, dict[str, int]]:
        """By bot and kind, in all stored games, even those that do not count yet."""
        deals = {table.stage: self.league.deals for table in self.tables.values()}
        return fault_counts(self._store, self.league.names, deals)

    @cached_property
    def first_faults(self) -> list[tuple[int, int, FaultRow]]:
        return self.lists.first_faults(_EXAMPLES_OF_A_KIND)

    @cached_property
    def fault_examples(self) -> list[FaultExample]:
        """Up to three of each kind for each bot: all the first ones, then all the second ones."""
        examples = []
        for _, _, row in sorted(self.first_faults, key=lambda each: each[0]):
            _, stage, names = self.tables[row.table_id]
            game_id = schedule.game_id(stage, names, row.deal, row.seating, row.replay, row.round)
            command = transcript_command(self.folder, game_id, row.seat)
            where = game_id, row.seat, row.move_index
            examples.append(FaultExample(row.bot, row.kind, *where, row.detail, row.log, command))
        return examples

    def load(self, rows: Iterable[int], tell: Callable[[str], object] | None = None) -> Iterator[Record]:
        """Without those that are damaged, of which it can `tell`."""
        for row in rows:
            try:
                yield self.records.load(row).with_notes()
            except DamagedGame as damaged:
                self.has_damage = True
                if tell:
                    tell(f"cardhall: {damaged}")

    def rows_of(
        self, bot: str, against: str | None = None, which: str = "all", *, skip: int = 0, most: int
    ) -> list[int]:
        tables = [table for table in self.tables.values() if {bot, against or bot} <= {*table.names}]
        return self.lists.of_bot(bot, tables, which, skip, most)

    def other_seatings(self, record: Record) -> Iterator[Record]:
        """The games that the same bots played on the same cards."""
        for table in self.tables.values():
            if (table.stage, {*table.names}) == (record.stage, {*record.bots}) and record.deal:
                others = self.load(self.records.rows_of_deal(table.id, record.deal))
                yield from (each for each in others if each.seed == record.seed and each.id != record.id)

    def times_of(self, bot: str) -> MoveTimes:
        return self._store.versions.move_times(self._version_ids[bot])

    @cached_property
    def versions(self) -> dict[str, str | None]:
        """Each bot's SHA-256."""
        return {name: self._store.versions.sha256(id) for name, id in self._version_ids.items()}

    def settings_of(self, bot: str) -> dict[str, Any]:
        """Those that went into its version."""
        return self._store.versions.get(self._version_ids[bot]).settings

    @cached_property
    def seeds(self) -> list[Seed]:
        """The league's seeds, oldest first. Each is shown only once its games have all been played."""
        return [
            Seed(schedule.seed_hash(seed), seed if revealed or self.finished else None)
            for seed, revealed in self._store.seeds.in_use(self.league.deals)
        ]

    def history(self, most: int = -1) -> list[PastStandings]:
        """The latest so many, or else all of it."""
        return [on_scale(past, self.league.anchor) for past in self._store.history.latest(most)]

    @cached_property
    def verdict(self) -> Verdict | None:
        return stored_verdict(self._store, self.league) if self.league.gate else None
