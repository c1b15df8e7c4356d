"""Playing the final. Who plays is stored as it begins, and it is counted again without starting a bot."""

import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from cardhall_tournament.config.league import League
from cardhall_tournament.contest.contest_file import with_api_keys
from cardhall_tournament.contest.disk import FINAL, finals
from cardhall_tournament.contest.final import TAKEN_OUT, as_it_plays, final_league
from cardhall_tournament.contest.state import Activity, Final, State
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.likeness.comparing import play_and_compare
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.report import files
from cardhall_tournament.report.results import Results
from cardhall_tournament.runner.admission import without_bots
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.runner.league_run import LeagueRun, keep_lineup
from cardhall_tournament.runner.luck import Judge
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.runner.stages import play_stages
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.store.folder import reading, writing
from cardhall_tournament.store.store import Store


def begin_final_if_due(store: ContestStore, folder: Path) -> bool:
    """An upload's transaction checks the deadline too, so none that was in time can be missed."""
    state = State(store)
    if state.has_final or not state.is_closed_for_all:
        return False
    with store.transaction():
        active = {entrant.id for entrant in store.entrants.all() if entrant.is_active}
        is_due = state.is_closed_for_all and not active & store.uploads.to_check().keys()
        if league := final_league(store, state.contest, folder) if is_due else None:
            league = replace(league, first_replay=_set_old_finals_aside(folder) + 1)
            state.set_final(Final(league, planned=planned_games(as_it_plays(league, store, folder))))
            store.log("began the final")
    return bool(league)


def _set_old_finals_aside(folder: Path) -> int:
    """Those of a contest that was opened again. Gives the last replay that their games' ids have."""
    if (folder / FINAL).exists():
        names = (folder / f"{FINAL}-{number}" for number in count(1))
        (folder / FINAL).rename(next(name for name in names if not name.exists()))
    last = 0
    for final in finals(folder):
        with suppress(Refusal), reading(final) as store:
            last = max(last, store.tables.last_replay())
    return last


def play_final(final: Final, folder: Path, contest: ContestStore, pool: Pool, stop: Stop, say: Say) -> None:
    """Every entry has passed its checks, so if one cannot be prepared now, the final waits for it."""
    checked = contest.checked_versions({bot.name: Path(bot.source).name for bot in final.league.bots})
    settings = Settings(
        folder / FINAL, stop=stop, copies=folder, checked=checked, remotes=State(contest).remotes()
    )
    progress = _Progress(contest, pool, say)
    settings.folder.mkdir(0o700, exist_ok=True)
    with writing(settings.folder) as store:
        # A final that was begun by an earlier release may have found some entries broken.
        broken = {each.name: each.cause for each in store.left_out if each.cause not in TAKEN_OUT.values()}
        league = as_it_plays(replace(final.league, not_entered=broken), contest, folder)
        if not _count_again(league, store, settings, say):
            run = LeagueRun(store, pool, settings, progress)
            run.prepare(with_api_keys(league))
            bots = [
                (store.versions.sha256(store.version_ids[name]) or "", bot)
                for name, bot in run.lineup.bots.items()
            ]
            play_and_compare(league, bots, folder, run.lineup.conditions, pool, stop).save(settings.folder)
            if failure := run.play():
                raise Failure(failure)
        if not store.finished:
            return
        results = Results(store, settings.folder)
        files.write_figures(results)
        files.write_reports(results)
        files.write_public(results)
    progress.note(is_over=True)
    say(f"the final is over; its marks are in {settings.folder / 'standings.csv'}")


def _count_again(league: League, store: Store, settings: Settings, say: Say) -> bool:
    """From the stored games alone. Gives whether those were enough."""

    def is_whole(tables: list[StoredTable]) -> bool:
        lacks_luck = league.luck and Judge(store, league).next_job(has_core=True)
        return not (lacks_luck or any(store.games.missing(tables, league.deals).values()))

    if not store.version_ids.keys() >= {*league.names}:
        return False
    keep_lineup(without_bots(league, settings), store, say)
    play_stages(league, store, is_whole, settings.stop, say)
    return store.finished


class _Progress:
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
            state.activity = Activity(time.time(), self._pool.size)
