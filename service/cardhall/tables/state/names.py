"""What a seat may be called."""

import re
import unicodedata

from cardhall.serialization.wire import InvalidRequest
from cardhall.tables.errors import InvalidName

MAX_NAME_LENGTH = 40
"""Characters in a seat's name. More is `INVALID_NAME`."""
MAX_PLAYER_LENGTH = 200
"""Characters in a seat's `player`. More is `INVALID_REQUEST`."""
# Control characters, line breaks, and the marks that would turn the text around a name backwards.
_NOT_IN_NAMES = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# "house:", with the letters and signs of other scripts that look like its own.
_HOUSE = re.compile(
    "[h\u04bb\u043d\u03b7\u0570][o0\u043e\u03bf\u0585][u\u03c5\u057d][s\u0455][e\u0435\u03b5]"
    "[:\u02d0\u02f8\u0589\u05c3\u2236\ua789\ua4fd]"
)
_BLANK_LETTERS = "\u115f\u1160\u2800"


def checked_name(name: str, *, is_bot: bool = False) -> str:
    name = name.strip()
    if len(name) > MAX_NAME_LENGTH or _NOT_IN_NAMES.search(name):
        raise InvalidName(f"a name is one line of at most {MAX_NAME_LENGTH} characters")
    if not is_bot and _HOUSE.match(_as_seen(name)):
        raise InvalidName("only a house bot's name may begin with 'house:'")
    return name


def checked_player(player: str) -> str:
    if len(player) > MAX_PLAYER_LENGTH or _NOT_IN_NAMES.search(player):
        raise InvalidRequest(f"player is one line of at most {MAX_PLAYER_LENGTH} characters")
    return player


def _as_seen(name: str) -> str:
    """Without case, accents, spaces, or characters that show as nothing."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        each for each in letters if unicodedata.category(each)[0] not in "CMZ" and each not in _BLANK_LETTERS
    )
