"""Checking uploads. The entrants take turns, each in a thread that has borrowed a slot from the ladder."""

import time
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from cardhall.engine.games.installed import culprit
from cardhall_tournament.check_bot.checks import checklist
from cardhall_tournament.check_bot.findings import Finding, have_passed, skipped
from cardhall_tournament.config.league import BotSpec, Broken
from cardhall_tournament.contest.disk import bot_of, check_is_there, drop_old_failures
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Failure
from cardhall_tournament.match.jobs import Conditions
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.stop import Stop, Stopped, in_thread
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.store.contest.uploads import Upload
from cardhall_tournament.text import printable
from cardhall_tournament.versions.field import Field, read_remote_entry
from cardhall_tournament.versions.version import Version

_PAUSE_SECONDS = 2.0  # Before work that the machine failed at is done again, beside the time that it took.
_OVERTAKEN = "Your later upload was accepted first, so this one was not checked. To use it, send it again."
_Checked = tuple[Version | Broken, list[Finding]]


class _Running(NamedTuple):
    upload: Upload
    pool: LocalPool
    result: Future[_Checked]


class Checks:
    def __init__(
        self, folder: Path, store: ContestStore, conditions: Conditions, pool: LocalPool, stop: Stop
    ) -> None:
        self._folder, self._store, self._conditions = folder, store, conditions
        self._pool, self._stop = pool, stop
        self._league, self._generation = State(store).contest.league, State(store).generation
        self.running: dict[int, _Running] = {}  # By entrant, so that nobody can take all the slots.
        self.setbacks: dict[int, tuple[float, str]] = {}  # By entrant: until when they wait, and why.
        self._last_turns: dict[int, float] = {}
        self._locks: dict[str, Lock] = {}  # By version, since two entrants may send the same one.

    def start(self, entrants: dict[int, Entrant], slots_to_leave: int) -> None:
        """Whoever has waited longest since their last turn comes first."""
        now, waiting = time.monotonic(), self._store.uploads.to_check()
        self.setbacks = {id: setback for id, setback in self.setbacks.items() if id in waiting}
        for upload in sorted(
            waiting.values(), key=lambda each: (self._last_turns.get(each.entrant_id, 0), each.id)
        ):
            id = upload.entrant_id
            is_free = id in entrants and id not in self.running and self.setbacks.get(id, (0, ""))[0] <= now
            if is_free and self._pool.size > slots_to_leave:
                self._last_turns[id] = now
                bot, pool = bot_of(entrants[id], upload, self._league, self._folder), self._pool.lend()
                self.running[id] = _Running(
                    upload, pool, in_thread(partial(self._check, bot, pool), f"check-{id}")
                )

    def _check(self, bot: BotSpec, pool: LocalPool) -> _Checked:
        findings: list[Finding] = []
        check_is_there(bot)
        version = Field(self._league, self._folder, self._stop).identify(bot)
        if bot.remote and isinstance(version, Version):  # It has had the same checks, on its own machine.
            findings = [Finding(*each) for each in read_remote_entry(bot.source).checks]
        with self._locks.setdefault(_sha256(version) or "", Lock()), closing(pool):
            prepare(
                [version], self._conditions, pool, self._stop, checklist(), lambda _, f: findings.append(f)
            )
        findings += skipped(findings, [self._league.game])
        return version, [self._for_entrant(each, bot) for each in findings]

    def _for_entrant(self, finding: Finding, bot: BotSpec) -> Finding:
        """Where the contest keeps its files is no business of theirs."""
        detail = finding.detail.replace(bot.source, "your upload").replace(str(self._folder.resolve()), "…")
        return finding._replace(detail=printable(detail), figures=printable(finding.figures))

    def judge(self, entrants: dict[int, Entrant]) -> bool:
        """Stores the verdicts of the checks that have ended, and gives whether there were any."""
        ended = [each for each in self.running.values() if each.result.done()]
        for upload, pool, result in ended:
            entrant, now = entrants[upload.entrant_id], time.monotonic()
            del self.running[entrant.id]
            self._pool.take_back(pool)
            if error := result.exception():
                self._stop.check()
                until = now + _PAUSE_SECONDS + now - self._last_turns[entrant.id]
                cause = (
                    str(error)
                    if isinstance(error, Failure | OSError)
                    else f"a bug in {culprit(error)}: {error!r}"
                )
                self.setbacks[entrant.id] = until, f"the upload of {entrant.name} waits: {cause}"
            else:
                self.setbacks.pop(entrant.id, None)
                with self._store.transaction():
                    self._keep_verdict(entrant, upload, *result.result())
        return bool(ended)

    def _keep_verdict(
        self, entrant: Entrant, upload: Upload, version: Version | Broken, findings: list[Finding]
    ) -> None:
        store, passed = self._store, have_passed(findings)
        if State(store).generation != self._generation:  # The conditions have changed meanwhile.
            raise Stopped
        store.uploads.judge(upload.id, passed, _sha256(version), [each.as_json() for each in findings])
        if passed and isinstance(version, Version):
            store.add_player(entrant.name, version.contents, entrant.id, upload.id)
            for older in store.uploads.of(entrant.id):
                if older.status == "queued" and older.id < upload.id:
                    store.uploads.judge(
                        older.id, False, None, [Finding("fail", "waited", "", _OVERTAKEN).as_json()]
                    )
        drop_old_failures(store, entrant.id, self._folder)


def _sha256(version: Version | Broken) -> str | None:
    return version.contents.sha256 if isinstance(version, Version) else None
