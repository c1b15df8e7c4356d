"""A bot's side of the protocol."""

import io
import os
import sys
from collections.abc import Callable
from random import Random
from typing import Any, BinaryIO

import msgspec

from cardhall.engine.errors import quote
from cardhall.engine.events import Event
from cardhall.engine.views import Observation
from cardhall_bots.messages import events_of, observation_of

Choose = Callable[[Observation, Random], str]


_remarks: dict[str, Any] = {}  # For the next reply.


class Outage(Exception):
    """The bot's language model cannot be asked. The text says why."""


def annotate(note: str = "", **usage: float) -> None:
    """Gives the move in hand a note for the bot's owner, and amounts that the report sums.

    An example is `annotate("blocking", nodes=120)`.
    """
    _remarks.update({"note": str(note)} if note else {})
    if usage:
        _remarks["usage"] = _remarks.get("usage", {}) | {name: float(each) for name, each in usage.items()}


class Bot:
    """A class to inherit from, for a bot with a memory. One object plays many games, one after another."""

    time_ms: int = 0
    """During `act`, all the time that the move may take."""

    def start(self, seat: int, bot_seed: int) -> None:
        """Is called as a game begins."""

    def act(self, observation: Observation, rng: Random) -> str:
        """Gives one of `observation.legal`. It is the only method that you must write."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, observation, rng)")

    def end(self, scores: tuple[int, ...], places: tuple[int, ...], events: tuple[Event, ...]) -> None:
        """Is called when the game is over. `events` are those since the last move."""


def run(bot: Bot | Choose) -> None:
    """Keeps the bot protocol until input ends.

    `bot` is a function `(observation, rng) -> move`, or an instance of `Bot`. `rng` is a `random.Random` that
    is seeded with `bot_seed` as each game begins. Unknown messages and fields are passed over, but an event
    of a new kind reaches the bot like any other. An exception ends the bot, and its traceback is in the log.

    Printing is safe: `run` moves the protocol to file descriptors of its own, and sends standard output to
    the log. That covers `print`, C libraries and child processes. What an import printed before reaches the
    log too, and is harmless unless it flushed more than 1 MiB. Standard input becomes the terminal, if there
    is one, so `breakpoint()` works while a transcript is piped in.
    """
    if isinstance(bot, type):
        raise TypeError(f"run takes an object, not its class: write run({bot.__name__}())")
    if sys.stdin.isatty():
        print("This bot is waiting for a referee. Try it with `cardhall check-bot`.", file=sys.stderr)
    hooks, act = (bot, bot.act) if isinstance(bot, Bot) else (Bot(), bot)
    rng = Random(0)
    requests, replies = _take_over_pipes()
    with requests, replies:
        for line in filter(bytes.strip, requests):
            message = msgspec.json.decode(line)
            reply: dict[str, Any] = {"id": message.get("id")}
            match message.get("type"):
                case "start":
                    rng.seed(message["bot_seed"])
                    hooks.start(message["seat"], message["bot_seed"])
                case "act":
                    hooks.time_ms = message["time_ms"]
                    reply |= _answer(act, observation_of(message), rng)
                case "end":
                    hooks.end(tuple(message["scores"]), tuple(message["places"]), events_of(message))
            if "id" in message:
                replies.write(msgspec.json.encode(reply) + b"\n")
                replies.flush()


def _answer(act: Choose, observation: Observation, rng: Random) -> dict[str, Any]:
    _remarks.clear()
    try:
        move = act(observation, rng)
    except Outage as outage:
        return _remarks | {"outage": str(outage)}
    if not isinstance(move, str):
        raise TypeError(f"a move is text, like {observation.legal[0]!r}, not {quote(move)}")
    return {"move": str.__str__(move)} | _remarks  # msgspec refuses subclasses, such as numpy's.


def _take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol to descriptors of its own, which C code and child processes know nothing of."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    replies.write(b"\n")  # Ends any half line that an import has sent.
    os.dup2(2, 1)  # What imports printed is mostly still in a buffer, and so goes to the log too.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    try:
        keyboard = os.open("/dev/tty", os.O_RDONLY)  # For breakpoint(), while a transcript is piped in.
    except OSError:
        keyboard = os.open(os.devnull, os.O_RDONLY)
    os.dup2(keyboard, 0)
    os.close(keyboard)
    return requests, replies
