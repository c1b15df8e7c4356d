"""The process in which a worker answers its long calls.

A thread would not do. The event loop would wait for it to give up the GIL, several times in every small call.
"""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from threading import Lock, Thread

from google.protobuf.message_factory import GetMessageClass

from cardhall.serialization.wire import Wire
from cardhall.server.calls import SERVICE, Calls, HouseBots
from cardhall.server.logs import configure_logs, failure
from cardhall.v1.service_pb2 import Error


class LongCalls:
    """The process is started for the first long call, so a worker that has none saves its memory."""

    def __init__(self, bots: HouseBots) -> None:
        self._bots = bots
        self._process: _Process | None = None
        self._is_closed = False
        self._lock = Lock()

    def answer(self, method: str, wire: Wire, body: bytes) -> bytes | Error:
        """Waits for the answer. Only one thread at a time may ask for each method."""
        with suppress(EOFError):
            return self._running().ask(method, wire, body)
        # The process has died. A call changes nothing, so another may be asked.
        return self._running().ask(method, wire, body)

    def _running(self) -> "_Process":
        with self._lock:
            if self._is_closed:
                raise EOFError
            if self._process is None or self._process.has_ended:
                self._process = _Process(self._bots)
            return self._process

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.end()


class _Process:
    """It has a pipe and a thread for each RPC, so that a PlayOut does not block a hint."""

    def __init__(self, bots: HouseBots) -> None:
        self.has_ended = False
        self._lines, theirs = {}, {}
        for method in SERVICE.methods_by_name:
            self._lines[method], theirs[method] = Pipe()
        pipes = {method: line.fileno() for method, line in theirs.items()}
        # Not by multiprocessing, which must enter the current folder, and would import from it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            bufsize=0,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            pass_fds=[*pipes.values()],
        )
        for line in theirs.values():
            line.close()
        assert self._process.stdin
        self._input = self._process.stdin
        with suppress(OSError):  # If it has died, `ask` says so.
            self._input.write(pickle.dumps((bots, pipes)))

    def ask(self, method: str, wire: Wire, body: bytes) -> bytes | Error:
        try:
            self._lines[method].send((wire, body))
            answer: bytes | Error = self._lines[method].recv()
        except (EOFError, OSError):
            self.end()
            raise EOFError from None
        return answer

    def end(self) -> None:
        self.has_ended = True
        self._process.kill()
        self._process.wait()
        self._input.close()


def _serve() -> None:
    # A signal may be sent to all the server's processes, and the calls in flight are to finish.
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, signal.SIG_IGN)
    configure_logs("error")
    bots, pipes = pickle.load(sys.stdin.buffer)
    calls = Calls(bots)
    for method, pipe in pipes.items():
        Thread(target=_answer_each, args=(calls, method, Connection(pipe)), daemon=True).start()
    sys.stdin.buffer.read()  # Our input ends with the worker, however that ends.
    os._exit(0)


def _answer_each(calls: Calls, method: str, line: Connection) -> None:
    call, kind = getattr(calls, method), GetMessageClass(SERVICE.methods_by_name[method].input_type)
    with line, suppress(EOFError, OSError):
        while True:
            wire, body = line.recv()
            try:
                answer = wire.write(call(wire.read(kind, body)))
            except Exception as error:
                answer = failure(method, error)
            line.send(answer)


if __name__ == "__main__":
    _serve()
