"""What the runner needs of a place where bots are built and jobs are done."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from cardhall_tournament.match.jobs import Conditions, Job
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.stop import Stop

J = TypeVar("J", bound=Job)
# Each job, with what its function returned, or with the Failure that kept it from that.
Finished = list[tuple[Any, Any]]


class Pool(Protocol):
    """A method raises Failure if the pool can do no more."""

    @property
    def size(self) -> int:
        """How many jobs it can do at once, beside any that wait."""

    def check_sandbox(self, sandbox: Sandbox, stop: Stop) -> None:
        """Where the bots will run."""

    def build(self, bot: Program, conditions: Conditions, stop: Stop) -> Program:
        """Gives the program as jobs must name it. Raises Refusal for the bot's own fault."""

    def submit(self, function: Callable[[J], object], job: J) -> None: ...

    def collect(self, seconds: float) -> Finished:
        """The jobs that have ended, waiting this long for one."""

    def halt(self) -> Finished:
        """Stops all jobs within a second. A block gives the games that were finished by then."""

    def close(self) -> None: ...
