"""How a league is to be played this time, which has no bearing on its games."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from cardhall_tournament.match.jobs import RemoteEngine
from cardhall_tournament.runner.budget import TokenBudget
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.scheduling.remotes import Remotes
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.version import Contents


@dataclass(frozen=True)
class Settings:
    folder: Path
    engine: RemoteEngine | None = None
    stop: Stop = field(default_factory=Stop)
    skip_broken: bool = False
    trace: bool = False
    copies: Path | None = None  # Where the bots' copies and libraries are kept, if not in `folder`.
    checked: dict[str, Contents] = field(default_factory=dict)  # By bot: what has been read there already.
    remotes: Remotes = field(default_factory=Remotes)
    budget: TokenBudget = field(default_factory=TokenBudget)


Say = Callable[[str], None]


class Progress(Protocol):
    """Where a run tells how it is going."""

    def say(self, text: str) -> None: ...

    def update(self, played: int, planned: int, verdict: Verdict | None) -> None: ...
