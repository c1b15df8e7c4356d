"""The child process, until the final: it checks uploads, and plays the ladder in the other slots."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from cardhall_tournament.contest.play.checks import Checks
from cardhall_tournament.contest.play.final import begin_final_if_due
from cardhall_tournament.contest.play.ladder_play import LadderPlay
from cardhall_tournament.contest.play.lookalikes import Lookalikes
from cardhall_tournament.contest.play.machine import describe_machine
from cardhall_tournament.contest.play.rater import Rater
from cardhall_tournament.contest.play.seats import Seats
from cardhall_tournament.contest.play.shares import LadderShare
from cardhall_tournament.contest.state import Activity, State
from cardhall_tournament.errors import Failure
from cardhall_tournament.likeness.comparing import references
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process.program import Libraries
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.runner.admission import conditions_of
from cardhall_tournament.runner.driving import drive
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.store import ContestStore, opened
from cardhall_tournament.versions.blame import is_full
from cardhall_tournament.versions.libraries import libraries_for

_LOOK_SECONDS = 0.2


class Loop:
    """The feed that `drive` asks for the ladder's blocks. Uploads are always checked in `local`."""

    def __init__(
        self, folder: Path, store: ContestStore, local: LocalPool, pool: Pool, stop: Stop, say: Say
    ) -> None:
        self._folder, self._store, self._state = folder, store, State(store)
        self._pool, self._stop, self._say = pool, stop, say
        league = self._state.contest.league
        self._remotes, libraries = self._state.remotes(), libraries_for(league, folder)
        conditions = conditions_of(league, Settings(folder, remotes=self._remotes))
        if conditions.sandbox:
            pool.check_sandbox(conditions.sandbox, stop)
        local.install(libraries, stop)
        with store.transaction():
            for upload in store.uploads.lapsed().values():  # The cause may have been mended since.
                store.uploads.make_stale(upload.id)
        Thread(target=self._note_machine, args=(conditions.sandbox, libraries), daemon=True).start()
        self._checks, self._share = Checks(folder, store, conditions, local, stop), LadderShare()
        self._seats = Seats(folder, store, conditions, pool, stop)
        self._seats.add_house(say)
        self._ladder = LadderPlay(folder, store, conditions, self._remotes)
        self._lookalikes = Lookalikes(folder, conditions, references(league, folder, conditions, pool, stop))
        self._rater = Rater(folder, league.players, say)
        self._next_look, self._ladder_failure = 0.0, ""
        self._has_unused_copies = self._may_play = self._may_compare = False
        self.is_over = False  # The final has begun.

    def _note_machine(self, sandbox: Sandbox | None, libraries: Libraries | None) -> None:
        with suppress(Failure, OSError):
            machine = describe_machine(sandbox, libraries)
            with opened(self._folder) as store, store.transaction():
                State(store).machine = machine

    def run(self) -> None:
        drive(self._pool, play_block, self, self._stop, expects_more=lambda: True)

    def next_job(self, has_core: bool) -> Block | None:
        if has_core and self._may_compare and (block := self._lookalikes.next_block()):
            return block
        return self._ladder.next_block(has_core, self._pool.size) if self._may_play else None

    def finish(self, block: Block, result: BlockResult | Failure) -> None:
        if block.first_rounds:
            self._lookalikes.finish(block, result)
            return
        if failure := self._ladder.finish(block, result).partition("\n")[0]:
            self._say(f"a ladder game was dropped: {failure}")
            if not (isinstance(result, BlockResult) and result.is_outage):
                self._seats.entries.clear()  # Seating them again finds any whose copies have gone.
                self._may_play, self._next_look = False, time.monotonic() + 1
        self._ladder_failure = failure and f"a ladder game was dropped: {failure}"

    def keep(self) -> None:
        self._ladder.keep()
        if time.monotonic() >= self._next_look and not (self._stop.is_due or self.is_over):
            has_room = not is_full(self._folder)
            self._may_play, self._next_look = (
                has_room and not self._state.is_paused,
                time.monotonic() + _LOOK_SECONDS,
            )
            self._may_compare = has_room
            if has_room:
                self._look()
                self._tell_activity()
                self.is_over = begin_final_if_due(self._store, self._folder)
            elif all(each.result.done() for each in self._checks.running.values()):
                self._remove_unused_copies()

    def _remove_unused_copies(self) -> None:
        self._has_unused_copies = False
        in_play = (seat.version for table in self._ladder.in_play.values() for seat in table.seats)
        self._seats.remove_unused_copies([*in_play, *self._lookalikes.versions])

    def _look(self) -> None:
        checks, seats = self._checks, self._seats
        self._remotes.look()
        entrants = {entrant.id: entrant for entrant in self._store.entrants.all()}
        wants_to_play = self._may_play and bool(seats.entries) and not self._state.is_closed_for_all
        self._share.count(wants_to_play, has_slot=self._pool.size > 0)
        has_judged = checks.judge(entrants)
        is_new = seats.follow(entrants)
        if is_new or self._rater.has_news.is_set():
            self._rater.has_news.clear()
            self._ladder.refresh(seats.all)
        self._lookalikes.follow(seats.all)
        self._has_unused_copies |= has_judged or is_new
        if self._has_unused_copies and not checks.running:
            self._remove_unused_copies()
        checks.start(entrants, slots_to_leave=int(self._share.is_ladders_turn))

    def _tell_activity(self) -> None:
        running = self._checks.running.values()
        tables = [[seat.bot.name for seat in table.seats] for table in self._ladder.in_play.values()]
        setbacks = [why for _, why in (*self._checks.setbacks.values(), *self._seats.setbacks.values())]
        setbacks += [self._ladder_failure] * bool(self._ladder_failure)
        with self._store.transaction():
            self._store.uploads.set_checking([each.upload.id for each in running])
            self._state.activity = Activity(
                time.time(), self._pool.size + len(running), tables, setbacks=setbacks
            )
