"""One HTTP connection, which is in the waiting room whenever the next step is its client's.

Uvicorn limits neither the time that a client takes to ask nor the time that it takes to read. We see both
from outside its parser: asyncio tells of the bytes, and ASGI of where a request and its response end.
"""

import asyncio
import math
import time
from typing import Any, Literal

from cardhall.server.limits import KEEP_ALIVE_SECONDS
from cardhall.server.listeners.waiting import WaitingRoom

Phase = Literal["asking", "answering", "idle"]

ANSWER_BYTES = 16 << 10  # That a WebSocket's client may send after each message of ours.
_PING_BYTES_A_SECOND = 10


class Connection(asyncio.Protocol):
    """It passes all that happens on to `http`."""

    http: asyncio.Protocol

    def __init__(self, room: WaitingRoom, address: str) -> None:
        self._room = room
        self._address = address
        self._phase: Phase = "asking"
        self._is_unread = False
        self._is_lost = False
        self._allowance = math.inf  # In bytes.
        self._allowed_at = 0.0

    def follow_upgrade(self) -> None:
        """Uvicorn has given the transport to its WebSocket protocol. We step between the two again."""
        if not self._transport.is_closing():
            self.http = self._transport.get_protocol()
            self._transport.set_protocol(self)

    def await_answer(self) -> None:
        self._allowance, self._allowed_at = ANSWER_BYTES, time.monotonic()
        self.begin("answering")

    def begin(self, phase: Phase) -> None:
        if phase != self._phase:  # Or a request could arrive for ever, a byte at a time.
            self._phase = phase
            self._wait()

    def _wait(self) -> None:
        if self._is_lost or (self._phase == "answering" and not self._is_unread):
            self._room.leave(self._end)
        elif self._phase == "idle" and not self._is_unread:
            self._room.enter(self._end, self._address, KEEP_ALIVE_SECONDS)
        else:
            self._room.enter(self._end, self._address)

    def connection_made(self, transport: Any) -> None:
        self._transport, self._end = transport, transport.abort
        self._wait()
        self.http.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._allowance -= len(data)
        if self._allowance < (self._allowed_at - time.monotonic()) * _PING_BYTES_A_SECOND:
            self._end()  # Before it is parsed, since a flood of tiny frames would take the whole loop.
            return
        if self._phase == "idle":
            self.begin("asking")
        self.http.data_received(data)

    def eof_received(self) -> bool | None:
        return self.http.eof_received()

    def pause_writing(self) -> None:
        self._is_unread = True
        self._wait()
        self.http.pause_writing()

    def resume_writing(self) -> None:
        self._is_unread = False
        self._wait()
        self.http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_lost = True
        self._wait()
        self.http.connection_lost(exc)
