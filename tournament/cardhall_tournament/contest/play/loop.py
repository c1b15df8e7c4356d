"""The child process's one loop: checks first, then the final when it is due, and otherwise the ladder."""

import errno
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Thread

from msgspec.structs import replace

from cardhall_tournament.check_bot.checklist import READS
from cardhall_tournament.config.league import Libraries
from cardhall_tournament.contest.disk import FINAL, drop_old_failures, is_full
from cardhall_tournament.contest.final import final_league, play_final, set_old_final_aside, with_roster
from cardhall_tournament.contest.play.checks import Checked, Checks
from cardhall_tournament.contest.play.ladder_play import LadderPlay
from cardhall_tournament.contest.play.lineup import Lineup
from cardhall_tournament.contest.play.machine import describe_machine
from cardhall_tournament.contest.play.rater import Rater
from cardhall_tournament.contest.state import Activity, Final, State
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox, sandbox_for
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.store import ContestStore, StoreError, opened
from cardhall_tournament.versions.libraries import libraries_for

_LOOK_SECONDS = 0.25
_FULL_DISK_SECONDS = 2.0


def play(folder: Path, jobs: int, open_cluster: Callable[[], Pool] | None, stop: Stop, say: Say) -> None:
    """Plays until it is told to stop, or until the final has begun or ended. It is then started again."""
    with ExitStack() as stack:
        store = stack.enter_context(opened(folder, durable=False))
        local = stack.enter_context(closing(LocalPool(jobs)))
        try:
            pool = stack.enter_context(closing(open_cluster())) if open_cluster else local
            if (final := State(store).final) and not final.is_over:
                _play_final(final, folder, store, pool, stop, say)
            else:
                _Loop(folder, store, local, pool, stop, say).run()
        except (Refusal, Failure) as error:
            with store.transaction():
                store.put("activity", Activity(problem=str(error)))
            raise Refusal(str(error)) from None


def _play_final(final: Final, folder: Path, store: ContestStore, pool: Pool, stop: Stop, say: Say) -> None:
    progress = _FinalProgress(store, pool, say)
    if play_final(with_roster(final.league, store, folder), folder, pool, stop, progress):
        progress.note(is_over=True)
        say(f"the final is over; its marks are in {folder / FINAL / 'standings.csv'}")


class _FinalProgress:
    def __init__(self, store: ContestStore, pool: Pool, say: Say) -> None:
        self._store, self._pool, self.say = store, pool, say
        self._generation, self._next_time = State(store).generation, 0.0

    def update(self, played: int, planned: int, verdict: Verdict | None) -> None:
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + 2
            self.note(played=played, planned=planned)

    def note(self, **changes: object) -> None:
        state = State(self._store)
        with self._store.transaction():
            if state.generation == self._generation and (final := state.final):
                state.set_final(replace(final, **changes))
            self._store.put("activity", Activity(time.time(), self._pool.size))


class _Loop:
    def __init__(
        self, folder: Path, store: ContestStore, local: LocalPool, pool: Pool, stop: Stop, say: Say
    ) -> None:
        self._folder, self._store, self._state, self._pool, self._stop = (
            folder,
            store,
            State(store),
            pool,
            stop,
        )
        self._contest = contest = self._state.contest
        league, self._say = contest.league, say
        sandbox, libraries = sandbox_for(league, folder), libraries_for(league, folder)
        if sandbox:
            pool.check_sandbox(sandbox, stop)
        if libraries:
            local.install(libraries, stop)
        with store.transaction():
            store.uploads.queue_again()
            for entrant in store.entrants.all():  # The cause may have been mended since.
                store.entrants.set_problem(entrant.id, "")
        Thread(target=self._note_machine, args=(sandbox, libraries), daemon=True).start()
        self._checks = Checks(league, folder, sandbox, local, stop)
        self._lineup = Lineup(league, folder, store, pool, sandbox, stop)
        self._lineup.add_house(say)
        self._ladder = LadderPlay(contest, folder, store, pool, sandbox, say)
        self._rater = Rater(folder, league.players, say)
        self._has_unused_copies = False
        self._no_checks_until = 0.0

    def _note_machine(self, sandbox: Sandbox | None, libraries: Libraries | None) -> None:
        machine = describe_machine(sandbox, libraries)
        with suppress(StoreError), opened(self._folder) as store, store.transaction():
            store.put("machine", machine)

    def run(self) -> None:
        next_look, goes_on = 0.0, False
        while not self._stop.is_due:
            if time.monotonic() >= next_look:
                has_room = not is_full(self._folder)
                self._look(has_room)
                if self._begins_final():
                    return
                goes_on, next_look = has_room and not self._state.is_paused, time.monotonic() + _LOOK_SECONDS
            self._ladder.step(0.05, goes_on)

    def _look(self, has_room: bool) -> None:
        for checked in self._checks.finished():
            self._judge(checked)
        entrants = {entrant.id: entrant for entrant in self._store.entrants.all()}
        is_new = has_room and self._lineup.follow([*entrants.values()], self._checks)
        for upload in (
            self._store.uploads.pending() if has_room and time.monotonic() > self._no_checks_until else ()
        ):
            if self._checks.can_start(entrants[upload.entrant_id]):
                with self._store.transaction():
                    self._store.uploads.set_status(upload.id, "checking")
                self._checks.start(entrants[upload.entrant_id], upload)
        if is_new or self._rater.has_news.is_set():
            self._rater.has_news.clear()
            self._ladder.refresh(self._lineup.seats)
        blocks = [block for block, _ in self._ladder.in_play.values()]
        self._has_unused_copies |= is_new
        if self._has_unused_copies and self._lineup.is_complete and not len(self._checks):
            self._has_unused_copies = False
            self._lineup.remove_unused_copies(bot for block in blocks for bot in block.bots)
        if has_room:
            with self._store.transaction():
                tables = [[bot.name for bot in block.bots] for block in blocks]
                self._store.put(
                    "activity", Activity(time.time(), self._pool.size + len(self._checks), tables)
                )

    def _judge(self, checked: Checked) -> None:
        upload, store = checked.upload, self._store
        self._has_unused_copies = True
        causes = [item.detail for item in checked.items if item.check == READS]
        with store.transaction():
            if not checked.passed and (is_full(self._folder) or any(map(_tells_of_full_disk, causes))):
                self._no_checks_until = time.monotonic() + _FULL_DISK_SECONDS
                store.uploads.set_status(upload.id, "accepted" if upload.status == "accepted" else "queued")
            elif upload.status == "accepted":
                store.entrants.set_problem(
                    upload.entrant_id, "" if checked.passed else checked.items[0].detail
                )
            else:
                store.uploads.judge(
                    upload.id, checked.passed, checked.version, [item.as_json() for item in checked.items]
                )
                if checked.passed:
                    store.entrants.choose(upload.entrant_id, upload.id, upload.received_at)
                drop_old_failures(store, upload.entrant_id, self._folder)

    def _begins_final(self) -> bool:
        """An upload's transaction checks the deadline too, so none that was in time can be missed."""
        state, store = self._state, self._store
        if not state.is_closed or store.get("has_final", False):
            return False
        with store.transaction():
            is_due = state.is_closed and not store.uploads.pending()
            if league := final_league(store, self._contest, self._folder) if is_due else None:
                set_old_final_aside(self._folder)
                state.set_final(Final(league, planned=planned_games(league)))
                store.log("began the final")
        return bool(league)


def _tells_of_full_disk(cause: str) -> bool:
    return cause.endswith((os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT)))
