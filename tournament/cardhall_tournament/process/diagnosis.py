"""The likely cause of a bot's failure. These only explain: a command is always tried first."""

import os
import re
import shutil
from collections.abc import Sequence

from cardhall.engine.errors import near_miss, quote
from cardhall_bots.house import LEVELS
from cardhall_tournament.config.commands import MODEL_PREFIX, path_candidates
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import BOT_FOLDER, Sandbox, is_within

_BINARIES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_SCRIPT = re.compile(r".*\.(py|[mc]?js|ts|jar|java|kt|go|rs|cc?|cpp|rb|pl|php|lua|jl|r|hs|sh|dll|exe)", re.I)
# An entrant cannot change the machine.
_WITHOUT_IT = "send a program that is built already, use another language, or ask the organiser to add it"
_NO_SHELL = "no shell runs the command, so "
_SHELL_HABITS = {
    r"(^| )~/": _NO_SHELL + "~ is not your home folder; write the path in full, or from the bot's folder",
    r"\$[\w{(]": _NO_SHELL + "$ is not filled in; write the value in full, or use sh -c '…'",
    r"^\w+=": _NO_SHELL + "it cannot begin with NAME=VALUE; write env NAME=VALUE before the program",
    "\u00a0": "the command has a no-break space in it; type an ordinary one",
    r"\*": _NO_SHELL + "* is not expanded; name each file, or use sh -c '…'",
    r"[\w.](\\\w|[\b\t\f\r])": "a backslash does not separate folders here; write paths with /",
}


def why_it_failed(bot: Program, command: Sequence[str], sandbox: Sandbox | None) -> str:
    """What looks wrong with the command, or nothing. It runs nothing, and so is quick."""
    if command[0].startswith(MODEL_PREFIX):
        return ""
    cause = _program_fault(bot, command[0], sandbox) or _missing_script(bot, command, sandbox)
    return "; ".join(filter(None, [cause, cause and shell_habit(bot, command)]))


def shell_habit(bot: Program, command: Sequence[str]) -> str:
    """What in the command only a shell would understand."""
    if "-c" in command[1:2]:
        return ""
    texts = [" ".join(command), bot.as_typed]
    if os.path.basename(command[0]) in ("java", "javac"):  # It fills in the * of a class path itself.
        texts = [re.sub(r"(?<=[ /:])\*(?=[ :])", "", text) for text in texts]
    return next(
        (why for habit, why in _SHELL_HABITS.items() if any(re.search(habit, text) for text in texts)), ""
    )


def memory_advice(bot: Program) -> str:
    """For runtimes that size their heap by the machine, and collect garbage only when that is full."""
    heap = max(bot.limits.memory_mb // 2, 16)
    advice = {
        "java": f"add -XX:+UseSerialGC -Xmx{heap}m after java",
        "node": f"add --max-old-space-size={heap} after node",
        "dotnet": f"put env DOTNET_GCHeapHardLimit={heap << 20:#x} before dotnet",
    }
    programs = [program for program in map(os.path.basename, path_candidates(bot.run)) if program in advice]
    return f"garbage counts too, so {advice[programs[0]]}" if programs else ""


def _program_fault(bot: Program, program: str, sandbox: Sandbox | None) -> str:
    path = find_program(bot, program, sandbox)
    if path is None:
        return _not_found(bot, program, sandbox)
    if not os.access(path, os.X_OK):
        return f"{quote(program, 300)} has no execute bit; use chmod +x, or name its interpreter before it"
    problem = _bad_first_line(bot, path, sandbox)
    return problem and f"{quote(program, 300)} {problem}"


def _missing_script(bot: Program, command: Sequence[str], sandbox: Sandbox | None) -> str:
    """In `python3 -u bot.py`, that is bot.py. The later words may be anything."""
    for word in command[1:]:
        if word in ("-c", "-e", "-m", "-o", "-cp", "-classpath", "--class-path"):
            break
        if not word.startswith("-"):
            is_missing = _SCRIPT.fullmatch(word) and not os.path.exists(_on_this_machine(bot, word, sandbox))
            return f"there is no file {quote(word, 300)}{_similar_file(bot, word)}" if is_missing else ""
    return ""


def _on_this_machine(bot: Program, path: str, sandbox: Sandbox | None) -> str:
    return os.path.join(bot.dir, path.removeprefix(f"{BOT_FOLDER}/") if sandbox else path)


def find_program(bot: Program, program: str, sandbox: Sandbox | None) -> str | None:
    if os.sep in program:
        path: str | None = _on_this_machine(bot, program, sandbox)
    else:
        folders = bot.env.get(
            "PATH", sandbox.search_path() if sandbox else os.environ.get("PATH", os.defpath)
        )
        absolute = [os.path.join(bot.dir, folder) for folder in folders.split(os.pathsep)]
        first = [f"{bot.libraries.dir}/bin"] if bot.libraries else []
        path = shutil.which(program, path=os.pathsep.join([*first, *absolute]))
    return path if path and os.path.isfile(path) and (not sandbox or sandbox.can_see(bot, path)) else None


def _not_found(bot: Program, program: str, sandbox: Sandbox | None) -> str:
    shown = quote(program, 300)
    if sandbox and program in ("python", "py") and find_program(bot, "python3", sandbox):
        return f"there is no program {shown} in the sandbox; write python3"
    if sandbox and (program.startswith("../") or find_program(bot, program, None)):
        return f"{shown} is not visible in the sandbox; {_WITHOUT_IT} with read or --read"
    if os.sep in program:
        return f"there is no file {shown}{_similar_file(bot, program)}"
    if os.path.isfile(os.path.join(bot.dir, program)):
        return f"there is no program {shown} on PATH; write ./{program}, or name its interpreter before it"
    if program in ("python", "py"):
        return f"there is no program {shown} on PATH; write python3"
    if program in ("main", "master", "HEAD"):
        return (
            f"there is no program {shown} on PATH; for the bot as it is in that commit, write git:{program}"
        )
    house = near_miss(program, [*LEVELS, *(f"house:{level}" for level in LEVELS)])
    hint = f"; did you mean 'house:{house.removeprefix('house:')}'?" if house else _similar_file(bot, program)
    hint = hint or f"; {_WITHOUT_IT}" * bool(sandbox)
    return f"there is no program {shown} on PATH{hint}"


def _similar_file(bot: Program, word: str) -> str:
    folder, name = os.path.split(word)
    where = os.path.join(bot.dir, folder)
    # The rest of the machine is none of an entrant's business.
    if not (
        os.path.isdir(where) and os.access(where, os.R_OK) and is_within(os.path.realpath(where), [bot.dir])
    ):
        return ""
    files = {file.lower(): file for file in os.listdir(where)}
    match = near_miss(name, files.keys() - {"bot.toml"})
    return f"; did you mean {os.path.join(folder, files[match])!r}?" if match else ""


def _bad_first_line(bot: Program, path: str, sandbox: Sandbox | None) -> str:
    if not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        line = file.readline(256)
    if line.startswith(_BINARIES):
        return ""
    if not line.startswith(b"#!"):
        return "is no program for this system, and does not start with #!; name its interpreter before it"
    if line.endswith(b"\r\n"):
        return "has Windows line ends, which break its #! line; save it with LF"
    words = os.fsdecode(line[2:]).replace("\0", "").split() or [""]
    interpreter = words[0]
    if os.path.basename(interpreter) == "env":
        interpreter = next((word for word in words[1:] if word[0] != "-" and "=" not in word), interpreter)
    return (
        ""
        if find_program(bot, interpreter, sandbox)
        else f"needs the interpreter {quote(interpreter)}, which is missing"
    )
