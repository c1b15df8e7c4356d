"""Who answers for a seat: a house bot in this process, or a bot's own process."""

import sys
from time import monotonic

from cardhall.engine.errors import quote
from cardhall.engine.events import Event
from cardhall.engine.state import Outcome
from cardhall.engine.views import Observation
from cardhall_bots import house
from cardhall_tournament.config.league import Bot
from cardhall_tournament.errors import Failure
from cardhall_tournament.match import protocol
from cardhall_tournament.match.blocks import Block, Requests
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.diagnosis import shell_habit
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import HALT, Forfeit, Halted
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.text import printable

# How long a bot may take to exit once its input has ended.
GRACE_SECONDS = 0.5


class HousePlayer:
    def __init__(self, level: str) -> None:
        self.log = BotLog()
        self.seconds: list[float] = []
        self.requests = Requests(protocol.HELLO_ID + 1, {})
        self._level = level
        self._bot_seed = 0

    def begin(self, seat: int, bot_seed: int) -> None:
        self._bot_seed = bot_seed

    def act(self, observation: Observation) -> str:
        if HALT.is_set():
            raise Halted
        started = monotonic()
        move = house.choose(self._level, observation, self._bot_seed)
        self.seconds.append(monotonic() - started)
        return move

    def end(self, outcome: Outcome, events: tuple[Event, ...]) -> None:
        pass

    def stop(self, grace: float = 0.0) -> None:
        pass


class ProcessPlayer:
    def __init__(self, bot: Bot, block: Block, supervisor: Supervisor) -> None:
        self.log = BotLog()
        self.seconds: list[float] = []
        self.start_seconds = 0.0
        self.requests = Requests(protocol.HELLO_ID + 1, {})
        self._bot, self._block, self._supervisor = bot, block, supervisor
        self._process: BotProcess | None = None
        self._id = protocol.HELLO_ID
        self._time_ms = 0
        self._free_seconds = bot.limits.move_ms / 1000
        self._unsent = b""

    def begin(self, seat: int, bot_seed: int) -> None:
        """Starts the process if there is none, and fills its bank."""
        if self._process is None:
            self._start()
        self.requests = Requests(self._id + 1, {})
        self._time_ms = protocol.full_time_ms(self._bot.limits)
        self._unsent = protocol.start(seat, bot_seed)  # It goes with the first request, to save a wake-up.

    def _start(self) -> None:
        bot, block = self._bot, self._block
        started = monotonic()
        self._id = protocol.HELLO_ID
        try:
            trace = self._trace if block.trace else None
            self._process = BotProcess(
                launch(bot, block.sandbox), bot.limits.memory_mb, self.log, self._supervisor, trace
            )
            hello = protocol.hello(block.game, len(block.bots), block.options, bot.limits)
            self._process.ask(hello, self._id, bot.limits.start_ms / 1000)
        except (OSError, Forfeit) as error:
            if block.sandbox and (failure := block.sandbox.failure()):
                raise Failure(failure) from None
            if isinstance(error, OSError):
                kind, detail = "start", f"{quote(bot.run[0])} would not run: {error.strerror}"
            else:
                kind, detail = "memory" if error.kind == "memory" else "start", error.detail
            habit = shell_habit(bot, bot.run)
            raise Forfeit(kind, f"at hello, {detail}" + f"\nNote that {habit}" * bool(habit)) from None
        self.start_seconds = monotonic() - started

    def _trace(self, arrow: str, lines: bytes) -> None:
        for line in printable(lines).splitlines():
            sys.stderr.write(f"{printable(self._bot.name)} {arrow} {line}\n")

    def act(self, observation: Observation) -> str:
        assert self._process
        if HALT.is_set():
            raise Halted
        self._id += 1
        lines = protocol.act(self._id, self._time_ms, observation)
        if self._unsent:
            lines, self._unsent = self._unsent + lines, b""
        try:
            reply, seconds = self._process.ask(lines, self._id, self._time_ms / 1000)
        except Forfeit as forfeit:
            if forfeit.kind == "timeout":  # Or a bot that always overran would look the quickest.
                self.seconds.append(self._time_ms / 1000)
            raise
        self.seconds.append(seconds)
        if seconds > self._free_seconds:
            time_ms = protocol.time_ms_after(self._bot.limits, self._time_ms, seconds)
            if time_ms != self._time_ms:
                self._time_ms = self.requests.time_ms[self._id + 1] = time_ms
        if not isinstance(reply.move, str):
            raise Forfeit("protocol", 'its reply has no move; it should be like {"id":2,"move":"draw"}')
        return reply.move

    def end(self, outcome: Outcome, events: tuple[Event, ...]) -> None:
        assert self._process
        self._process.drain_log()
        self._process.send(self._unsent + protocol.end(outcome, events))

    def stop(self, grace: float = 0.0) -> None:
        if self._process:
            self._process.close(grace)
            self._process = None


Player = HousePlayer | ProcessPlayer
