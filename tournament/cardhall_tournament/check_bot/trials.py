"""The trials behind the checks. Each starts a new process of the bot."""

import json
import re
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple, Self

from msgspec import Struct

from cardhall import IllegalMove, UnreadableMove
from cardhall.engine.errors import quote
from cardhall.engine.views import Observation
from cardhall_tournament.match import protocol, schedule
from cardhall_tournament.match.engines import LocalGame
from cardhall_tournament.match.jobs import Conditions
from cardhall_tournament.match.players import HousePlayer, trace
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import Forfeit
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.replies import read_reply
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.text import printable

EXIT_SECONDS = 2.0
# A bot that uses its time in full would make the check take minutes, so the house finishes its games.
_THOUGHT_SECONDS = 1.0
# With every kind of JSON value, and the characters that a home-made reader may trip over.
_NOVELTY: object = {"note": 'a "}" ]\\ \n é \U0001f0a1', "list": [None, True, -1.5e-9, [], {}]}


class Trial(Struct):
    fault: str = ""  # A kind of fault, or one of "flush" and "id", which in a league would be timeouts.
    detail: str = ""
    sent: list[bytes] = []
    moves: list[list[str]] = []  # For each game.
    start_seconds: float = 0.0
    slowest: float = 0.0
    stray: str = ""  # The last line on standard output that was no reply.
    exited: bool = False
    has_started: bool = False


class Subject(NamedTuple):
    """A bot, and what it is tried under."""

    name: str
    bot: Program
    conditions: Conditions


def greet(subject: Subject) -> Trial:
    """Only the hello. It tells apart the many ways of not answering, which a league need not."""
    # A reply that is stuck in a buffer comes out at the exit, so first try with input that ends at once.
    first = _Session(subject).run(_Session.hello, one_line=True)
    if first.fault not in ("", "crash", "id"):
        return first
    patience = subject.bot.limits.start_ms / 1000
    if first.fault != "crash":
        patience = min(patience, 2 + 4 * first.start_seconds)
    usual = _Session(subject).run(lambda session: session.hello(patience))
    if usual.fault == "timeout" and first.fault == "id":
        return first
    if usual.fault == "timeout" and not first.fault:
        return Trial("flush", "its reply to hello arrived only once its input had ended")
    return usual


def play(subject: Subject, games: int, is_brief: bool, await_exit: bool) -> Trial:
    """If the trial `is_brief`, the house finishes the games of a bot that takes its time."""

    def script(session: _Session) -> None:
        session.hello()
        for number in range(games):
            session.play(number, is_brief)

    return _Session(subject).run(script, await_exit=await_exit)


def play_with_novelties(subject: Subject, is_brief: bool) -> Trial:
    """The first game of `play`, as a later version of Cardhall might send it."""

    def script(session: _Session) -> None:
        session.hello()
        session.send_unknown_messages()
        session.play(0, is_brief)
        session.send_unknown_messages()  # The answer shows that it has lived through `end`.

    return _Session(subject, novel=True).run(script)


