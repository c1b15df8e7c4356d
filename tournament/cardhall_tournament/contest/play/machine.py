"""What the bots will find on this machine."""

import subprocess
from contextlib import suppress

from cardhall_tournament.contest.state import Machine
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.program import Libraries, Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.text import printable
from cardhall_tournament.versions.unpacking import scratch_folder

_VERSION_COMMANDS = {
    "python": ("python3", "--version"),
    "javascript": ("node", "--version"),
    "go": ("go", "version"),
    "rust": ("cargo", "--version"),
    "java": ("javac", "-version"),
    "c": ("cc", "--version"),
}


def describe_machine(sandbox: Sandbox | None, libraries: Libraries | None) -> Machine:
    languages = {}
    with scratch_folder() as empty:
        for language, command in _VERSION_COMMANDS.items():
            words, env, cwd, _ = launch(Program(run=command, dir=str(empty), libraries=libraries), sandbox)
            with suppress(OSError, subprocess.SubprocessError):
                output = subprocess.check_output(
                    words, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, timeout=30
                )
                languages[language] = printable(output).partition("\n")[0]
    return Machine(languages, [*sandbox.protections()] if sandbox else [])
