"""Reading what people write: text as they save it, keys as they type them, and the place of a mistake."""

import codecs
import datetime
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, inspect

from cardhall.engine.errors import GameError, quote, suggest
from cardhall_tournament.errors import Refusal, kind_of

S = TypeVar("S", bound=msgspec.Struct)
Text = Annotated[str, Meta(pattern="^[^\0]*$")]
Texts = tuple[Text, ...]


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts the place in front of a refusal's message."""
    try:
        yield
    except (Refusal, GameError) as error:
        raise Refusal(f"{place}: {error}") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise kind_of(error)(f"{place}: {error.strerror or error}") from None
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


def read_settings(table: object, kind: type[S]) -> S:
    """A table of a file, as the struct whose fields are its keys."""
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    return kind(**{key: converted(key, value, types[key]) for key, value in keyed(table, types).items()})


def converted(what: str, value: object, kind: Any) -> Any:
    """A number or a date will do for text, and one text for a list of them."""
    wanted = inspect.type_info(kind)
    if isinstance(wanted, inspect.UnionType):  # With None, for a key that may be left out.
        wanted = wanted.types[0]
    if isinstance(wanted, inspect.VarTupleType):
        return tuple(converted(what, each, Text) for each in (value if isinstance(value, list) else [value]))
    try:
        is_bare_text = isinstance(wanted, inspect.StrType) and type(value) in (int, datetime.date)
        return msgspec.convert(str(value) if is_bare_text else value, kind)
    except (msgspec.ValidationError, ValueError):
        raise Refusal(f"{what} must be {_in_words(wanted, value)}, not {quote(value)}") from None


def _in_words(wanted: inspect.Type, value: object) -> str:
    hint = ", with no quotes" if isinstance(value, str) else ""
    if isinstance(wanted, inspect.IntType):
        return f"a whole number from {wanted.ge} to {wanted.le:,}{hint}"
    if isinstance(wanted, inspect.BoolType):
        return f"true or false{hint}"
    return "text without a NUL character" if isinstance(value, str) else "text in quotes"
