"""Text to show: what a bot or a user wrote, made safe, and ratings."""

import re
import sys

_MAYBE_UNPRINTABLE = re.compile(r"[^\t\n -~]")
# These are a part of a name's spelling where they stand so, and elsewhere could only disguise it: a wide or
# no-break space between words, and a joiner in the Arabic and Indian scripts or within an emoji.
_IN_ITS_PLACE = re.compile(
    r"(?<=\S)[\xa0\u202f\u3000](?=\S)"
    r"|(?<=[\u0620-\u0dff])[\u200c\u200d]"
    r"|(?<=[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])\u200d(?=[\u2600-\u2bff\U0001f300-\U0001faff])"
)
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
    is_seen = letter.isprintable() and letter not in _BLANKS
    return letter if is_seen or _IN_ITS_PLACE.match(found.string, found.start()) else ascii(letter)[1:-1]


def elo(rating: float) -> str:
    return f"{round(rating):+d}".replace("+0", "0")
