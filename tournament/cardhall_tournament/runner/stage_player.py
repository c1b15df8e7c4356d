"""Playing a stage's missing games: blocks go to the pool, and their results to the store."""

import time
from collections import Counter
from typing import Any

from msgspec.structs import replace

from cardhall_tournament.errors import Failure
from cardhall_tournament.match import schedule
from cardhall_tournament.match.blocks import NEVER_STARTED, Block, BlockResult
from cardhall_tournament.match.judging import Judging
from cardhall_tournament.match.players import BUDGET_SPENT
from cardhall_tournament.match.playing import play_or_judge
from cardhall_tournament.match.transcript import transcript_command
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process.bot_log import append_log
from cardhall_tournament.process.program import Program, Remote
from cardhall_tournament.runner.admission import Lineup
from cardhall_tournament.runner.driving import drive
from cardhall_tournament.runner.gate import GateTest
from cardhall_tournament.runner.luck import Judge
from cardhall_tournament.runner.settings import Progress, Settings
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.scheduling.planner import Planner
from cardhall_tournament.scheduling.remotes import Need, need_of
from cardhall_tournament.scheduling.retirement import GameKey, Retirements
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.store import Store

MAX_FAILURES = 3
_QUIET_SECONDS = 60


def _may_retire(program: object) -> bool:
    return isinstance(program, Remote) or (isinstance(program, Program) and not program.asks_model)


