"""The one list of checks, of which each caller picks some. Each check is a job for a worker."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES
from cardhall.engine.options import resolve
from cardhall_tournament.check_bot import trials
from cardhall_tournament.check_bot.advice import advice, fault_advice, requirements_advice
from cardhall_tournament.check_bot.dependencies import requirements_file, unmet
from cardhall_tournament.check_bot.findings import (
    ECHOES,
    EXITS,
    FLUSHES,
    IGNORES,
    KEEPS_TIME,
    PLAYS,
    REQUIRES,
    STARTS,
    Finding,
    have_passed,
)
from cardhall_tournament.check_bot.trials import Subject, Trial
from cardhall_tournament.config.positions import Position
from cardhall_tournament.errors import Failure, kind_of
from cardhall_tournament.match.jobs import Conditions, Job
from cardhall_tournament.match.players import check_machine
from cardhall_tournament.match.transcript import lines_sent
from cardhall_tournament.process.diagnosis import shell_habit, why_it_failed
from cardhall_tournament.process.processes import Halted
from cardhall_tournament.process.program import Program

_GAMES_EACH = 3
_BRIEF_ROUNDS = 2  # They show a bot a new deal, and how the last one was scored.


class Notes(Struct):
    """What one check hands on to the next."""

    passed: list[tuple[Conditions, Trial]] = []
    has_given_up: bool = False  # A wrong id or a timeout costs a wait, and would come again.


Check = Callable[[Subject, Notes], Iterator[Finding]]


class Examination(Job, frozen=True, kw_only=True):
    """One check of one bot."""

    check: Check
    notes: Notes


def examine(job: Examination) -> tuple[list[Finding], Notes]:
    [(name, program)] = job.bots
    assert isinstance(program, Program)
    findings = [*job.check(Subject(name, program, job.conditions), job.notes)]
    if not have_passed(findings):
        check_machine(program, job.conditions)
    return findings, job.notes


def checklist(brief_games: Sequence[str] = ()) -> list[Check]:
    """All of them: in whole games under the conditions given, or else in short ones of each of these."""
    games = [partial(plays, brief_game=game) for game in brief_games or [""]]
    return [
        has_requirements,
        starts,
        *games,
        partial(keeps_time, games=len(games)),
        partial(habits, is_brief=bool(brief_games)),
    ]


def has_requirements(subject: Subject, notes: Notes) -> Iterator[Finding]:
    """On its author's own machine the bot may have an environment that we do not know of."""
    if file := requirements_file(subject.bot):
        try:
            problems = unmet(file, subject.bot, subject.sandbox)
        except Exception as error:  # Whatever a stranger's file makes a library raise is that bot's alone.
            if isinstance(error, Failure | Halted) or kind_of(error) is Failure:
                raise
            problems = [f"it cannot be read: {error!s:.200}"]
        status = "fail" if subject.sandbox or subject.bot.libraries else "note"
        detail = "\n".join([*problems[:30], requirements_advice(bool(subject.sandbox))])
        yield Finding(status, REQUIRES, "not all", detail) if problems else Finding("ok", REQUIRES)


def starts(subject: Subject, notes: Notes) -> Iterator[Finding]:
    trial = trials.greet(subject)
    if trial.fault:
        yield from _failed_greeting(subject, trial)
    else:
        yield Finding("ok", STARTS, _ms(trial.start_seconds))
        yield Finding("ok", FLUSHES)


def starts_if_in_doubt(subject: Subject, notes: Notes) -> Iterator[Finding]:
    """A start can be slow, so a league tries only a command that looks wrong before its games."""
    if _doubt(subject):
        yield from starts(subject, notes)


def plays_one_round(subject: Subject, notes: Notes) -> Iterator[Finding]:
    conditions = replace(subject.conditions, options=subject.conditions.options | {"max_rounds": 1})
    trial = trials.play(subject._replace(conditions=conditions), 1, is_brief=False, await_exit=False)
    if not trial.has_started:
        yield from _failed_greeting(subject, trial)
    elif trial.fault:
        yield Finding("fail", PLAYS.format(conditions.game), trial.fault, trial.detail)


