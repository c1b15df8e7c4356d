"""What the checks of a bot find."""

from collections.abc import Sequence
from typing import NamedTuple

READS = "can be read"
BUILDS = "builds"
REQUIRES = "has what requirements.txt lists"
STARTS = "starts"
FLUSHES = "flushes its output"
ECHOES = "echoes ids"
PLAYS = "plays {}"
KEEPS_TIME = "keeps time"
IGNORES = "ignores unknown messages and fields"
EXITS = "exits when its input ends"


class Finding(NamedTuple):
    status: str  # ok, fail, skip, or note for what is allowed but unwise.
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