class StagePlayer:
    """The feed that `drive` asks for a league's blocks."""

    def __init__(
        self, lineup: Lineup, store: Store, pool: Pool, settings: Settings, progress: Progress
    ) -> None:
        self._league, _, self._bots, self._conditions = lineup
        self._version_ids, self._store, self._pool = store.version_ids, store, pool
        self._settings, self._progress, self._remotes = settings, progress, settings.remotes
        # A model's other games must not wait for its first ten, which may take minutes.
        self._retirements = Retirements(name for name, program in self._bots.values() if _may_retire(program))
        self._planned, self._played = planned_games(self._league), 0
        self._seeds: dict[int, str] = {}
        self._failures: Counter[GameKey] = Counter()
        self._told: set[object] = set()
        self._gate: GateTest | None = None
        self._unkept: list[tuple[Block, BlockResult]] = []
        self._last_finish = time.monotonic()
        self.has_played = False
        self.failure = ""

    def play(self, tables: list[StoredTable]) -> bool:
        """Whether the stage was played to its end, or the gate decided."""
        self._judge = Judge(self._store, self._league)
        if not self._has_judged_all():
            return False
        if self._league.gate:
            self._gate = GateTest(self._store, self._league)
            if self._has_decided():
                return True
        self._planner = self._plan(tables)
        if not self._planner.left:
            return True
        self._open()
        try:
            drive(self._pool, play_or_judge, self, self._settings.stop, self._awaits_remote_bots)
        except Failure as failure:
            self.failure = str(failure)
        has_judged = self._has_decided() or self._has_judged_all()
        is_whole = self._has_decided() or (has_judged and not self._planner.left)
        if not (is_whole or self.failure or self._settings.budget.has_room):
            self.failure = BUDGET_SPENT
        if self.failure == BUDGET_SPENT:
            self.failure += f", or would not last for another game: {self._settings.budget.used:,.0f} tokens "
            self.failure += f"are used, and {self._played:,} of {self._planned:,} games are played"
        return is_whole

    def _awaits_remote_bots(self) -> bool:
        """Nothing can be played, so whatever is left needs a remote bot that is not there."""
        if not (self._remotes.relay and self._planner.left):
            return False
        self._remotes.stop_waiting()
        return True

    def _has_judged_all(self) -> bool:
        if not self._league.luck:
            return True
        if self.failure:  # The pool has been halted, so the rest is judged when the run carries on.
            return False
        try:
            self._judge.catch_up(self._pool, self._settings.stop)
        except Failure as failure:
            self.failure = str(failure)
            return False
        return not self._settings.stop.is_due

    @property
    def is_over(self) -> bool:
        return bool(self.failure) or self._has_decided()

    def _plan(self, tables: list[StoredTable]) -> Planner:
        league, store = self._league, self._store
        self._retirements.begin_stage(tables, league.deals, store.games.faulted)
        planner, missing = Planner(self._retirements), store.games.missing(tables, league.deals)
        lanes = range(1 if league.by_rounds else league.players)
        needs = {table.id: need_of([self._bots[name] for name in table.names]) for table in tables}
        self._remotes.begin_stage(name for need in needs.values() for name in need.remotes)
        unfinished = [table for table in tables if any(missing[table.id, seating] for seating in lanes)]
        store.seeds.renew([table for table in unfinished if needs[table.id].remotes])
        self._seeds |= {table.id: store.seeds.for_table(table, league.seed) for table in unfinished}
        for order, table in enumerate(tables):
            self._settings.stop.check()
            for seating in lanes:
                planner.add(table, order, seating, missing[table.id, seating], needs[table.id])
        games = len(tables) * league.deals * league.players
        self._planned = max(self._planned, games)
        self._played += games - planner.left * league.players // len(lanes)
        return planner

    def _open(self) -> None:
        self._store.finished = False
        self._store.commit()
        if self._played and not self.has_played:
            self._progress.say(f"carrying on: {self._played:,} of {self._planned:,} games are stored")
        self.has_played = True
        if self._league.seed is None:
            for seed in dict.fromkeys(self._seeds.values()):
                self._say_once(
                    seed, f"the seed is secret until the end; its SHA-256 is {schedule.seed_hash(seed)}"
                )
        for name in self._league.names:
            append_log(self._settings.folder, name, b"")

    def _has_decided(self) -> bool:
        if self._gate:
            self._gate.catch_up()
            if self._gate.is_hopeless:
                self._say_once(
                    "hopeless",
                    "warning: this gate is likely to end undecided after its "
                    f"{self._league.deals:,} deals, as the "
                    "scores lie about midway between --elo0 and --elo1. Raise --max-deals, "
                    "or for bots that may be equal use --no-worse",
                )
        return bool(self._gate and self._gate.has_decided)

    def next_job(self, has_core: bool) -> Block | Judging | None:
        return self._judge.next_job(has_core) or self._next_block(has_core)

    def _next_block(self, has_core: bool) -> Block | None:
        budget, remotes = self._settings.budget, self._remotes

        def is_met(need: Need) -> bool:
            asked = tuple(
                name for name in need.remotes if name not in remotes.absent | self._retirements.retired
            )
            return remotes.has_room(need._replace(remotes=asked), self._pool.size) if asked else has_core

        # With no time left, a block has one deal.
        seconds = 0 if budget.is_set else self._settings.stop.deadline - time.monotonic()
        work = self._planner.take(self._pool.size, seconds, is_met) if budget.has_room else None
        if work is None:
            return None
        table, seating, deals = work
        budget.begin_deal()
        block = Block(
            conditions=replace(self._conditions, max_tokens=budget.left),
            dealing=schedule.dealing_of(self._league, self._seeds[table.id]),
            stage=table.stage,
            table_id=table.id,
            bots=tuple(self._bots[name] for name in table.names),
            seating=seating,
            first_deal=deals[0],
            last_deal=deals[-1],
            by_rounds=self._league.by_rounds,
            replay=self._store.tables.replay(table.id),
            retired=frozenset(self._retirements.retired.intersection(table.names)),
            absent=frozenset(remotes.absent.intersection(table.names)),
        )
        remotes.begin(block)
        return block

    def finish(self, job: Block | Judging, outcome: Any) -> None:
        if isinstance(job, Block):
            self._finish_block(job, outcome)
        elif not isinstance(outcome, Failure):  # Those games come again at the stage's end.
            self._judge.finish(job, outcome)

    def _finish_block(self, block: Block, outcome: BlockResult | Failure) -> None:
        result = BlockResult.of(outcome)
        self._planner.finish(block, result)
        self._settings.budget.end_deal(result.tokens)
        self._unkept.append((block, result))
        self._last_finish = time.monotonic()
        self._remotes.finish(block, result)
        if result.is_outage or (result.failure and block.waits):  # A remote bot must not see that deal again.
            self.failure = result.failure
        elif result.failure and not (self._settings.stop.is_due or self.is_over):
            game = (block.table_id, block.first_deal + result.deals_played, block.seating)
            self._failures[game] += 1
            if self._failures[game] < MAX_FAILURES:
                self._progress.say(f"a game will be played again: {result.failure.splitlines()[0]}")
            else:
                self.failure = (
                    f"a game failed {MAX_FAILURES} times, through no fault of the bots: {result.failure}"
                )

    def keep(self) -> None:
        self._remotes.look()
        finished, self._unkept = self._unkept, []
        for block, result in finished:
            self._store.games.add(block, result.games)
            for name, times in result.times.items():
                self._store.versions.add_move_times(self._version_ids[name], times)
            self._played += len({(game.deal, game.seating) for game in result.games})
        self._store.commit()
        for block, result in finished:
            for name, text in result.logs.items():
                if text:
                    append_log(self._settings.folder, name, text)
            self._tell_faults(block, result)
        if time.monotonic() > self._last_finish + _QUIET_SECONDS and any(
            isinstance(program, Program) and program.asks_model for _, program in self._bots.values()
        ):
            self._say_once(
                "quiet",
                "no game has ended for a minute. A model is slow, or its provider limits the rate, "
                "which is waited out for up to an hour",
            )
        self._progress.update(self._played, self._planned, self._gate.verdict() if self._gate else None)

    def _tell_faults(self, block: Block, result: BlockResult) -> None:
        """Each bot's first fault of each kind. The report has more."""
        table = tuple(bot.name for bot in block.bots)
        for game in result.games:
            for fault, _, _ in game.faults:
                name = table[game.seats[fault.seat]]
                text = f"{name} forfeits a game ({fault.kind}): {fault.detail}"
                if fault.kind not in NEVER_STARTED:
                    game_id = block.game_id(game.deal, game.seating, game.round_number)
                    command = transcript_command(self._settings.folder, game_id, fault.seat)
                    text += f"\n  to see what it was sent: {command}"
                self._say_once((name, fault.kind), text)

    def _say_once(self, topic: object, text: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._progress.say(text)
