"""One run of a league: from what the store holds, play what is missing until it is done or stopped.

It sets no signal handler and changes no logging, so any program may call it, from any thread.
"""

from msgspec.structs import replace

from cardhall import __version__
from cardhall_tournament.config.league import League
from cardhall_tournament.match import schedule
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.runner.admission import Admitted, admit, check_size, tell_copies
from cardhall_tournament.runner.changes import keep_outputs, note_edits, read_field, register
from cardhall_tournament.runner.gate import GateTest, Verdict
from cardhall_tournament.runner.same_run import check_same_field, check_same_run
from cardhall_tournament.runner.settings import Progress, Settings
from cardhall_tournament.runner.stage_player import StagePlayer
from cardhall_tournament.scheduling.formats import scheduler_for
from cardhall_tournament.scheduling.scheduler import Match, StoredTable
from cardhall_tournament.stop import Stopped
from cardhall_tournament.store.store import Store


class LeagueRun:
    def __init__(
        self, league: League, store: Store, pool: Pool, settings: Settings, progress: Progress
    ) -> None:
        """Builds and checks the bots, and finds out which have changed.

        Raises Stopped if it is told to stop.
        """
        self._store, self._pool, self._settings, self._progress = store, pool, settings, progress
        stored = store.league()
        check_size(league)
        check_same_run(league, stored, settings.folder)
        self._field = field = read_field(league, store, settings)
        copies = field.copies()
        tell_copies(copies, progress.say)
        self._is_skipped = bool(copies and league.gate and league.gate.skip_identical)
        self._admitted = self._admit(league)
        if league.gate and league.gate.skip_identical and not copies:
            progress.say(f"the two bots differ in {', '.join(field.gate_differences()[:3])}")
        self._league = league = self._admitted.league
        left_out = {each.name for each in self._admitted.left_out + store.left_out()}
        check_same_field(league, stored, left_out, settings.folder)
        if stored and league.has_stages and stored.names != league.names:
            progress.say("other bots can play than before, so the pairings are drawn again")
            store.tables.drop_stages_from(1)
        self._version_ids = register(league, field, store, progress.say)
        store.put("league", league)
        store.put("left_out", self._admitted.left_out)
        store.put("copies", copies)
        store.put("cardhall_version", __version__)
        self.failure = ""  # Why it could not go on.
        self.verdict: Verdict | None = None  # Of a gate that has got as far as its table.

    def _admit(self, league: League) -> Admitted:
        if self._is_skipped:
            keep_outputs(self._field, self._store)
            return Admitted(replace(league, bots=tuple(self._field.bots)), {}, [], None)
        try:
            return admit(league, self._field, self._pool, self._settings, self._progress.say)
        finally:
            keep_outputs(self._field, self._store)  # What the builds wrote, even if one of them failed.
            self._store.commit()

    def play(self) -> None:
        """Plays until the league is finished, the settings' `stop` is due, or there is a `failure`."""
        store, say = self._store, self._progress.say
        player = StagePlayer(
            self._admitted, self._version_ids, store, self._pool, self._settings, self._progress
        )
        try:
            self._play_stages(player)
        except Stopped:
            store.tables.drop_outdated({*self._version_ids.values()}, by_stage=self._league.has_stages)
            store.put("finished", False)
        self.failure, self.verdict = player.failure, player.gate.verdict() if player.gate else None
        self._pool.close()
        store.commit()
        if player.has_played:
            note_edits(self._field, self._version_ids, store, say)
            store.commit()
        elif store.get("finished", False) and not self._is_skipped:
            afresh = "" if self._league.roster else ". Another --out starts afresh"
            say(f"nothing was played: these results are stored ones, since every bot is as it was{afresh}")
            for name, files in self._field.in_place.items():
                if files.is_installed:
                    say(
                        f"warning: {name} names no file of its own, "
                        "so a change may go unseen; give it a folder"
                    )

    def _play_stages(self, player: StagePlayer) -> None:
        league, store, stop = self._league, self._store, self._settings.stop
        scheduler = scheduler_for(league)
        played: list[list[Match]] = []
        store.tables.drop_stages_from(scheduler.stage_count + 1)
        for stage in range(1, scheduler.stage_count + 1):
            drawn = scheduler.tables(played, [table.names for table in store.tables.current(stage)], stop)
            store.tables.seat(stage, drawn, self._version_ids, stop)
            tables = store.tables.current(stage)
            self._drop_damaged(stage, tables)
            if not player.play(tables):
                return
            played.append(store.counts.matches(tables, league.deals) if league.has_stages else [])
        self._finish(player.gate)

    def _drop_damaged(self, stage: int, tables: list[StoredTable]) -> None:
        store, names = self._store, {table.id: table.names for table in tables}
        for game in store.games.damaged(stage, self._league.deals, self._settings.stop):
            game_id = schedule.game_id(
                stage, names[game.table_id], game.deal, game.seating, game.replay, game.round
            )
            self._progress.say(f"the stored game {game_id} is damaged, so it is played again")
            # Each round of a deal starts from the one before it, so they are played again together.
            rows = store.records().rows_of_deal(game.table_id, game.deal) if game.round else [game.row]
            for row in rows:
                store.games.delete(row)
            if game.seed_is_spent:
                store.tables.set_aside(game.table_id, [game.deal])

    def _finish(self, gate: GateTest | None) -> None:
        store = self._store
        if gate:
            # Games past the deciding deal depend on --jobs, so they stay out of the results.
            store.put("league", replace(self._league, deals=gate.verdict().deals))
        if self._league.seed is None and store.seeds.reveal():
            # A deal that lacks a seating can now never be finished fairly.
            for table_id, deals in store.games.unfinished_deals(self._league.players).items():
                store.tables.set_aside(table_id, deals)
        store.put("finished", True)
