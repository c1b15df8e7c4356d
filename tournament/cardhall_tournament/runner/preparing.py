"""The one way from a version to a bot that can take a seat: build it, and then check it."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from cardhall_tournament.check_bot.advice import build_advice
from cardhall_tournament.check_bot.checks import Check, Examination, Notes, examine
from cardhall_tournament.check_bot.findings import BUILDS, READS, STARTS, Finding
from cardhall_tournament.config.league import Broken
from cardhall_tournament.errors import Failure, Outage, Refusal
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.pools.worker import WorkerKilled
from cardhall_tournament.process.program import Program
from cardhall_tournament.runner.driving import drive
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.building import build_output, is_built
from cardhall_tournament.versions.version import Version


def prepare(
    versions: Sequence[Version | Broken],
    conditions: Conditions,
    pool: Pool,
    stop: Stop,
    checks: Sequence[Check] = (),
    tell: Callable[[str, Finding], None] = lambda name, finding: None,
    say: Say = lambda text: None,
) -> list[Ready | Broken]:
    """A bot is broken if it cannot be read, built or started. `tell` hears each finding as it comes.

    Raises Failure if the machine fails, and then nothing is known of the bots.
    """
    preparation = _Preparation(conditions, pool, stop, checks, tell, say)
    for version in versions:
        preparation.add(version)
    drive(pool, examine, preparation, stop)
    stop.check()
    return [*preparation.bots.values()]


@dataclass
class _Preparation:
    conditions: Conditions
    pool: Pool
    stop: Stop
    checks: Sequence[Check]
    tell: Callable[[str, Finding], None]
    say: Say
    is_over = False

    def __post_init__(self) -> None:
        self.bots: dict[str, Ready | Broken] = {}
        self._is_named: dict[str, bool] = {}
        self._built: dict[object, Program] = {}  # By recipe, since bots may share a folder or a copy.
        self._checks_left: dict[str, deque[Check]] = {}
        self._waiting: deque[Examination] = deque()
        self._lost: Counter[str] = Counter()

    def add(self, version: Version | Broken) -> None:
        if isinstance(version, Broken):
            self._is_named[version.name] = version.is_named
            self._note(version.name, Finding("fail", READS, detail=version.cause, is_fatal=True))
            return
        name, program = version.bot.name, version.program
        self._is_named[name] = version.bot.is_named
        if not isinstance(program, Program):
            self.bots[name] = Ready(name, program)
            return
        try:
            self.bots[name] = Ready(name, self._build(name, program))
        except Refusal as refusal:
            fix = build_advice(str(refusal), bool(self.conditions.sandbox_of(program)))
            self._note(name, Finding("fail", BUILDS, detail=f"{refusal}\n{fix}", is_fatal=True))
            return
        if program.build:
            self._note(name, Finding("ok", BUILDS, detail=build_output(program)))
        self._checks_left[name] = deque(self.checks)
        self._queue(name, Notes())

    def _build(self, name: str, program: Program) -> Program:
        recipe = program.dir, program.build, *program.env.items()
        if recipe in self._built and program.is_copy:
            return self._built[recipe]
        if recipe in self._built:
            program = replace(program, build=())
        if program.build and not is_built(program):
            self.say(f"building {name}")
        while True:
            try:
                self._built[recipe] = self.pool.build(program, self.conditions, self.stop)
                return self._built[recipe]
            except WorkerKilled as failure:
                if self._is_to_blame(name, failure):
                    raise Refusal(f"while it was being built, {failure}") from None

    def _is_to_blame(self, name: str, failure: Failure) -> bool:
        """Work that was lost is done once more. Only a bot outside the sandbox can kill its worker."""
        self.stop.check()
        if isinstance(failure, Outage):
            raise failure
        self._lost[name] += 1
        if self._lost[name] > 1 and (self.conditions.sandbox or not isinstance(failure, WorkerKilled)):
            raise failure
        return self._lost[name] > 1

    def _note(self, name: str, finding: Finding) -> None:
        if finding.is_fatal:
            self.bots[name] = Broken(name, finding.detail, self._is_named[name])
        self.tell(name, finding)

    def _queue(self, name: str, notes: Notes) -> None:
        if isinstance(bot := self.bots[name], Ready) and self._checks_left[name]:
            check = self._checks_left[name].popleft()
            self._waiting.append(
                Examination(conditions=self.conditions, bots=(bot,), check=check, notes=notes)
            )

    def next_job(self, has_core: bool) -> Examination | None:
        return self._waiting.popleft() if self._waiting and has_core else None

    def finish(self, job: Examination, result: tuple[list[Finding], Notes] | Failure) -> None:
        name = job.bots[0].name
        if not isinstance(result, Failure):
            findings, notes = result
            for finding in findings:
                self._note(name, finding)
            self._queue(name, notes)
        elif self._is_to_blame(name, result):
            self._note(name, Finding("fail", STARTS, detail=f"when it was tried, {result}", is_fatal=True))
        else:
            self._waiting.append(job)

    def keep(self) -> None:
        pass
