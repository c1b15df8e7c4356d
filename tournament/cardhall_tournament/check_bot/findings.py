"""What the checks of a bot find."""

from collections.abc import Sequence
from typing import NamedTuple

READS = "can be read"
"""The bot's files and its `bot.toml` can be read."""
BUILDS = "builds"
"""Its `build` command succeeds, if it has one."""
REQUIRES = "has what requirements.txt lists"
"""The libraries in that file are installed, if it has the file. Outside the sandbox, one that is missing is
only a `note`.
"""
STARTS = "starts"
"""It answers `hello` in time."""
FLUSHES = "flushes its output"
"""A reply arrives while its input is still open."""
ECHOES = "echoes ids"
"""Each reply has the `id` of its request, although the ids go up in jumps."""
PLAYS = "plays {}"
"""It plays three games of two rounds in one process, at the smallest table and in different seats. With a
league, it plays whole games from every seat.
"""
KEEPS_TIME = "keeps time"
"""It plays those games within the league's clock."""
IGNORES = "ignores unknown messages and fields"
"""It plays a game with a new field in every object, a new kind of event, and new messages with and without an
`id`.
"""
EXITS = "exits when its input ends"
"""It exits within two seconds of the end of its input."""


class Finding(NamedTuple):
    """`cardhall check-bot` and a contest's uploads go through these checks. Each has the status `ok`, `fail`,
    `skip` or `note`. A note marks what is allowed but unwise, such as other lines on standard output, or
    moves that `bot_seed` does not repeat.
    """

    status: str
    name: str
    figures: str = ""
    detail: str = ""
    sent: bytes = b""  # The lines that led to a failure.
    is_fatal: bool = False  # The bot could not so much as begin a game.

    def as_json(self) -> dict[str, str]:
        return {"name": self.name, "status": self.status, "figures": self.figures, "detail": self.detail}


def have_passed(findings: Sequence[Finding]) -> bool:
    return all(finding.status != "fail" for finding in findings)


def skipped(findings: Sequence[Finding], games: Sequence[str]) -> list[Finding]:
    """Those of the whole checklist that a failure kept us from."""
    names = STARTS, FLUSHES, ECHOES, *map(PLAYS.format, games), KEEPS_TIME, IGNORES, EXITS
    return [Finding("skip", name) for name in names if all(name != finding.name for finding in findings)]
