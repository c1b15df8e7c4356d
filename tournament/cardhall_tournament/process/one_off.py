"""A command that is run to its end, such as a build."""

import os
import select
import subprocess
import time
from collections.abc import Callable
from typing import NamedTuple

from cardhall_tournament.process.bot_log import TAIL_BYTES, BotLog
from cardhall_tournament.process.processes import HALT, Halted, Launch, ProcessTree, describe_exit


class Ending(NamedTuple):
    failure: str  # Empty if it succeeded.
    output: str  # The end of it.
    is_late: bool = False


def run_to_end(
    launch: Launch, most_ms: int, excess: Callable[[ProcessTree], str] | None = None, kept: int = TAIL_BYTES
) -> Ending:
    """`excess` tells of any limit but time that it has broken, for which it is stopped too."""
    log = BotLog()
    deadline = time.monotonic() + most_ms / 1000
    try:
        tree = ProcessTree(launch, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT)
    except OSError as error:
        return Ending(f"would not run: {error.strerror}", "")
    assert tree.root.stdout
    output = tree.root.stdout.fileno()
    os.set_blocking(output, False)
    try:
        while True:
            status = tree.root.poll()
            broken = excess(tree) if excess else ""
            if broken or status is not None or time.monotonic() >= deadline:
                break
            if HALT.is_set():
                raise Halted
            if select.select([output], [], [], 0.05)[0] and not log.read_from(output):
                tree.exit_status(0.05)
        log.drain(output)
    finally:
        tree.kill()
    if broken:
        return Ending(f"was stopped because {broken}", log.tail(kept))
    if status is None:
        return Ending(f"was stopped after {most_ms:,} ms", log.tail(kept), is_late=True)
    return Ending(describe_exit(status) if status else "", log.tail(kept))
