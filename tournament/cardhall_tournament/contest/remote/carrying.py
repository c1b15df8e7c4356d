"""Carrying the protocol's lines between one socket and one process of the bot."""

import sys
from threading import Event
from typing import Any

import msgspec
from websockets import ConnectionClosedOK
from websockets.sync.client import ClientConnection

from cardhall_tournament.check_bot.advice import fault_advice
from cardhall_tournament.errors import Outage
from cardhall_tournament.match.players import GRACE_SECONDS
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import HALT, Forfeit
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.relayed import Answer
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.text import say

_TEXT_LENGTH = 200  # Of a move or an outage. A whole answer must fit in what the server takes.
_DETAIL_LENGTH = 2000


class _ShownLog(BotLog):
    def add(self, output: bytes) -> None:
        super().add(output)
        sys.stderr.buffer.write(output)
        sys.stderr.flush()


class Carrier:
    def __init__(self, bot: Program, socket: ClientConnection, leaving: Event) -> None:
        self._bot, self._socket, self._leaving = bot, socket, leaving
        self._process: BotProcess | None = None
        self._is_in_game, self._start_ms = False, 0

    def carry(self) -> None:
        """Until the contest has no more use for this process, or we may leave without forfeiting a game."""
        try:
            while not HALT.is_set() and (self._is_in_game or not self._leaving.is_set()):
                try:
                    self._take(self._socket.recv(0.2, decode=False))
                except TimeoutError:
                    continue
        except ConnectionClosedOK:
            pass
        finally:
            if self._process:
                self._process.close(GRACE_SECONDS)

    def _take(self, line: Any) -> None:
        message = msgspec.json.decode(line)
        # A game begins right after our answer to hello or ping.
        self._is_in_game = message["type"] not in ("end", "forfeit")
        if message["type"] == "forfeit":
            self._tell(message["kind"], message["detail"])
        elif "id" in message:
            answer = self._answer(line, message)
            self._socket.send(msgspec.json.encode(answer), text=True)
            if answer.outage:
                raise Outage(f"the game is forfeited, and the bot cannot play for now: {answer.outage}")
        elif self._process:
            self._process.send(line)

    def _answer(self, line: bytes, message: dict[str, Any]) -> Answer:
        bot, id = self._bot, message["id"]
        try:
            if not self._process:
                self._start_ms = message["limits"]["start_ms"]
                self._process = BotProcess(launch(bot, None), bot.limits.memory_mb, _ShownLog(), Supervisor())
            reply, _ = self._process.ask(line, id, message.get("time_ms", self._start_ms) / 1000)
        except OSError as error:
            return Answer(id, fault="start", detail=f"it would not run: {error.strerror}")
        except Forfeit as forfeit:
            return Answer(id, fault=forfeit.kind, detail=forfeit.detail[:_DETAIL_LENGTH])
        move = reply.move[:_TEXT_LENGTH] if isinstance(reply.move, str) else None
        outage = str(reply.outage)[:_TEXT_LENGTH] if bot.asks_model and reply.outage and not move else None
        return Answer(id, move, reply.kept_note or None, reply.kept_usage or None, outage)

    def _tell(self, kind: str, detail: str) -> None:
        shown = detail.partition("\n")[0] if kind == "crash" else detail  # The rest is its log, seen already.
        say(f"the bot forfeits a game ({kind}): {shown}")
        if fix := fault_advice(self._bot, kind, detail, sandboxed=False):
            say(fix)