class _Session:
    def __init__(self, subject: Subject, novel: bool = False) -> None:
        self.trial = Trial()
        self._name, self._bot, self._conditions = subject
        self._novel = novel
        self._id = protocol.HELLO_ID
        self._heard: list[bytes] = []
        self._unsent = b""

    def run(self, script: Callable[[Self], None], one_line: bool = False, await_exit: bool = False) -> Trial:
        """A fault ends the script, and is noted in the trial."""
        bot, command = self._bot, launch(self._bot, self._conditions.sandbox)
        if one_line:
            command = command._replace(words=["/bin/sh", "-c", 'head -n 1 | "$@"', "sh", *command.words])
        try:
            self._process = BotProcess(command, bot.limits.memory_mb, BotLog(), Supervisor(), self._overhear)
        except OSError as error:
            return Trial("start", f"{quote(bot.run[0])} would not run: {error.strerror}")
        grace = 0.0
        try:
            script(self)
            self._process.send(self._unsent)
            grace = EXIT_SECONDS if await_exit else 0.0
        except Forfeit as forfeit:
            self.trial.fault, self.trial.detail = forfeit.kind, forfeit.detail
        finally:
            self.trial.exited = self._process.close(grace)
        return self.trial

    def _overhear(self, arrow: str, lines: bytes) -> None:
        if self._conditions.trace:
            trace(self._name, arrow, lines)
        if arrow == "→":
            self.trial.sent.append(lines)
        elif lines.strip():
            self._heard.append(lines.strip())

    def _tell(self, line: bytes) -> None:
        """It goes with the next request, as in a league."""
        if self._novel:
            line = json.dumps(with_novelties(json.loads(line)), separators=(",", ":")).encode() + b"\n"
        self._unsent += line

    def _ask(self, line: bytes, allowed: float, legal: tuple[str, ...] = ()) -> tuple[object, float]:
        self._tell(line)
        lines, self._unsent = self._unsent, b""
        self._heard.clear()
        try:
            reply, seconds = self._process.ask(lines, self._id, allowed)
        except Forfeit as forfeit:
            meant = [line for line in self._heard if _is_meant_as_reply(line, legal)]
            # With `one_line`, even a sound bot exits, and that is no reason to pass over what it said.
            if meant and (forfeit.kind == "timeout" or forfeit.detail.startswith("it exited with status 0")):
                shown = quote(printable(meant[-1][:200]))
                raise Forfeit("id", f"the request had the id {self._id}, and its reply was {shown}") from None
            raise
        for heard in self._heard:
            if not read_reply(heard, self._id):
                self.trial.stray = printable(heard[:200])
        self._id += 7  # So that counting the requests does not pass for echoing.
        return reply.move, seconds

    def hello(self, patience: float | None = None) -> None:
        limits, started = self._bot.limits, monotonic()
        try:
            self._ask(self._conditions.hello(limits), patience or limits.start_ms / 1000)
            self.trial.has_started = True
        finally:
            self.trial.start_seconds = monotonic() - started

    def send_unknown_messages(self) -> None:
        self._tell(b'{"type":"notice"}\n')
        self._ask(b'{"type":"ping","id":%d}\n' % self._id, protocol.full_time_ms(self._bot.limits) / 1000)

    def play(self, number: int, is_brief: bool) -> None:
        conditions = self._conditions
        seed, seat = f"check {number}", number % conditions.players
        game = LocalGame(conditions.game, conditions.players, conditions.options, seed)
        bot_seed, house = schedule.bot_seed(seed, seat), HousePlayer("simple")
        self._tell(protocol.start(seat, bot_seed))
        self.trial.moves.append([])
        move_ms, time_ms = self._bot.limits.move_ms, protocol.full_time_ms(self._bot.limits)
        thought, seen_enough = 0.0, False
        while acting := game.acting_seats:
            for mover, observation in [(mover, game.observe(mover)) for mover in acting]:
                if mover != seat or seen_enough:
                    game.apply(mover, house.act(observation))
                    continue
                seconds = self._move(game, seat, observation, time_ms)
                thought += seconds
                if move_ms and seconds * 1000 > move_ms:  # Go on, to see whether the bank lasts.
                    time_ms = protocol.time_ms_after(self._bot.limits, time_ms, seconds)
                else:
                    seen_enough = is_brief and thought > _THOUGHT_SECONDS
        assert game.outcome
        self._tell(protocol.end(game.outcome, game.observe(seat).events))

    def _move(self, game: LocalGame, seat: int, observation: Observation, time_ms: int) -> float:
        legal = observation.legal
        move, seconds = self._ask(protocol.act(self._id, time_ms, observation), time_ms / 1000, legal)
        if not isinstance(move, str):
            raise Forfeit(
                "protocol", f"its reply, {quote(printable(self._heard[-1][:200]))}, has no move as text"
            )
        try:
            game.apply(seat, move)
        except (IllegalMove, UnreadableMove) as error:
            raise Forfeit("illegal", f"{quote(move)}: {error}\nlegal was: {', '.join(legal)}") from None
        self.trial.moves[-1].append(move)
        self.trial.slowest = max(self.trial.slowest, seconds)
        return seconds


def _is_meant_as_reply(line: bytes, legal: tuple[str, ...]) -> bool:
    if b"type" in line and re.search(rb"protocol|legal|bot_seed|places", line):  # It is printing its input.
        return False
    return bool(re.search(rb"""^\{\}$|[{,]\s*["']?(id|move)\b""", line, re.IGNORECASE)) or (
        printable(line).strip('"') in legal
    )


def with_novelties(value: object, name: str = "") -> object:
    """With a new field in every object, and a new kind of event."""
    if isinstance(value, list):
        items = [with_novelties(item) for item in value]
        return [*items, {"step": 0, "kind": "novelty", "cards": []}] if name == "events" else items
    if isinstance(value, dict):
        fields = {key: with_novelties(item, key) for key, item in value.items()}
        return {**fields, "novelty": 1 if name in ("options", "limits") else _NOVELTY}
    return value
