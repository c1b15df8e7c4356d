"""Messages as bytes: protobuf, and JSON in Cardhall's one spelling.

Protobuf's own JSON parser quotes what it cannot read, which may be a hidden card. Ours names the place.
Its printer is several times slower than ours, and the tests hold the two to the same result.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from operator import itemgetter, methodcaller
from typing import Any, NamedTuple

import msgspec
from google.protobuf import struct_pb2
from google.protobuf.descriptor import FieldDescriptor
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
from cardhall.engine.inputs.validation import check_version, rules_of
from cardhall.serialization.codec import ROUND_TYPES
from cardhall.serialization.generic import USUAL_OPTIONS, as_message, plain_data
from cardhall.v1.state_pb2 import Observation


class InvalidRequest(GameError):
    """The request has some other mistake, such as an unknown field."""

    reason = "INVALID_REQUEST"


# The refusal for a mistake within each field of a request, as the engine would have named it.
_REFUSALS: dict[str | int, type[GameError]] = {
    "state": InvalidState,
    "states": InvalidState,
    "observation": InvalidState,
    "options": InvalidOptions,
    "players": InvalidOptions,
    "seed": InvalidOptions,
    "start": InvalidOptions,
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
_PARTS = {*ROUND_TYPES, "plugin"}
_ANY_DATA = struct_pb2.Struct.DESCRIPTOR
_DEEPEST_DATA = 20  # Protobuf reads 100 messages deep, and a level of data takes three.
_encode = msgspec.json.Encoder().encode
Place = tuple[str | int, ...]


class Wire(NamedTuple):
    read: Callable[[type[Message], bytes], Message]
    write: Callable[[Message], bytes]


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


def _read_json(kind: type[Message], body: bytes, from_bot: bool = False) -> Message:
    try:
        given = msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except msgspec.ValidationError:
        raise InvalidRequest("the request must be one JSON object") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if body.count(b"{") > body.count(b"}"):  # It is cut short if it leaves an object open.
            raise _damaged(kind, "JSON") from None
        raise InvalidRequest("the request is not valid JSON") from None
    if from_bot and "observation" in given:
        given["observation"] = _from_bot(given["observation"])
    return kind(**_checked_fields(kind.DESCRIPTOR, given, ()))


def read_json_part(kind: type[Message], text: str | bytes, name: str) -> Message:
    """A state or an observation on its own. `name` is the field that would hold it in a request."""
    try:
        given = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise InvalidState(f"the {name} is cut short or damaged: it is not one JSON object") from None
    return kind(
        **_checked_fields(kind.DESCRIPTOR, _from_bot(given) if kind is Observation else given, (name,))
    )


def _from_bot(observation: Any) -> Any:
    """An observation that a bot has passed on from the referee, as the service would spell it.

    The protocol tells bots to expect new fields, and `check-bot` sends some, so those are dropped.
    """
    match observation:
        case {"view": {"game": str(game), "options": dict(options), "plugin": dict()}}:
            # The protocol has a plug-in's own options beside the usual ones.
            names = {option.name for option in rules_of(game).options}.difference(USUAL_OPTIONS)
            if own := {name: options.pop(name) for name in sorted(names & options.keys())}:
                options.setdefault("plugin", own)
    return _known_part(Observation.DESCRIPTOR, observation)


def _known_part(descriptor: Any, given: Any) -> Any:
    if descriptor in (None, _ANY_DATA) or type(given) is not dict:
        return given
    fields, known = _fields_by_json_name(descriptor), {}
    for name, value in given.items():
        if field := fields.get(name):
            part = partial(_known_part, field.message_type)
            known[name] = list(map(part, value)) if type(value) is list else part(value)
    return known


@cache
def _fields_by_json_name(descriptor: Any) -> dict[str, Any]:
    """Generated Connect clients write stateOnly for state_only."""
    return {name: field for field in descriptor.fields for name in (field.name, field.json_name)}


def _checked_fields(descriptor: Any, given: dict[str, Any], path: Place) -> dict[str, Any]:
    """A JSON object as its message's constructor takes it."""
    fields, checked = _fields_by_json_name(descriptor), {}
    if descriptor.name == "GameState":
        _check_is_state(given, path)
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
        elif type(value) is not list:
            raise _mistake(place, "must be a list")
        elif field.type == FieldDescriptor.TYPE_STRING and set(map(type, value)) == {str}:
            checked[field.name] = value  # Most of a state is lists of cards, so they are checked at once.
        else:
            checked[field.name] = [_checked_value(field, item, (*place, at)) for at, item in enumerate(value)]
    if len(games := sorted(checked.keys() & _PARTS)) > 1:
        raise _mistake(path, f"cannot have both {games[0]} and {games[1]}")
    return checked


def _check_is_state(given: dict[str, Any], path: Place) -> None:
    """Either mistake would otherwise be reported as a misspelt field."""
    if "state" in given or "position" in given:
        raise _mistake(path, "is a whole position; send only the position's state")
    if type(version := given.get("format_version")) is int and version > 0:
        check_version(version)


def _checked_value(field: Any, value: Any, path: Place) -> Any:
    wanted, wording = _JSON_TYPES[field.type]
    if wanted is int and type(value) in (str, float) and (whole := _WHOLE_NUMBER.fullmatch(str(value))):
        value = int(whole[1])
    if type(value) is not wanted or (wanted is int and not -(2**31) <= value < 2**31):
        raise _mistake(path, f"must be {wording}")
    if wanted is not dict:
        return value
    if field.message_type is not _ANY_DATA:
        return _checked_fields(field.message_type, value, path)
    if not _fits(value, _DEEPEST_DATA):
        raise _mistake(path, "is nested too deeply, or holds too large a number")
    return as_message(value)


def _fits(data: Any, levels: int) -> bool:
    if isinstance(data, dict | list):
        items = data.values() if isinstance(data, dict) else data
        return levels > 0 and all(_fits(item, levels - 1) for item in items)
    return not isinstance(data, int) or abs(data) <= 2**53


def _mistake(path: Place, cause: str) -> GameError:
    refusal = next((_REFUSALS[name] for name in path if name in _REFUSALS), InvalidRequest)
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return refusal(f"{place[1:] or 'the request'} {cause}")


def _write_json(message: Message) -> bytes:
    return _encode(_plain(message))


def _plain(message: Message) -> dict[str, Any]:
    blanks, converters = _plan(message.DESCRIPTOR)
    plain = {}
    for field, value in message.ListFields():
        name, convert = converters[field]
        plain[name] = convert(value) if convert else value
    return plain | blanks | plain  # What is set comes first.


def _plain_list(messages: Any) -> list[msgspec.Raw]:
    """Each is encoded at once, since a large response would take 15 times its size as dicts."""
    return [msgspec.Raw(_encode(_plain(each))) for each in messages[:]]


@cache
def _plan(descriptor: Any) -> tuple[dict[str, Any], dict[Any, tuple[str, Any]]]:
    """The zeros and empty lists that are printed, and each field's name and conversion."""
    blanks, converters = {}, {}
    for field in descriptor.fields:
        convert: Any = _plain if field.message_type else None
        if field.message_type is _ANY_DATA:
            convert = plain_data
        if field.is_repeated:
            convert = _plain_list if field.message_type else itemgetter(slice(None))
        converters[field] = field.name, convert
        if not field.has_presence:
            blanks[field.name] = () if field.is_repeated else field.default_value
    return blanks, converters


PROTOBUF = Wire(_read_protobuf, methodcaller("SerializeToString"))
JSON = Wire(_read_json, _write_json)
JSON_FROM_BOT = Wire(partial(_read_json, from_bot=True), _write_json)
