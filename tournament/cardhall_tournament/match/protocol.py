"""The lines of the bot protocol. docs/protocol.md describes them."""

from collections.abc import Mapping

import msgspec

from cardhall.engine.events import Event
from cardhall.engine.games import View
from cardhall.engine.state import Outcome
from cardhall.engine.views import Observation
from cardhall_tournament.config.league import Limits

VERSION = 1
HELLO_ID = 1
NO_CLOCK_MS = 2**31 - 1
_lines = msgspec.json.Encoder().encode_lines


class _Act(msgspec.Struct, tag="act", gc=False):
    """There is one for every move, and a struct becomes a whole line in one call."""

    id: int
    time_ms: int
    view: View
    events: tuple[Event, ...]
    legal: tuple[str, ...]


def hello(game: str, players: int, options: Mapping[str, int], limits: Limits) -> bytes:
    told = {name: getattr(limits, name) for name in ("move_ms", "bank_ms", "start_ms", "memory_mb")}
    message = {"type": "hello", "id": HELLO_ID, "protocol": VERSION, "game": game, "players": players}
    return _lines([{**message, "options": options, "limits": told}])


def start(seat: int, bot_seed: int) -> bytes:
    return _lines([{"type": "start", "seat": seat, "bot_seed": bot_seed}])


def ping(id: int) -> bytes:
    return _lines([{"type": "ping", "id": id}])


def forfeit(kind: str, detail: str) -> bytes:
    """For the client of a remote bot, and not for the bot."""
    return _lines([{"type": "forfeit", "kind": kind, "detail": detail}])


def act(id: int, time_ms: int, observation: Observation) -> bytes:
    return _lines([_Act(id, time_ms, observation.view, observation.events, observation.legal)])


def end(outcome: Outcome, events: tuple[Event, ...]) -> bytes:
    return _lines([{"type": "end", "scores": outcome.scores, "places": outcome.places, "events": events}])


def full_time_ms(limits: Limits) -> int:
    """The `time_ms` of a request while the bank is untouched."""
    return limits.move_ms + limits.bank_ms if limits.move_ms else NO_CLOCK_MS


def time_ms_after(limits: Limits, time_ms: int, seconds: float) -> int:
    """The next request's `time_ms`. Only time past move_ms is taken from the bank."""
    over = seconds * 1000 - limits.move_ms
    return max(limits.move_ms, time_ms - round(over)) if over > 0 and limits.move_ms else time_ms
