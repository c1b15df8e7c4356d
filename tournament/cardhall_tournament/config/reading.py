"""Reading what people write: text as they save it, keys as they type them, and the place of a mistake."""

import codecs
import datetime
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from cardhall.engine.errors import GameError, quote, suggest
from cardhall_tournament.errors import Failure, Refusal, is_machines_fault


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts the place in front of a refusal's message."""
    try:
        yield
    except (Refusal, GameError) as error:
        raise Refusal(f"{place}: {error}") from None
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise (Failure if is_machines_fault(error) else Refusal)(f"{place}: {error.strerror}") from None
    except UnicodeError:
        raise Refusal(f"{place}: this is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise Refusal(f"{place}: it is nested too deeply") from None


def as_text(file: "io.BufferedReader[Any]") -> io.TextIOWrapper:
    """UTF-8, or the UTF-16 that PowerShell writes, with any line ends."""
    utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return io.TextIOWrapper(file, "utf-16" if utf16 else "utf-8-sig")


def plain_key(key: str) -> str:
    """max_rounds, from Max-Rounds, MAX ROUNDS or maxRounds too."""
    return re.sub(r"[-\s]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()


def keyed(table: object, known: Collection[str] | None = None) -> dict[str, Any]:
    """A table with plain keys, each given once and, if `known` is given, among those."""
    if not isinstance(table, dict):
        raise Refusal(f"expected a table of keys and values, not {quote(table)}")
    plain = {}
    for key, value in table.items():
        name = plain_key(key)
        if known is not None and name not in known:
            raise Refusal(f"unknown key {quote(key)}; {suggest(name, known)}")
        if name in plain:
            raise Refusal(f"the key {quote(name)} is given twice")
        plain[name] = value
    return plain


def one_text(what: str, value: object) -> str:
    if type(value) not in (str, int, datetime.date):
        raise Refusal(f"{what} must be text in quotes, not {quote(value)}")
    if "\0" in str(value):
        raise Refusal(f"{what} holds a NUL character")
    return str(value)


def texts(what: str, value: object) -> tuple[str, ...]:
    """From a list, or from one text alone."""
    return tuple(one_text(what, each) for each in (value if isinstance(value, list) else [value]))


def switch(what: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise Refusal(f"{what} must be true or false, with no quotes, not {quote(value)}")
    return value
