"""One run of a league: from what the store holds, play what is missing until it is done or stopped.

It sets no signal handler and changes no logging, so any program may call it, from any thread.
"""

from dataclasses import replace

from cardhall import __version__
from cardhall_tournament.config.league import STORE_FILE, League
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.runner.admission import Lineup, admit, tell_copies, without_bots
from cardhall_tournament.runner.changes import note_builds, note_edits, read_field, register
from cardhall_tournament.runner.gate import stored_verdict
from cardhall_tournament.runner.planning import plan
from cardhall_tournament.runner.settings import Progress, Say, Settings
from cardhall_tournament.runner.stage_player import StagePlayer
from cardhall_tournament.runner.stages import play_stages, seat_stage
from cardhall_tournament.scheduling.formats import planned_games, scheduler_for
from cardhall_tournament.store.folder import reading
from cardhall_tournament.store.store import Store
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import scratch_folder


class LeagueRun:
    """Call `prepare` and then `play`, with a league that `plan` has given."""

    def __init__(self, store: Store, pool: Pool, settings: Settings, progress: Progress) -> None:
        self._store, self._pool, self._settings, self._progress = store, pool, settings, progress

    def prepare(self, league: League) -> None:
        """Gets the bots ready, and stores who plays. Raises Stopped if it is told to stop."""
        store, settings, say = self._store, self._settings, self._progress.say
        self._field = field = read_field(league, store, settings)
        copies, skips_copies = field.copies(), bool(league.gate and league.gate.skip_identical)
        tell_copies(copies, say)
        if copies and skips_copies:
            self.lineup = without_bots(league, settings)
        else:
            try:
                self.lineup = admit(league, field, self._pool, settings, say)
            finally:
                note_builds(field, store, say)
        if skips_copies and not copies:
            say(f"the two bots differ in {', '.join(field.gate_differences()[:3])}")
        register(self.lineup.league, field, store, say)
        store.copies = copies
        unseen = [
            bot.name for bot in league.bots if bot.name in field.in_place or (league.read and not bot.house)
        ]
        if league.kind == "gate" and self.lineup.bots and unseen:
            self._doubt_stored_verdict(unseen)
        keep_lineup(self.lineup, store, say)

    def _doubt_stored_verdict(self, unseen: list[str]) -> None:
        """These bots may read files that are no part of them, so no verdict on them is given twice."""
        league, store, say = self.lineup.league, self._store, self._progress.say
        seat_stage(league, [], store, self._settings.stop)
        was_decided = store.finished and stored_verdict(store, store.league or league).verdict != "undecided"
        if was_decided or stored_verdict(store, league).reason != "stopped":
            say("what a bot reads may have changed unseen, so the gate starts afresh")
            for name in {*unseen} & {*league.names}:
                store.versions.spoil(store.version_ids[name])
            register(league, self._field, store, lambda text: None)

    def play(self) -> str:
        """Until the league is finished or it is told to stop. Gives why it could not go on, if so."""
        store, say, league = self._store, self._progress.say, self.lineup.league
        player = StagePlayer(self.lineup, store, self._pool, self._settings, self._progress)
        play_stages(league, store, player.play, self._settings.stop, say)
        self._pool.close()
        if player.has_played:
            note_edits(league, self._field, store, say)
        elif store.finished and self.lineup.bots and not league.roster:
            _tell_nothing_was_played(self._field, say)
        return player.failure


def keep_lineup(lineup: Lineup, store: Store, say: Say) -> None:
    stored, league = store.league, lineup.league
    if stored and league.has_stages and stored.names != league.names:
        say("other bots can play than before, so the pairings are drawn again")
        store.tables.drop_stages_from(1)
    store.league, store.left_out, store.cardhall_version = league, lineup.left_out, __version__


def _tell_nothing_was_played(field: Field, say: Say) -> None:
    say(
        "nothing was played: these results are stored ones, since each bot's own files, commands, env and "
        "limits are as they were. Whatever else a bot reads was not compared. Another --out starts afresh"
    )
    for name, files in field.in_place.items():
        if files.is_installed:
            say(f"warning: {name} names no file of its own, so a change may go unseen; give it a folder")


def dry_run(league: League, pool: Pool, settings: Settings, say: Say) -> str:
    """Stops once the bots are ready, stores nothing, and says what a run would play."""
    stored, left_out, stored_tables = None, [], []
    if (settings.folder / STORE_FILE).exists():
        with reading(settings.folder) as store:
            stored, left_out = store.league, store.left_out
            stored_tables = [table.names for table in store.tables.current(1)]
    league = plan(league, stored, left_out, settings.folder)
    with scratch_folder() as scratch:
        field = Field(league, scratch, settings.stop)
        for bot in league.bots:
            field.identify(bot)
        tell_copies(field.copies(), say)
        league = admit(league, field, pool, replace(settings, copies=scratch), say, is_dry=True).league
    scheduler = scheduler_for(league)
    tables = scheduler.table_count
    if not league.has_stages:
        tables = len(scheduler.tables([], stored_tables, settings.stop))
    games = planned_games(league, tables)
    return f"{len(league.bots)} bots can play: {tables:,} table{'s' * (tables > 1)}, {games:,} games"
