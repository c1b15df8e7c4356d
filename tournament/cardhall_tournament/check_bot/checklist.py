"""`check-bot`'s checklist: which trials to run, and what each tells the bot's author."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.check_bot import trials
from cardhall_tournament.check_bot.advice import advice, error_advice
from cardhall_tournament.check_bot.trials import Conditions, Trial
from cardhall_tournament.config.league import Bot, League
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.pools.worker import Worker
from cardhall_tournament.process import linux
from cardhall_tournament.process.diagnosis import shell_habit
from cardhall_tournament.process.sandbox.bubblewrap import sandbox_for
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.building import build_output, prepare
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import scratch_folder

READS = "can be read"
BUILDS = "builds"
STARTS = "starts"
FLUSHES = "flushes its output"
ECHOES = "echoes ids"
KEEPS_TIME = "keeps time"
IGNORES = "ignores unknown messages and fields"
EXITS = "exits when its input ends"


class Item(NamedTuple):
    mark: str  # ok, FAIL, skip, or note for what is allowed but unwise.
    check: str
    figures: str = ""
    detail: str = ""
    sent: bytes = b""  # The lines that led to a failure.

    @property
    def title(self) -> str:
        return f"{self.check} ({self.figures})" if self.figures else self.check

    def as_json(self) -> dict[str, str]:
        return {
            "name": self.check,
            "status": self.mark.lower(),
            "figures": self.figures,
            "detail": self.detail,
        }


def check_bot(bot: Bot, league: League, games: list[str] | None = None) -> Generator[Item, None, None]:
    """Tries the bot in whole games of the league, or else in short ones of each of `games`."""
    with scratch_folder() as scratch:
        # An entrant may well keep the league file in their bot's folder.
        [entered] = Field(replace(league, bots=(bot,), file=None), scratch, {}, Stop()).bots
        sandbox = sandbox_for(replace(league, bots=(*league.bots, bot)), scratch)
        if sandbox and (failure := sandbox.failure()):
            raise Refusal(failure)
        conditions = [Conditions.brief(game, sandbox) for game in games or ()]
        yield from checklist(entered, conditions or [Conditions.whole(league, sandbox)], linux.cores())


def checklist(bot: Bot, games: list[Conditions], cores: list[int]) -> Generator[Item, None, None]:
    """The items, each as soon as it is known. Those that a failure kept us from come last."""
    left = [STARTS, FLUSHES, ECHOES, *(_plays(each.game) for each in games), KEEPS_TIME, IGNORES, EXITS]
    # A worker ends all the bot's processes, even if we are killed.
    with closing(Worker(cores)) as worker:
        for item in _Checks(bot, games, worker).items():
            left = [check for check in left if check != item.check]
            yield item
    for check in left:
        yield Item("skip", check)


def _plays(game: str) -> str:
    return f"plays {game}"


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


class _Checks:
    def __init__(self, bot: Bot, games: list[Conditions], worker: Worker) -> None:
        self._bot, self._games, self._worker = bot, games, worker
        self._passed: dict[int, Trial] = {}  # By the index of the game.

    def _try(self, function: Callable[..., Any], *arguments: object) -> Any:
        self._worker.send(function, self._bot, *arguments, pinned=function is not prepare)
        try:
            return self._worker.receive()
        except Failure as failure:
            raise Refusal(f"the check could not go on: {failure}") from None

    def items(self) -> Iterator[Item]:
        if self._bot.problem:
            yield Item("FAIL", READS, "", self._bot.problem)
            return
        self._bot = self._try(prepare, self._games[0].sandbox, self._games[0].hello(self._bot))
        if problem := self._bot.problem:
            fix = "Fix: mend the error above. Its commands must work when typed in a fresh copy of its folder"
            fix += ", with no network." if self._games[0].sandbox else "."
            yield Item("FAIL", BUILDS if problem.startswith("its build") else STARTS, "", f"{problem}\n{fix}")
            return
        if self._bot.build:
            yield Item("ok", BUILDS, "", build_output(self._bot))
        greeting = self._try(trials.greet, self._games[0])
        if greeting.fault:
            yield from self._failed_greeting(greeting)
            return
        yield Item("ok", STARTS, _ms(greeting.start_seconds))
        yield Item("ok", FLUSHES)
        yield from self._games_played()
        if self._passed:
            yield from self._habits()

    def _failed_greeting(self, trial: Trial) -> Iterator[Item]:
        if trial.fault == "id":
            yield Item("ok", STARTS)
            yield self._failure(ECHOES, trial, "id")
        elif trial.fault == "flush" or "half a line" in trial.detail:
            yield Item("ok", STARTS)
            yield self._failure(FLUSHES, trial, "flush")
        else:
            yield self._failure(
                STARTS, trial, {"memory": "memory", "crash": "dies"}.get(trial.fault, "start")
            )

    def _games_played(self) -> Iterator[Item]:
        """A wrong id or a timeout ends them, since each costs a wait and would come again."""
        for index, conditions in enumerate(self._games):
            game = conditions.game
            await_exit = all(trial.exited for trial in self._passed.values())
            trial = self._try(trials.play, conditions, await_exit)
            if trial.fault == "id":
                yield self._failure(ECHOES, trial, "id")
                return
            if trial.fault == "timeout":
                yield self._failure(KEEPS_TIME, trial, "timeout", game)
                return
            if trial.fault:
                topic = trial.fault if trial.fault in ("crash", "memory") else "move"
                yield self._failure(_plays(game), trial, "stray" if "1 MiB" in trial.detail else topic)
                continue
            if not self._passed:
                yield Item("ok", ECHOES)
            self._passed[index] = trial
            moves = sum(map(len, trial.moves))
            yield Item("ok", _plays(game), f"{moves} legal moves in {len(trial.moves)} games")
        if self._passed:
            slowest = max(trial.slowest for trial in self._passed.values())
            yield Item("ok", KEEPS_TIME, f"slowest move {_ms(slowest)}")
            if len(self._passed) < len(self._games):
                yield Item("note", "a bot need not play every game; check just one with --game")

    def _habits(self) -> Iterator[Item]:
        index, plain = next(iter(self._passed.items()))
        novel = self._try(trials.play_with_novelties, self._games[index])
        yield self._failure(IGNORES, novel, "novelty") if novel.fault else Item("ok", IGNORES)
        if all(trial.exited for trial in self._passed.values()):
            yield Item("ok", EXITS)
        else:
            lingering = Trial(detail=f"it was still running {trials.EXIT_SECONDS:g} s after its input ended")
            yield self._failure(EXITS, lingering, "exit")
        if stray := next((trial.stray for trial in self._passed.values() if trial.stray), ""):
            yield Item(
                "note", "writes other lines to standard output", quote(stray), advice(self._bot, "stray")
            )
        if not novel.fault and any(first != again for first, again in zip(plain.moves[0], novel.moves[0])):
            yield Item("note", "plays the same game differently each time", "", advice(self._bot, "repeat"))

    def _failure(self, check: str, trial: Trial, topic: str, figures: str = "") -> Item:
        bot, sandboxed = self._bot, bool(self._games[0].sandbox)
        habit = shell_habit(bot, bot.run) if topic in ("start", "dies") else ""
        fix = f"Fix: {habit}." if habit else error_advice(trial.detail, sandboxed) or advice(bot, topic)
        return Item(
            "FAIL", check, figures, f"{trial.detail}\n{fix}", b"".join(trial.sent) if trial.fault else b""
        )
