"""Building a bot. It is done in a worker, which ends whatever a build leaves behind."""

import os
import shutil
import time
from pathlib import Path

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.commands import path_candidates
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.diagnosis import shell_habit, why_it_failed
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.one_off import run_to_end
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.process.sandbox.build_watch import BuildWatch
from cardhall_tournament.versions.blame import blaming, check_room
from cardhall_tournament.versions.unpacking import remove


def built(bot: Program) -> Program:
    """As it plays. A copy is built beside itself, so that a build that failed can start afresh."""
    return replace(bot, dir=bot.dir + "-built" if bot.is_copy and bot.build else bot.dir)


def is_built(bot: Program) -> bool:
    """A bot that runs in place is built anew for each run."""
    has_mark = bot.is_copy and _mark(bot).exists()
    return os.path.isdir(built(bot).dir) and (has_mark or not bot.build)


def _mark(bot: Program) -> Path:
    return Path(built(bot).dir + ".done")


def build_output(bot: Program) -> str:
    """The end of what the build of a copy printed."""
    return _mark(bot).read_text(encoding="utf-8") if bot.is_copy and is_built(bot) else ""


def build(bot: Program, sandbox: Sandbox | None) -> None:
    """Raises Refusal for the bot's own fault, and Failure for the machine's."""
    if is_built(bot) or not bot.build:
        return
    try:
        with blaming("built"):
            if bot.is_copy:
                _build_copy(bot, sandbox)
            else:
                _run_build(bot, sandbox)
    except Refusal as refusal:
        check_room(bot.dir, refusal)
        if sandbox:
            sandbox.check()
        raise


def _build_copy(bot: Program, sandbox: Sandbox | None) -> None:
    copy = built(bot)
    _mark(bot).unlink(missing_ok=True)
    remove(copy.dir)
    try:
        # copytree gathers OSErrors as text, which would not tell a full disk.
        shutil.copytree(bot.dir, copy.dir, symlinks=True, copy_function=blaming("copied")(shutil.copy2))
        make_outputs_stale(copy)
        _mark(bot).write_text(_run_build(copy, sandbox), encoding="utf-8")
    except BaseException:
        remove(copy.dir)
        raise


def make_outputs_stale(bot: Program) -> None:
    """Makes binary files, and those that `run` names, older than the rest, so that make builds them anew."""
    named = {os.path.normpath(os.path.join(bot.dir, name)) for name in path_candidates(bot.run)}
    now = time.time()
    for folder, _, names in os.walk(bot.dir):
        for path in (os.path.join(folder, name) for name in names):
            if not os.path.islink(path) and os.path.isfile(path):
                with open(path, "rb") as file:
                    age = 30 if path in named else 20 if b"\0" in file.read(8000) else 10
                os.utime(path, (now - age, now - age))


def _run_build(bot: Program, sandbox: Sandbox | None) -> str:
    excess = BuildWatch(bot).excess if sandbox else None
    failure, output, is_late = run_to_end(launch(bot, sandbox, building=True), bot.limits.build_ms, excess)
    if failure:
        hint = why_it_failed(bot, bot.build[:1], sandbox) or shell_habit(bot, bot.build)
        hint = "the limit is build_ms" if is_late else hint
        lines = [f"its build failed: {quote(bot.build[0])} {failure}" + f"; {hint}" * bool(hint), output]
        raise Refusal("\n".join(lines).rstrip())
    return output
