"""The trials behind the checks. Each starts a new process of the bot."""

import json
import re
from math import inf
from time import monotonic
from typing import NamedTuple, Self

from msgspec import Struct

from cardhall.engine.errors import quote
from cardhall.engine.views import Observation
from cardhall_tournament.match import protocol
from cardhall_tournament.match.blocks import Block
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.players import HousePlayer, ProcessPlayer, trace
from cardhall_tournament.match.referee import GameInPlay
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import Forfeit, Launch
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.replies import Reply, read_reply
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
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

    @property
    def sandbox(self) -> Sandbox | None:
        return self.conditions.sandbox_of(self.bot)


def greet(subject: Subject) -> Trial:
    """Only the hello. It tells apart the many ways of not answering, which a league need not."""
    # A reply that is stuck in a buffer comes out at the exit, so first try with input that ends at once.
    with _OnTrial(subject) as player:
        player.hello(one_line=True)
    first = player.trial
    if first.fault not in ("", "crash", "id"):
        return first
    with _OnTrial(subject) as player:
        player.hello(patience=inf if first.fault == "crash" else 2 + 4 * first.start_seconds)
    if player.trial.fault == "timeout" and first.fault == "id":
        return first
    if player.trial.fault == "timeout" and not first.fault:
        return Trial("flush", "its reply to hello arrived only once its input had ended")
    return player.trial


def play(subject: Subject, games: int, is_brief: bool, await_exit: bool) -> Trial:
    """If the trial `is_brief`, the house finishes the games of a bot that takes its time."""
    with _OnTrial(subject, is_brief) as player:
        player.hello()
        for number in range(games):
            player.play(number)
        player.stop(EXIT_SECONDS if await_exit else 0)
    return player.trial


def play_with_novelties(subject: Subject, is_brief: bool) -> Trial:
    """The first game of `play`, as a later version of Cardhall might send it."""
    with _OnTrial(subject, is_brief) as player:
        player.hello(is_novel=True)
        player.send_unknown_messages()
        player.play(0)
        player.send_unknown_messages()  # The answer shows that it has lived through `end`.
    return player.trial


def ask(subject: Subject, lines: list[bytes]) -> Trial:
    """Sends the lines that follow a hello. Its answers but the last are dropped, as the game is given."""
    with _OnTrial(subject) as player:
        player.hello()
        player.trial.moves.append([player.answer(line) for line in lines])
    return player.trial


class _OnTrial(ProcessPlayer):
    """A league's player, under a league's referee. A fault ends its `with`, and is noted in the trial."""

    def __init__(self, subject: Subject, is_brief: bool = False) -> None:
        super().__init__(*subject, Supervisor())
        self.trial, self._subject, self._is_brief = Trial(), subject, is_brief

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self.stop()
        if isinstance(error, Forfeit):
            self.trial.fault, self.trial.detail = error.kind, error.detail
        return isinstance(error, Forfeit)

    def stop(self, grace: float = 0.0) -> None:
        if self._process:
            self.trial.exited, self._process = self._process.close(grace), None

    def hello(self, patience: float = inf, one_line: bool = False, is_novel: bool = False) -> None:
        bot, command, started = self._bot, launch(self._bot, self._subject.sandbox), monotonic()
        if one_line:
            command = command._replace(words=["/bin/sh", "-c", 'head -n 1 | "$@"', "sh", *command.words])
        try:
            self._process = self._tapped = _Tapped(command, self._subject, self.trial, is_novel)
            self._tapped.ask(
                self._conditions.hello(bot.limits), self._id, min(patience, bot.limits.start_ms / 1000)
            )
        except OSError as error:
            raise Forfeit("start", f"{quote(bot.run[0])} would not run: {error.strerror}") from None
        finally:
            self.trial.start_seconds = monotonic() - started
        self.trial.has_started = True

    def send_unknown_messages(self) -> None:
        self._id += 1
        lines = b'{"type":"notice"}\n{"type":"ping","id":%d}\n' % self._id
        self._tapped.ask(lines, self._id, protocol.full_time_ms(self._bot.limits) / 1000)

    def answer(self, line: bytes) -> str:
        message = json.loads(line)
        if "id" not in message:
            self._tapped.send(line)
            return ""
        reply, _ = self._tapped.ask(line, message["id"], message["time_ms"] / 1000)
        self._take_remarks(reply)
        return reply.move if isinstance(reply.move, str) else ""

    def play(self, number: int) -> None:
        houses = [HousePlayer("simple") for _ in range(self._conditions.players - 1)]
        bots = tuple(Ready(str(index), self._bot) for index in range(self._conditions.players))
        block = Block(conditions=self._conditions, bots=bots, dealing=Dealing(f"check {number}"))
        self.trial.moves.append([])
        self._thought, self._has_shown_enough = 0.0, False
        for fault, *_ in GameInPlay(block, [self, *houses], 1, number % len(bots), None).play().faults:
            legal = f"\nlegal was: {', '.join(self._tapped.legal)}" * (fault.kind == "illegal")
            raise Forfeit(fault.kind, fault.detail + legal)

    def act(self, observation: Observation) -> str:
        if self._has_shown_enough:
            return HousePlayer("simple").act(observation)
        self._id += 6  # So that counting the requests does not pass for echoing.
        self._tapped.legal = observation.legal
        move, seconds = super().act(observation), self.seconds[-1]
        self.trial.moves[-1].append(move)
        self.trial.slowest, self._thought = max(self.trial.slowest, seconds), self._thought + seconds
        if not 0 < self._free_seconds < seconds:  # Or else go on, to see whether the bank lasts.
            self._has_shown_enough = self._is_brief and self._thought > _THOUGHT_SECONDS
        return move


class _Tapped(BotProcess):
    """Notes all that is said, and can add to what is sent."""

    def __init__(self, command: Launch, subject: Subject, trial: Trial, is_novel: bool) -> None:
        supervisor = Supervisor(subject.conditions.relay)
        super().__init__(command, subject.bot.limits.memory_mb, BotLog(), supervisor, self._overhear)
        self._subject, self._trial, self._is_novel = subject, trial, is_novel
        self._heard: list[bytes] = []
        self.legal: tuple[str, ...] = ()

    def _overhear(self, arrow: str, lines: bytes) -> None:
        if self._subject.conditions.trace:
            trace(self._subject.name, arrow, lines)
        if arrow == "→":
            self._trial.sent.append(lines)
        elif lines.strip():
            self._heard.append(lines.strip())

    def send(self, lines: bytes) -> None:
        if self._is_novel:
            novel = (with_novelties(json.loads(line)) for line in lines.splitlines())
            lines = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in novel).encode()
        super().send(lines)

    def ask(self, lines: bytes, id: int, allowed: float) -> tuple[Reply, float]:
        self._heard.clear()
        try:
            answer = super().ask(lines, id, allowed)
        except Forfeit as forfeit:
            meant = [line for line in self._heard if _is_meant_as_reply(line, self.legal)]
            # With `one_line`, even a sound bot exits, and that is no reason to pass over what it said.
            if meant and (forfeit.kind == "timeout" or forfeit.detail.startswith("it exited with status 0")):
                shown = quote(printable(meant[-1][:200]))
                raise Forfeit("id", f"the request had the id {id}, and its reply was {shown}") from None
            raise
        for heard in self._heard:
            if not read_reply(heard, id):
                self._trial.stray = printable(heard[:200])
        return answer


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
