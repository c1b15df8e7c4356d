"""One bot's process: a request, its reply, and the clock between them."""

import os
import select
from collections.abc import Callable
from math import ceil
from time import monotonic
from typing import NoReturn

from cardhall.engine.errors import quote
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.processes import HALT, Forfeit, Halted, Launch, ProcessTree, describe_exit
from cardhall_tournament.process.replies import Reply, read_reply
from cardhall_tournament.process.supervision import LostTime, Supervised, Supervisor
from cardhall_tournament.text import printable

MAX_OUTPUT = 1 << 20
# While we wait for a reply we look round: first this soon, then this often.
_FIRST_LOOK_MS = 2
_FIRST_LOOK = _FIRST_LOOK_MS / 1000
_NEXT_LOOK = 0.01
_NEXT_IDLE_LOOK = 0.25  # Dozens of language models may be waited for at once.
# If we wake later than this after our alarm, the machine stalled, and the bot is not charged for it.
_LATE = 0.01


class BotProcess:
    def __init__(
        self,
        launch: Launch,
        memory_mb: int,
        log: BotLog,
        supervisor: Supervisor,
        trace: Callable[[str, bytes], None] | None = None,
        is_mostly_idle: bool = False,
    ) -> None:
        self._tree = ProcessTree(launch)
        root = self._tree.root
        assert root.stdin and root.stdout and root.stderr
        self._in, self._out, self._err = root.stdin.fileno(), root.stdout.fileno(), root.stderr.fileno()
        self._pipes = select.poll()
        for pipe in self._in, self._out, self._err:
            os.set_blocking(pipe, False)
        self._pipes.register(self._out, select.POLLIN)
        self._pipes.register(self._err, select.POLLIN)
        self._log, self._supervisor, self._trace = log, supervisor, trace
        self._supervised = Supervised(self._tree, memory_mb, launch.max_threads)
        self._unsent = b""
        self._half_line = b""
        self._last_stray = b""
        self._look_every = _NEXT_IDLE_LOOK if is_mostly_idle else _NEXT_LOOK
        log.begin_process()
        supervisor.bots.append(self._supervised)
        # The clock starts only once it has the core. Other runs pay nothing for this on their way to a reply.
        if supervisor.lock and not is_mostly_idle:
            self.ask = supervisor.turn_at_core()(self.ask)  # type: ignore[method-assign]
            self.close = supervisor.turn_at_core()(self.close)  # type: ignore[method-assign]

    def send(self, lines: bytes) -> None:
        """Never blocks: what does not fit in the pipe is sent while we wait for the next reply."""
        if self._trace and lines:
            self._trace("→", lines)
        if self._unsent:
            self._pipes.unregister(self._in)
            lines, self._unsent = self._unsent + lines, b""
        try:
            written = os.write(self._in, lines)
        except BlockingIOError:
            written = 0
        except BrokenPipeError:
            return  # It is gone, or going; waiting for its reply will show which.
        if written < len(lines):
            self._unsent = lines[written:]
            self._pipes.register(self._in, select.POLLOUT)

    def ask(self, lines: bytes, id: int, allowed: float) -> tuple[Reply, float]:
        """The reply with this id, and the seconds charged for it. Raises Forfeit if none comes in time.

        The way to a prompt reply avoids `min`, `max`, `split` and a timeout that is a float. A bot's turn
        leaves the processor's caches cold, and each of those then costs about a hundredth of a quick move.
        """
        supervised = self._supervised
        if supervised.excess:
            raise Forfeit("memory", supervised.excess)
        stolen = used = supervised.begin_turn()
        if stolen >= allowed:
            raise Forfeit("timeout", "it used up its time by working out of turn, in spite of being paused")
        self._last_stray = b""
        received, since_look, lost = 0, 0.0, None
        wait_ms = _FIRST_LOOK_MS if allowed - used > _FIRST_LOOK else ceil((allowed - used) * 1000)
        mark = monotonic()
        next_look = mark + _FIRST_LOOK
        self.send(lines)
        while True:
            ready = self._pipes.poll(wait_ms)
            now = monotonic()
            spent = now - mark
            if spent > _LATE:
                spent = min(spent, wait_ms / 1000 + _LATE)
            used, since_look, mark = used + spent, since_look + spent, now
            for pipe, _ in ready:
                if pipe == self._out:
                    output = os.read(pipe, 1 << 16) or self._crashed()
                    received += len(output)
                    if received > MAX_OUTPUT:
                        raise Forfeit(
                            "protocol", "it wrote more than 1 MiB to standard output for one request"
                        )
                    if reply := self._find_reply(output, id):
                        if supervised.pauses_owed:
                            supervised.pause_after_reply()
                        if lost or now >= self._supervisor.next_measuring:
                            self._check_memory()
                        return reply, used if used < allowed else allowed
                elif pipe == self._in:
                    self.send(b"")
                elif not self._log.read_from(pipe):
                    self._pipes.unregister(pipe)
            if now >= next_look:
                lost = lost or LostTime(supervised, allowed)
                if self._supervisor.pause_intruders(supervised, since_look):
                    used = max(stolen, used - lost.refund(since_look))
                self._look_round(now)
                since_look, mark = 0.0, monotonic()  # Our own looking is not on the bot's clock.
                next_look = mark + self._look_every
            if used >= allowed and wait_ms == 0:  # After one last look in the pipe.
                raise Forfeit("timeout", f"no reply in {round(allowed * 1000)} ms: {self._what_arrived()}")
            wait_ms = max(0, ceil(min(next_look - mark, allowed - used) * 1000))

    def _find_reply(self, output: bytes, id: int) -> Reply | None:
        line, ended, rest = output.partition(b"\n")
        is_usual = ended and not (rest or self._half_line or self._unsent or self._trace)
        if is_usual and (reply := read_reply(line, id)):
            return reply
        *lines, self._half_line = (self._half_line + output).split(b"\n")
        reply = None
        for line in lines:
            if self._trace:
                self._trace("←", line)
            # It cannot be answering a request that it has not been sent in full.
            if reply is None and not self._unsent and (reply := read_reply(line, id)):
                continue
            if line.strip():
                self._last_stray = line
                self._log.add(b"[stdout] " + line + b"\n")
        return reply

    def _look_round(self, now: float) -> None:
        if HALT.is_set():
            raise Halted
        # A child may keep the pipes open after the bot itself has died.
        if self._tree.root.poll() is not None and not select.select([self._out], [], [], 0)[0]:
            self._crashed()
        if now >= self._supervisor.next_measuring:
            self._check_memory()

    def _check_memory(self) -> None:
        self._supervisor.measure_memory()
        if self._supervised.excess:
            raise Forfeit("memory", self._supervised.excess)

    def _crashed(self) -> NoReturn:
        status = self._tree.exit_status(0.3)
        # A signal for the whole run, as at a shutdown, may reach the bot just before it reaches us.
        if HALT.wait(0.2 if status in (-2, -15, 130, 143) else 0):
            raise Halted
        self.drain_log()
        what = "it closed its standard output" if status is None else f"it {describe_exit(status)}"
        ending = self._log.last_words()
        raise Forfeit("crash", f"{what}; its log ends:\n{ending}" if ending else what)

    def _what_arrived(self) -> str:
        if self._unsent:
            return "it has stopped reading its input"
        shown = quote(printable((self._half_line or self._last_stray)[:200]))
        if self._half_line:
            return f"half a line arrived, {shown}; end it with a newline, and flush"
        if b"NaN" in self._last_stray or b"Infinity" in self._last_stray:
            return f"the last line, {shown}, is not JSON, which has no NaN or Infinity"
        if self._last_stray:
            return f"the last line, {shown}, is not a JSON object with the request's id"
        return "nothing arrived; it is too slow, or it did not flush its output"

    def drain_log(self) -> None:
        self._log.drain(self._err)

    def close(self, grace: float = 0.0) -> bool:
        """Ends the input, and after `grace` seconds all the bot's processes. True if it left by itself."""
        self._supervisor.bots.remove(self._supervised)
        if grace and not self._supervised.excess:
            assert self._tree.root.stdin
            self._tree.resume()
            self._tree.root.stdin.close()
            deadline = monotonic() + grace
            while self._tree.root.poll() is None and monotonic() < deadline and not HALT.wait(0.001):
                self.drain_log()
        self.drain_log()
        exited = self._tree.root.poll() is not None
        self._tree.kill()
        return exited
