"""From the referee's JSON to the engine's own values, leaving out whatever a later version has added."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from cardhall.engine.events import Event
from cardhall.engine.games import GAMES
from cardhall.engine.options import FrozenOptions
from cardhall.engine.views import Observation

T = TypeVar("T")
_shape: Callable[[type], msgspec.inspect.Type] = cache(msgspec.inspect.type_info)


def observation_of(message: dict[str, Any]) -> Observation:
    # Options are declared as integers, which msgspec does not take true and false to be.
    view = message["view"]
    options, view["options"] = view["options"], {}
    if rules := GAMES.get(view["game"]):
        options = {option.name: options.get(option.name, option.default) for option in rules.options}
    observation = _convert(message, Observation)
    return replace(observation, view=replace(observation.view, options=FrozenOptions(options)))


def events_of(message: dict[str, Any]) -> tuple[Event, ...]:
    return tuple(_convert(event, Event) for event in message["events"])


def _convert(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        # Lists of cards refuse unknown fields, for the sake of prepared deals that people type.
        return msgspec.convert(_known_part(value, _shape(kind)), kind)


def _known_part(value: object, shape: msgspec.inspect.Type) -> object:
    match value, shape:
        case _, msgspec.inspect.UnionType(types=(present, _)):
            return _known_part(value, present)
        case list(items), msgspec.inspect.VarTupleType(item_type=item_shape):
            return [_known_part(item, item_shape) for item in items]
        case dict(given), msgspec.inspect.StructType(fields=fields):
            return {
                each.name: _known_part(given[each.name], each.type) for each in fields if each.name in given
            }
    return value
