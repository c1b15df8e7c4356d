"""Playing a stage's missing games: blocks go to the pool, and their results to the store."""

import time
from collections import Counter
from collections.abc import Mapping

from cardhall_tournament.errors import Refusal
from cardhall_tournament.match import schedule
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.transcript import transcript_command
from cardhall_tournament.pools.pool import Finished, Pool
from cardhall_tournament.process.bot_log import append_log
from cardhall_tournament.runner.admission import Admitted
from cardhall_tournament.runner.gate import GateTest
from cardhall_tournament.runner.settings import Progress, Settings
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.scheduling.planner import Planner
from cardhall_tournament.scheduling.retirement import GameKey, Retirements
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.store import Store

MAX_FAILURES = 3
_TICK_SECONDS = 0.1


class StagePlayer:
    def __init__(
        self,
        admitted: Admitted,
        version_ids: Mapping[str, int],
        store: Store,
        pool: Pool,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._league, self._bots, _, self._sandbox = admitted
        self._version_ids, self._store, self._pool = version_ids, store, pool
        self._settings, self._progress = settings, progress
        self._retirements = Retirements(bot.name for bot in self._league.bots if not bot.house)
        self._planned, self._played = planned_games(self._league), 0
        self._seeds: dict[int, str] = {}
        self._failures: Counter[GameKey] = Counter()
        self._told: set[object] = set()
        self.gate: GateTest | None = None
        self.has_played = False
        self.failure = ""

    def play(self, tables: list[StoredTable]) -> bool:
        """Whether the stage was played to its end, or the gate decided."""
        if self._league.gate:
            self.gate = GateTest(self._store, self._league)
            if self._has_decided():
                return True
        planner = self._plan(tables)
        if not planner.left:
            return True
        self._store.put("finished", False)
        self._store.commit()
        self._open()
        in_play = 0
        finished: Finished = []
        while True:
            stopping = self._must_stop() or self._has_decided()
            # Workers get their next blocks before we store their last, so that they never wait for the disk.
            while not stopping and in_play < self._pool.size and (block := self._next_block(planner)):
                self._pool.submit(block)
                in_play += 1
            self._keep(finished)
            if stopping or not in_play:
                break
            try:
                finished = self._pool.collect(_TICK_SECONDS)
            except Refusal as error:
                self.failure, finished = str(error), []
            in_play -= len(finished)
            for block, result in finished:
                planner.finish(block, result)
                self._count_failure(block, result)
        if in_play:
            finished = self._pool.halt()
            for block, result in finished:
                planner.finish(block, result)
            self._keep(finished)
        return self._has_decided() or not planner.left

    def _plan(self, tables: list[StoredTable]) -> Planner:
        league, store = self._league, self._store
        self._retirements.begin_stage(tables, league.deals, store.games.faulted)
        planner, missing = Planner(self._retirements), store.games.missing(tables, league.deals)
        lanes = range(1 if league.by_rounds else league.players)
        for order, table in enumerate(tables):
            self._settings.stop.check()
            for seating in lanes:
                planner.add(table, order, seating, missing[table.id, seating])
            if any(missing[table.id, seating] for seating in lanes):
                self._seeds[table.id] = store.seeds.for_table(table, league.seed)
        games = len(tables) * league.deals * league.players
        self._planned = max(self._planned, games)
        self._played += games - planner.left * league.players // len(lanes)
        return planner

    def _open(self) -> None:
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

    def _must_stop(self) -> bool:
        return self._settings.stop.is_due or bool(self.failure)

    def _has_decided(self) -> bool:
        if self.gate:
            self.gate.catch_up()
            if self.gate.is_hopeless:
                self._say_once(
                    "hopeless",
                    "warning: this gate is likely to end undecided after its "
                    f"{self._league.deals:,} deals, as the "
                    "scores lie about midway between --elo0 and --elo1. Raise --max-deals, "
                    "or for bots that may be equal use --no-worse",
                )
        return bool(self.gate and self.gate.has_decided)

    def _next_block(self, planner: Planner) -> Block | None:
        work = planner.take(self._pool.size, self._settings.stop.deadline - time.monotonic())
        if work is None:
            return None
        table, seating, deals = work
        return Block(
            game=self._league.game,
            options=self._league.options,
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
            sandbox=self._sandbox,
            engine=self._settings.engine,
            trace=self._settings.trace,
        )

    def _count_failure(self, block: Block, result: BlockResult) -> None:
        if result.failure and not self._must_stop():
            game = (block.table_id, block.first_deal + result.deals_played, block.seating)
            self._failures[game] += 1
            if self._failures[game] < MAX_FAILURES:
                self._progress.say(f"a game will be played again: {result.failure.splitlines()[0]}")
            else:
                self.failure = (
                    f"a game failed {MAX_FAILURES} times, through no fault of the bots: {result.failure}"
                )

    def _keep(self, finished: Finished) -> None:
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
        self._progress.update(self._played, self._planned, self.gate.verdict() if self.gate else None)

    def _tell_faults(self, block: Block, result: BlockResult) -> None:
        """Each bot's first fault of each kind. The report has more."""
        table = tuple(bot.name for bot in block.bots)
        for game in result.games:
            for fault, _, _ in game.faults:
                name = table[game.seats[fault.seat]]
                text = f"{name} forfeits a game ({fault.kind}): {fault.detail}"
                if fault.kind != "retired":
                    game_id = block.game_id(game.deal, game.seating, game.round_number)
                    command = transcript_command(self._settings.folder, game_id, fault.seat)
                    text += f"\n  to see what it was sent: {command}"
                self._say_once((name, fault.kind), text)

    def _say_once(self, topic: object, text: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._progress.say(text)
