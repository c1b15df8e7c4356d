"""Text to show: what a bot or a user wrote, made safe, and ratings."""

import re
import sys

_MAYBE_UNPRINTABLE = re.compile(r"[^\t\n -~]")
# Letters and marks by their category, which show as nothing or as a blank.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0")
# CI systems obey these in a job's output: ::error::, ##[group], ##vso[task…] and ##teamcity[…].
_CI_COMMAND = re.compile(r"^([ \t]*):(?=:)|(?<=#)#(?=\w{0,20}\[)", re.MULTILINE)


def printable(text: str | bytes) -> str:
    """With all spelt out that would be obeyed, or not seen, or that XML cannot hold.

    Tabs and line ends stay.
    """
    if not isinstance(text, str):
        text = text.decode(errors="replace")
    text = _MAYBE_UNPRINTABLE.sub(_spelt_out, text.replace("\r\n", "\n"))
    return _CI_COMMAND.sub(lambda found: f"{found[1] or ''}\\x{ord(found[0][-1]):02x}", text)


def say(text: str) -> None:
    """Tells whoever started the command, apart from its output."""
    print(printable(text), file=sys.stderr, flush=True)


def _spelt_out(found: re.Match[str]) -> str:
    letter = found[0]
    return letter if letter.isprintable() and letter not in _BLANKS else ascii(letter)[1:-1]


def elo(rating: float) -> str:
    return f"{round(rating):+d}".replace("+0", "0")
