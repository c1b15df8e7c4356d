"""Having the pool work out the luck of stored games."""

from contextlib import closing, suppress
from pathlib import Path

from cardhall.engine.record import Record
from cardhall_bots.luck import REVISIONS
from cardhall_tournament.config.league import League, with_luck
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.jobs import Conditions
from cardhall_tournament.match.judging import Judging, judge
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process import linux
from cardhall_tournament.runner.driving import drive
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.folder import reading, writing
from cardhall_tournament.store.records import DamagedGame
from cardhall_tournament.store.store import Store

_GAMES_IN_A_JOB = 8


class Judge:
    """A feed for `drive`. It gives out each game once, so use a new one after games have been deleted."""

    def __init__(self, store: Store, league: League) -> None:
        self._store, self._league, self._records = store, league, store.records()
        self._conditions = Conditions(league.game, league.players, league.options)
        self._last_row, self._failure = 0, ""

    @property
    def is_over(self) -> bool:
        return bool(self._failure)

    def catch_up(self, pool: Pool, stop: Stop) -> None:
        """Raises Failure. Call it while no job of this feed is under way."""
        self._last_row = 0  # A job may have been halted.
        drive(pool, judge, self, stop)
        if self._failure and not stop.is_due:  # A halt ends a worker that is still judging.
            raise Failure(f"the luck of a game could not be worked out: {self._failure}")

    def next_job(self, has_core: bool) -> Judging | None:
        league, records = self._league, dict[int, Record]()
        while has_core and league.luck and not records:
            rows = self._store.luck.unjudged(
                league.deals, REVISIONS[league.game], self._last_row, _GAMES_IN_A_JOB
            )
            if not rows:
                break
            for self._last_row in rows:
                with suppress(DamagedGame):
                    records[self._last_row] = self._records.load(self._last_row).record
        return Judging(conditions=self._conditions, bots=(), records=records) if records else None

    def finish(self, job: Judging, result: dict[int, tuple[float, ...]] | Failure) -> None:
        if isinstance(result, Failure):
            self._failure = str(result)
            return
        for row, by_seat in result.items():
            by_name = dict(zip(job.records[row].bots, by_seat))
            names = self._records.names_at(row) if by_seat else ()
            self._store.luck.add(row, REVISIONS[self._league.game], [by_name[name] for name in names])

    def keep(self) -> None:
        self._store.commit()


def judge_run(folder: Path) -> None:
    """Works out whatever luck a run's store lacks, on this machine."""
    with reading(folder) as store:  # A folder that holds no run must not be given a store.
        league = store.records().league
    if league.roster and not league.luck:
        raise Refusal(
            "--luck: a contest's marks stay as they were announced; set luck = true before its final"
        )
    if league.gate and not league.luck:
        raise Refusal("--luck: this gate's test has been made without; run the gate again with --luck")
    league = with_luck(league, True)
    with writing(folder) as store, closing(LocalPool(linux.core_count())) as pool:
        Judge(store, league).catch_up(pool, Stop())
