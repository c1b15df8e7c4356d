"""League files and bot.toml are TOML."""

import re
import tomllib
from itertools import repeat
from pathlib import Path
from typing import Any

from cardhall.engine.errors import quote
from cardhall_tournament.config.reading import as_text
from cardhall_tournament.errors import Refusal

FILE_VERSION = 1
MAX_TOML_BYTES = 1 << 20
# The parser's time and memory grow with the square of the parts of a dotted key.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def read_toml(path: Path) -> dict[str, Any]:
    if path.exists() and not path.is_file():
        raise Refusal("this is not a file")
    if path.stat().st_size > MAX_TOML_BYTES:
        raise Refusal(f"the file is larger than {MAX_TOML_BYTES >> 20} MiB")
    with path.open("rb") as file:
        text = as_text(file).read()
    if _LONG_KEY.search(text):
        raise Refusal("it has a key with more than 32 dotted parts")
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise Refusal(f"this is not valid TOML: {error}{_toml_hint(text, str(error))}") from None
    _check_numbers("", table)
    return table


def _check_numbers(key: str, value: object) -> None:
    """tomllib takes a number of any length, which Python then refuses to print."""
    if isinstance(value, dict | list):
        for inner, each in value.items() if isinstance(value, dict) else zip(repeat(key), value):
            _check_numbers(inner, each)
    elif isinstance(value, int) and value.bit_length() > 4096:
        raise Refusal(f"the number for {quote(key)} is too large")


def _toml_hint(text: str, error: str) -> str:
    found = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return "; use straight quotes, not curly ones"
    if re.search("[\u00a0\u200b\ufeff]", line):
        return "; the line has an invisible character, such as a no-break space"
    if line.startswith("```"):
        return "; take out the lines of ```, which are Markdown's"
    if re.search(r"=\s*\d+[-./]\d+[-./]\d", line):
        return "; write a date and time as in 2027-03-01T17:00:00+01:00"
    if "\\" in line:
        return "; write paths with /, or put the text in single quotes"
    if "Invalid value" in error:
        return "; text needs quotes, and true and false are in lower case"
    return ""


def check_file_version(table: dict[str, object]) -> None:
    version = table.get("format_version", FILE_VERSION)
    if version not in (FILE_VERSION, str(FILE_VERSION)):
        raise Refusal(f"it has format_version {quote(version)}, and this Cardhall reads {FILE_VERSION}")