def plays(subject: Subject, notes: Notes, brief_game: str) -> Iterator[Finding]:
    if notes.has_given_up:
        return
    conditions = subject.conditions
    if brief_game:
        rules = GAMES[brief_game]
        options = resolve(brief_game, rules.options, {"max_rounds": _BRIEF_ROUNDS})
        conditions = replace(conditions, game=brief_game, players=min(rules.hand_sizes), options=options)
    name, games = PLAYS.format(conditions.game), max(_GAMES_EACH, conditions.players)
    await_exit = all(trial.exited for _, trial in notes.passed)
    trial = trials.play(subject._replace(conditions=conditions), games, bool(brief_game), await_exit)
    notes.has_given_up = trial.fault in ("id", "timeout")
    if trial.fault == "id":
        yield _failure(subject, ECHOES, trial, "id")
    elif trial.fault == "timeout":
        yield _failure(subject, KEEPS_TIME, trial, "timeout")._replace(figures=conditions.game)
    elif trial.fault:
        yield _failure(subject, name, trial, trial.fault)
    else:
        if not notes.passed:
            yield Finding("ok", ECHOES)
        notes.passed.append((conditions, trial))
        yield Finding("ok", name, f"{sum(map(len, trial.moves))} legal moves in {games} games")


def keeps_time(subject: Subject, notes: Notes, games: int) -> Iterator[Finding]:
    if notes.passed and not notes.has_given_up:
        yield Finding("ok", KEEPS_TIME, f"slowest move {_ms(max(each.slowest for _, each in notes.passed))}")
        if len(notes.passed) < games:
            yield Finding("note", "a bot need not play every game; check just one with --game")


def habits(subject: Subject, notes: Notes, is_brief: bool) -> Iterator[Finding]:
    if not notes.passed:
        return
    conditions, plain = notes.passed[0]
    novel = trials.play_with_novelties(subject._replace(conditions=conditions), is_brief)
    yield _failure(subject, IGNORES, novel, "novelty") if novel.fault else Finding("ok", IGNORES)
    if all(trial.exited for _, trial in notes.passed):
        yield Finding("ok", EXITS)
    else:
        lingering = Trial(detail=f"it was still running {trials.EXIT_SECONDS:g} s after its input ended")
        yield _failure(subject, EXITS, lingering, "exit")
    if stray := next((trial.stray for _, trial in notes.passed if trial.stray), ""):
        yield Finding(
            "note", "writes other lines to standard output", quote(stray), advice(subject.bot, "stray")
        )
    is_judged = not (novel.fault or subject.bot.asks_model)  # No provider promises the same answer twice.
    if is_judged and any(first != again for first, again in zip(plain.moves[0], novel.moves[0])):
        yield Finding("note", "plays the same game differently each time", "", advice(subject.bot, "repeat"))


def answers(subject: Subject, notes: Notes, position: Position) -> Iterator[Finding]:
    """It is taken through the game so far, since it may have a memory. A model, which is paid for, is not."""
    record = position.record
    conditions = replace(subject.conditions, game=record.game, players=record.players, options=record.options)
    _, start, *requests = lines_sent(record, position.seat, subject.bot.limits, move=position.move)
    lines = [start, *(requests[-1:] if subject.bot.asks_model else requests)]
    trial = trials.ask(subject._replace(conditions=conditions), lines)
    if trial.fault:
        yield _failure(subject, position.name, trial, trial.fault)
    elif objection := position.objection(move := trial.moves[0][-1]):
        yield Finding(
            "fail", position.name, "", f"at move {position.move}, {objection}", b"".join(trial.sent)
        )
    elif position.best or position.avoid:
        yield Finding("ok", position.name, move)
    else:
        yield Finding("note", position.name, move, "Any legal move passes, until you fill in best or avoid.")


def _doubt(subject: Subject) -> str:
    return why_it_failed(subject.bot, subject.bot.run, subject.sandbox)


def _failed_greeting(subject: Subject, trial: Trial) -> Iterator[Finding]:
    if doubt := _doubt(subject):
        failure = Finding("fail", STARTS, "", f"{doubt}\nAt its start, {trial.detail}")
    elif trial.fault == "id":
        failure = _failure(subject, ECHOES, trial, "id")
    elif trial.fault == "flush" or "half a line" in trial.detail:
        failure = _failure(subject, FLUSHES, trial, "flush")
    else:
        failure = _failure(
            subject, STARTS, trial, {"memory": "memory", "crash": "dies"}.get(trial.fault, "start")
        )
    if failure.name != STARTS:
        yield Finding("ok", STARTS)
    yield failure._replace(is_fatal=True)


def _failure(subject: Subject, name: str, trial: Trial, topic: str) -> Finding:
    bot, is_sandboxed = subject.bot, bool(subject.sandbox)
    habit = shell_habit(bot, bot.run) if topic in ("start", "dies") else ""
    fix = f"Fix: {habit}." if habit else fault_advice(bot, topic, trial.detail, is_sandboxed)
    return Finding("fail", name, "", f"{trial.detail}\n{fix}", b"".join(trial.sent))


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"
