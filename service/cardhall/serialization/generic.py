"""A plug-in's round, view and options, which have no messages of their own, and so travel as JSON data."""

from collections.abc import Callable
from functools import cache
from types import NoneType
from typing import Any, get_args, get_origin

import msgspec
from google.protobuf import struct_pb2
from msgspec import Struct, structs

from cardhall.engine.cards import CardSet, card_set, names
from cardhall.engine.errors import InvalidState, require
from cardhall.engine.games import AnyGame
from cardhall.engine.options import Options

USUAL_OPTIONS = ("target", "max_rounds")


def plain_data(message: struct_pb2.Struct) -> dict[str, Any]:
    """As JSON data. Protobuf keeps no order of keys, and has only doubles for numbers."""
    return {name: _plain_value(value) for name, value in sorted(message.fields.items())}


def _plain_value(value: struct_pb2.Value) -> Any:
    match kind := value.WhichOneof("kind"):
        case "struct_value":
            return plain_data(value.struct_value)
        case "list_value":
            return list(map(_plain_value, value.list_value.values))
        case "number_value" if value.number_value.is_integer():
            return int(value.number_value)
        case None | "null_value":
            return None
    return getattr(value, kind)


def as_message(data: dict[str, Any]) -> struct_pb2.Struct:
    message = struct_pb2.Struct()
    message.update(data)
    return message


def options_fields(options: Options) -> dict[str, Any]:
    """Even an option that has a field of its name goes under `plugin`, so that new fields move none."""
    fields: dict[str, Any] = {name: value for name, value in options.items() if name in USUAL_OPTIONS}
    own = {name: value for name, value in options.items() if name not in USUAL_OPTIONS}
    return fields | {"plugin": as_message(own)} if own else fields


def write_data(value: Struct) -> struct_pb2.Struct:
    return as_message(_with_sets(type(value), msgspec.to_builtins(value), names))


def read_data(game: AnyGame, kind: Any, message: struct_pb2.Struct) -> Any:
    try:
        return msgspec.convert(_with_sets(kind, plain_data(message), _read_set), kind)
    except msgspec.ValidationError as error:
        # Only the place, since the rest of the text may quote a hidden card.
        _, at, place = str(error).rpartition(" - at ")
        raise InvalidState(f"the plugin part does not fit {game.id}{at and ' at '}{at and place}") from None


def _read_set(cards: object) -> CardSet:
    require(
        isinstance(cards, list) and all(type(card) is str for card in cards), "cards must be a list of names"
    )
    return card_set(cards)  # type: ignore[arg-type]


def _with_sets(hint: Any, data: Any, convert: Callable[[Any], Any]) -> Any:
    """The data of this type, with each CardSet in it converted."""
    if hint == CardSet:
        return convert(data)
    if NoneType in get_args(hint):
        return None if data is None else _with_sets(get_args(hint)[0], data, convert)
    if get_origin(hint) is tuple and isinstance(data, list | tuple):
        items = get_args(hint)
        hints = items[:1] * len(data) if items[-1] is ... else (*items, *[Any] * len(data))
        return [_with_sets(each, item, convert) for each, item in zip(hints, data)]
    if isinstance(hint, type) and issubclass(hint, Struct) and isinstance(data, dict):
        types = _field_types(hint)
        return {name: _with_sets(types.get(name), item, convert) for name, item in data.items()}
    return data


@cache
def _field_types(kind: type[Struct]) -> dict[str, Any]:
    return {each.encode_name: each.type for each in structs.fields(kind)}
