"""What a seat may be called."""

import re

from cardhall.tables.errors import InvalidName

MAX_NAME_LENGTH = 40
# Control characters, line breaks, and the marks that would turn the text around a name backwards.
_NOT_IN_NAMES = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def checked_name(name: str) -> str:
    name = name.strip()
    if len(name) > MAX_NAME_LENGTH or _NOT_IN_NAMES.search(name):
        raise InvalidName(f"a name is one line of at most {MAX_NAME_LENGTH} characters")
    return name
