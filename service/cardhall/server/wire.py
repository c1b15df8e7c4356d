"""Messages as bytes: protobuf, and JSON in Cardhall's one spelling.

Protobuf's own JSON parser quotes what it cannot read, which may be a hidden card. Ours names the place.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import msgspec
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError, Message

from cardhall.engine.errors import (
    GameError,
    InvalidDeal,
    InvalidOptions,
    InvalidSeat,
    InvalidState,
    quote,
    suggest,
)
from cardhall.server.errors import InvalidRequest

# The refusal for a mistake within each field of a request, as the engine would have named it.
_REFUSALS: dict[str | int, type[GameError]] = {
    "state": InvalidState,
    "observation": InvalidState,
    "options": InvalidOptions,
    "players": InvalidOptions,
    "seed": InvalidOptions,
    "deals": InvalidDeal,
    "seat": InvalidSeat,
}
_JSON_TYPES: dict[int, tuple[Any, str]] = {
    FieldDescriptor.TYPE_MESSAGE: (dict, "an object"),
    FieldDescriptor.TYPE_STRING: (str, "text, in quotes"),
    FieldDescriptor.TYPE_BOOL: (bool, "true or false"),
    FieldDescriptor.TYPE_INT32: (int, "a whole number of 32 bits"),
}
# Protobuf's JSON lets 7 be written as "7" or 7.0.
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,10})(\.0)?")
Place = tuple[str | int, ...]


class Wire(NamedTuple):
    read: Callable[[type[Message], bytes], Message]
    write: Callable[[type[Message], bytes], bytes]  # From protobuf bytes.


def _damaged(kind: type[Message], encoding: str) -> GameError:
    # Callers store states as they came, so where a request has one, that is what was damaged.
    has_state = {"state", "observation", "requests"} & set(kind.DESCRIPTOR.fields_by_name)
    refusal = InvalidState if has_state else InvalidRequest
    return refusal(f"the request is cut short or damaged: it is not valid {encoding}")


def _read_protobuf(kind: type[Message], body: bytes) -> Message:
    try:
        return kind.FromString(body)
    except DecodeError:
        raise _damaged(kind, "protobuf") from None


def _read_json(kind: type[Message], body: bytes) -> Message:
    try:
        given = msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except msgspec.ValidationError:
        raise InvalidRequest("the request must be one JSON object") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise _damaged(kind, "JSON") from None
    return kind(**_checked_fields(kind.DESCRIPTOR, given, ()))


@cache
def _fields_by_json_name(descriptor: Any) -> dict[str, Any]:
    """Generated Connect clients write stateOnly for state_only."""
    return {name: field for field in descriptor.fields for name in (field.name, field.json_name)}


def _checked_fields(descriptor: Any, given: dict[str, Any], path: Place) -> dict[str, Any]:
    """A JSON object as its message's constructor takes it."""
    fields, checked = _fields_by_json_name(descriptor), {}
    for name, value in given.items():
        field = fields.get(name)
        if field is None:
            known = descriptor.fields_by_name
            advice = suggest(name, known) if known else "it takes none"
            raise _mistake(path, f"has no field {quote(name)}; {advice}")
        if value is None:
            continue
        place = (*path, field.name)
        if not field.is_repeated:
            checked[field.name] = _checked_value(field, value, place)
        elif type(value) is list:
            checked[field.name] = [_checked_value(field, item, (*place, at)) for at, item in enumerate(value)]
        else:
            raise _mistake(place, "must be a list")
    return checked


def _checked_value(field: Any, value: Any, path: Place) -> Any:
    wanted, wording = _JSON_TYPES[field.type]
    if wanted is int and type(value) in (str, float) and (whole := _WHOLE_NUMBER.fullmatch(str(value))):
        value = int(whole[1])
    if type(value) is not wanted or (wanted is int and not -(2**31) <= value < 2**31):
        raise _mistake(path, f"must be {wording}")
    return _checked_fields(field.message_type, value, path) if wanted is dict else value


def _mistake(path: Place, cause: str) -> GameError:
    refusal = next((_REFUSALS[name] for name in path if name in _REFUSALS), InvalidRequest)
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return refusal(f"{place[1:] or 'the request'} {cause}")


def _write_json(kind: type[Message], encoded: bytes) -> bytes:
    message = kind.FromString(encoded)
    return msgspec.json.encode(
        MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    )


PROTOBUF = Wire(_read_protobuf, lambda kind, encoded: encoded)
JSON = Wire(_read_json, _write_json)
