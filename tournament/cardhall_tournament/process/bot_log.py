"""What a bot writes to standard error, kept within bounds in memory and on disk."""

import os
import re
from hashlib import sha256
from pathlib import Path

from cardhall_tournament.text import printable

KEPT_BYTES = 256 << 10
FILE_BYTES = 2 << 20
TAIL_BYTES = 2000
# How the starters' languages state an error. Most follow it with a long trace.
_ERROR = re.compile(
    r"""^Traceback[ ].*\n(?:[ ].*\n)++(\S.*)
      | ^((?:Uncaught[ ])?[\w.]{0,200}(?:Error|Exception)\b.*)
      | ^(Caused[ ]by:[ ].*)
      | ^((?:panic|fatal[ ]error):[ ].*)
      | ^(thread[ ].{1,200}[ ]panicked[ ]at[ ].*\n?.*)
      | ^(.{0,300}(?:Assertion[ ].{1,300}[ ]failed|ERROR:[ ]\w+Sanitizer|terminate[ ]called).*)""",
    re.MULTILINE | re.VERBOSE,
)


class BotLog:
    """One bot's log for one block of games: the end of it, if there is too much."""

    def __init__(self) -> None:
        self._text = bytearray()
        self._dropped = 0
        self._process_bytes = 0  # How much of the text's end is from the present process and game.
        self._heading = b""

    def begin_game(self, heading: str) -> None:
        """The heading is written only if the bot says something."""
        self._heading = f"--- {heading}\n".encode()

    def begin_process(self) -> None:
        self._process_bytes = 0

    def add(self, output: bytes) -> None:
        if self._heading:
            self._end_line()
            self._text += self._heading
            self._heading, self._process_bytes = b"", 0
        self._text += output
        self._process_bytes += len(output)
        if len(self._text) > 2 * KEPT_BYTES:
            self._dropped += len(self._text) - KEPT_BYTES
            del self._text[:-KEPT_BYTES]

    def read_from(self, pipe: int) -> bool:
        """Takes in what is waiting. False if that was nothing."""
        try:
            output = os.read(pipe, 1 << 16)
        except BlockingIOError:
            return False
        if output:
            self.add(output)
        return bool(output)

    def drain(self, pipe: int) -> None:
        for _ in range(16):  # As much as a pipe can hold. A bot that never stops must not hold us.
            if not self.read_from(pipe):
                break

    def tail(self, most: int = TAIL_BYTES) -> str:
        """The last of what the present process wrote."""
        start = max(0, len(self._text) - min(most, self._process_bytes))
        return printable(bytes(self._text[start:])).strip()

    def last_words(self) -> str:
        """Its last few lines, after the errors that it stated last, if they are not among those."""
        ending = "\n".join(self.tail().splitlines()[-5:])[-500:]
        errors = ["".join(groups)[:300] for groups in _ERROR.findall(self.tail(KEPT_BYTES))[-2:]]
        earlier = [error for error in dict.fromkeys(errors) if error not in ending]
        return "\n".join([*earlier, "…", ending]) if earlier else ending

    def text(self) -> bytes:
        note = f"--- {self._dropped:,} bytes left out\n".encode() if self._dropped else b""
        self._end_line()
        return note + bytes(self._text)

    def _end_line(self) -> None:
        if self._text and not self._text.endswith(b"\n"):
            self._text += b"\n"


def log_path(folder: Path, name: str) -> Path:
    """A name that is not plain gets a hash, so that no two bots share a file, even where case is ignored."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:60]
    return folder / "logs" / (f"{name}.log" if plain == name else f"{plain or 'bot'}.{_short_hash(name)}.log")


def _short_hash(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:8]


def append_log(folder: Path, name: str, text: bytes) -> None:
    path = log_path(folder, name)
    path.parent.mkdir(exist_ok=True)
    if path.exists() and path.stat().st_size + len(text) > FILE_BYTES:
        path.replace(path.with_suffix(".log.old"))
    with path.open("ab") as file:
        file.write(text)
