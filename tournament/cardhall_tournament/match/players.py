"""Whatever takes a seat: a house bot in this process, or a bot's own process, here or on its own machine."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from time import monotonic

from cardhall.engine.errors import quote
from cardhall.engine.events import Event
from cardhall.engine.state import Outcome
from cardhall.engine.views import Observation
from cardhall_bots import house
from cardhall_tournament.errors import Failure, Outage
from cardhall_tournament.match import protocol
from cardhall_tournament.match.blocks import Requests
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.diagnosis import memory_advice, shell_habit
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import HALT, Forfeit, Halted
from cardhall_tournament.process.program import House, Program, Remote
from cardhall_tournament.process.relayed import NETWORK_SECONDS, HungUp, RelayedProcess
from cardhall_tournament.process.replies import MAX_USAGE_NAMES, Reply
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.text import printable

# How long a bot may take to exit once its input has ended.
GRACE_SECONDS = 0.5
BUDGET_SPENT = "the budget of --max-tokens is spent"
# The characters of notes that are kept from one seat of one game. A stranger's must not fill the store.
_NOTES_LENGTH, _STRANGERS_NOTES_LENGTH = 200_000, 10_000


class Player(ABC):
    """All that the referee knows of a seat. One player plays all its bot's games of a block.

    A method raises Forfeit for the bot's own fault, and Failure for the machine's.
    """

    def __init__(self) -> None:
        self.log = BotLog()
        self.seconds: list[float] = []  # Of each move.
        self.start_seconds = 0.0
        self.requests = Requests(protocol.HELLO_ID + 1, {})  # Of the game in play.
        self.usage: dict[str, float] = {}  # The same.
        self.note = ""  # On its last move.
        self.tokens = 0.0  # That a language model has used in all its games.

    @abstractmethod
    def begin(self, seat: int, bot_seed: int) -> None: ...

    @abstractmethod
    def act(self, observation: Observation) -> str: ...

    def end(self, outcome: Outcome, events: tuple[Event, ...]) -> None:  # noqa: B027
        """Tells it how the game ended."""

    def give_up(self, forfeit: Forfeit) -> None:
        self.stop()

    def stop(self, grace: float = 0.0) -> None:  # noqa: B027
        """After a forfeit or the last game. `begin` may be called again."""


class Unreached(Exception):
    """A remote bot is not there as a game is to begin. It has seen no card, so it loses nothing."""

    def __init__(self, name: str) -> None:
        self.name = name


def player_for(bot: Ready, conditions: Conditions, supervisor: Supervisor) -> Player:
    if isinstance(bot.program, House):
        return HousePlayer(bot.program.level)
    if isinstance(bot.program, Remote):
        return RemotePlayer(bot.name, bot.program, conditions, supervisor)
    return ProcessPlayer(bot.name, bot.program, conditions, supervisor)


class HousePlayer(Player):
    def __init__(self, level: str) -> None:
        super().__init__()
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


class ProcessPlayer(Player):
    def __init__(self, name: str, bot: Program, conditions: Conditions, supervisor: Supervisor) -> None:
        super().__init__()
        self._name, self._bot, self._conditions, self._supervisor = name, bot, conditions, supervisor
        self._trace: Callable[[str, bytes], None] | None = partial(trace, name) if conditions.trace else None
        self._process: BotProcess | RelayedProcess | None = None
        self._id = protocol.HELLO_ID
        self._time_ms = 0
        self._free_seconds = bot.limits.move_ms / 1000
        self._unsent = b""
        self._room_for_notes, self._is_strangers = 0, bool(conditions.sandbox_of(bot))

    def begin(self, seat: int, bot_seed: int) -> None:
        """Starts the process if there is none, and fills its bank."""
        self._room_for_notes = _STRANGERS_NOTES_LENGTH if self._is_strangers else _NOTES_LENGTH
        if self._process is None:
            self._start()
        self.requests = Requests(self._id + 1, {})
        self._time_ms = protocol.full_time_ms(self._bot.limits)
        self._unsent = protocol.start(seat, bot_seed)  # It goes with the first request, to save a wake-up.

    def _start(self) -> None:
        bot, sandbox = self._bot, self._conditions.sandbox_of(self._bot)
        started = monotonic()
        self._id = protocol.HELLO_ID
        try:
            self._process = BotProcess(
                launch(bot, sandbox),
                bot.limits.memory_mb,
                self.log,
                self._supervisor,
                self._trace,
                bot.asks_model,
            )
            self._process.ask(self._conditions.hello(bot.limits), self._id, bot.limits.start_ms / 1000)
        except (OSError, Forfeit) as error:
            check_machine(bot, self._conditions)
            if isinstance(error, OSError):
                kind, detail = "start", f"{quote(bot.run[0])} would not run: {error.strerror}"
            else:
                kind, detail = "memory" if error.kind == "memory" else "start", error.detail
            habit = shell_habit(bot, bot.run)
            raise self._forfeit(kind, f"at hello, {detail}" + f"\nNote that {habit}" * bool(habit)) from None
        self.start_seconds = monotonic() - started

    def _forfeit(self, kind: str, detail: str) -> Forfeit:
        advice = memory_advice(self._bot) if kind == "memory" else ""
        return Forfeit(kind, f"{detail}; {advice}" if advice else detail)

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
            raise self._forfeit(forfeit.kind, forfeit.detail) from None
        self.seconds.append(seconds)
        if seconds > self._free_seconds:
            self._charge(seconds)
        self.note = ""
        if reply.note or reply.usage or reply.outage:
            self._take_remarks(reply)
        if not isinstance(reply.move, str):
            raise Forfeit("protocol", 'its reply has no move as text, as in {"id":2,"move":"draw"}')
        return reply.move

    def _charge(self, seconds: float) -> None:
        time_ms = protocol.time_ms_after(self._bot.limits, self._time_ms, seconds)
        if time_ms != self._time_ms:
            self._time_ms = self.requests.time_ms[self._id + 1] = time_ms

    def _take_remarks(self, reply: Reply) -> None:
        self.note = reply.kept_note[: self._room_for_notes]
        self._room_for_notes -= len(self.note)
        usage = reply.kept_usage
        for name, amount in usage.items():
            if name in self.usage or len(self.usage) < MAX_USAGE_NAMES:
                self.usage[name] = self.usage.get(name, 0) + amount
        has_outage = isinstance(reply.outage, str) and reply.move is None
        if self._bot.asks_model:
            self.tokens += usage.get("tokens_in", 0) + usage.get("tokens_out", 0)
            if has_outage:
                raise Outage(f"{self._name} cannot play for now: {reply.outage[:1000]}")
            if self.tokens > self._conditions.max_tokens:
                raise Outage(BUDGET_SPENT)
        elif has_outage:  # Or any bot could get out of a game that it is losing.
            raise Forfeit("protocol", f"it made no move, since {reply.outage[:1000]}")

    def end(self, outcome: Outcome, events: tuple[Event, ...]) -> None:
        assert self._process
        self._process.drain_log()
        self._process.send(self._unsent + protocol.end(outcome, events))

    def stop(self, grace: float = 0.0) -> None:
        if self._process:
            self._process.close(grace)
            self._process = None


class RemotePlayer(ProcessPlayer):
    def __init__(self, name: str, bot: Remote, conditions: Conditions, supervisor: Supervisor) -> None:
        super().__init__(name, Program(dir="", limits=bot.limits), conditions, supervisor)
        self._entrant_id, self._is_strangers = bot.entrant_id, True
        self._free_seconds += NETWORK_SECONDS

    def begin(self, seat: int, bot_seed: int) -> None:
        """It must answer before each game, so that one who leaves between two forfeits neither."""
        limits = self._bot.limits
        if self._process:
            self._id += 1
            request = protocol.ping(self._id)
        else:
            self._process = RelayedProcess(self._conditions.relay, self._entrant_id, self._supervisor)
            self._id, request = protocol.HELLO_ID, self._conditions.hello(limits)
        try:
            _, seconds = self._process.ask(request, self._id, limits.start_ms / 1000)
        except HungUp:
            raise Unreached(self._name) from None
        except Forfeit as forfeit:
            raise Forfeit("start", f"at hello, {forfeit.detail}") from None
        self.start_seconds = max(self.start_seconds, seconds)
        super().begin(seat, bot_seed)

    def _charge(self, seconds: float) -> None:
        super()._charge(seconds - NETWORK_SECONDS)

    def give_up(self, forfeit: Forfeit) -> None:
        if self._process:
            self._process.send(protocol.forfeit(forfeit.kind, forfeit.detail))
        self.stop()


def check_machine(bot: Program, conditions: Conditions) -> None:
    """Before a bot is blamed for not starting."""
    if bot.is_copy and not os.path.isdir(bot.dir):
        raise Failure(f"{bot.dir} has been deleted")
    if sandbox := conditions.sandbox_of(bot):
        sandbox.check()


def trace(name: str, arrow: str, lines: bytes) -> None:
    for line in printable(lines).splitlines():
        sys.stderr.write(f"{printable(name)} {arrow} {line}\n")
