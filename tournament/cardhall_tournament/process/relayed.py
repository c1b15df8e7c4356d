"""A process on an entrant's own machine, as the referee reaches it through the contest's relay.

We send the relay the entrant's id, and then the protocol's lines. Each line that comes back is ANSWER and
what the client said, or HUNG_UP. If the relay just ends, that is the machine's failure and not the client's.
"""

import select
import socket
from contextlib import suppress
from time import monotonic

import msgspec

from cardhall_tournament.errors import Failure
from cardhall_tournament.process.processes import HALT, Forfeit, Halted
from cardhall_tournament.process.replies import Reply
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.text import printable

SOCKET = "relay"  # In the folder that the conditions name.
ANSWER, HUNG_UP = b">", b"!\n"
NETWORK_SECONDS = 1.0  # Of each request, which are not on the bot's clock.
_FIRST_LOOK, _NEXT_LOOK = 0.01, 0.25
_OWN_FAULTS = ("start", "timeout", "crash", "memory", "protocol")


class Answer(Reply):
    """The bot's reply, or else the fault that the client has seen in it."""

    fault: str = ""
    detail: str = ""


class HungUp(Forfeit):
    def __init__(self) -> None:
        super().__init__("crash", "its connection ended, or it sent more than its answers")


class RelayedProcess:
    def __init__(self, relay: str, entrant_id: int, supervisor: Supervisor) -> None:
        self._supervisor, self._received = supervisor, b""
        try:
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.connect(f"{relay}/{SOCKET}")
        except OSError as error:
            raise Failure(f"the contest's relay cannot be reached: {error.strerror}") from None
        self._socket.settimeout(NETWORK_SECONDS)
        self._waiting = select.poll()
        self._waiting.register(self._socket, select.POLLIN)
        self.send(b"%d\n" % entrant_id)

    def send(self, lines: bytes) -> None:
        with suppress(OSError):  # Waiting for the reply will show whose fault it is.
            self._socket.sendall(lines)

    def ask(self, lines: bytes, id: int, allowed: float) -> tuple[Reply, float]:
        began = monotonic()
        self.send(lines)
        line = self._next_line(began + allowed + NETWORK_SECONDS)
        if line is None:
            raise Forfeit("timeout", f"no reply in {round(allowed * 1000)} ms, and a second for the network")
        if not line.startswith(ANSWER):
            raise HungUp
        try:
            answer = msgspec.json.decode(line[1:], type=Answer)
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise Forfeit("protocol", "its client sent what is no answer") from None
        if answer.fault in _OWN_FAULTS:
            raise Forfeit(answer.fault, printable(answer.detail))
        if answer.id != id:
            raise Forfeit("protocol", "its client answered another request")
        return answer, monotonic() - began

    def _next_line(self, deadline: float) -> bytes | None:
        pause = _FIRST_LOOK
        while b"\n" not in self._received:
            if self._waiting.poll(1000 * max(min(pause, deadline - monotonic()), 0)):
                self._received += self._receive()
            elif monotonic() >= deadline:
                return None
            else:
                self._look_round(pause)
                pause = _NEXT_LOOK
        line, _, self._received = self._received.partition(b"\n")
        return line

    def _receive(self) -> bytes:
        with suppress(OSError):
            if received := self._socket.recv(1 << 16):
                return received
        if HALT.wait(0.5):  # The whole contest is stopping, and we hear of that a little later.
            raise Halted
        raise Failure("the contest's relay has stopped")

    def _look_round(self, seconds: float) -> None:
        """The bots on this machine must not use the wait."""
        if HALT.is_set():
            raise Halted
        if self._supervisor.bots:
            self._supervisor.pause_intruders(None, seconds)
            if seconds == _NEXT_LOOK:
                self._supervisor.measure_memory()

    def drain_log(self) -> None:
        """Its log stays on its own machine."""

    def close(self, grace: float = 0.0) -> bool:
        self._socket.close()
        return True
