"""Telling a bot's reply from whatever else it prints."""

import re
from itertools import islice
from typing import Any

import msgspec

MAX_NOTE_LENGTH = 2000
MAX_USAGE_NAMES = 16
_USAGE_NAME = re.compile("[A-Za-z0-9_]{1,40}")
_MAX_AMOUNT = 10**12


class Reply(msgspec.Struct, omit_defaults=True):
    """A reply may have fields of its own, so one of ours with another type of value is passed over."""

    id: float
    move: Any = None
    note: Any = None
    usage: Any = None
    outage: Any = None

    @property
    def kept_note(self) -> str:
        return self.note[:MAX_NOTE_LENGTH] if isinstance(self.note, str) else ""

    @property
    def kept_usage(self) -> dict[str, float]:
        amounts = islice(self.usage.items(), MAX_USAGE_NAMES) if isinstance(self.usage, dict) else ()
        return {
            name: amount
            for name, amount in amounts
            if _USAGE_NAME.fullmatch(name) and type(amount) in (int, float) and 0 <= amount <= _MAX_AMOUNT
        }


_decode = msgspec.json.Decoder(Reply).decode


def read_reply(line: bytes, id: int) -> Reply | None:
    """None for any line that is not a JSON object with this id."""
    line = line.removeprefix(b"\xef\xbb\xbf")  # .NET starts its output with that mark.
    try:
        reply = _decode(line)
    except UnicodeDecodeError:  # As when a note is in another encoding.
        return read_reply(line.decode(errors="replace").encode(), id)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None
    return reply if reply.id == id else None
