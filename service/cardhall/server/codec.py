"""The engine's values to and from protobuf messages.

Fields are matched by name. The conversions of each type are worked out once, from its type hints, so a
new game needs nothing here. Reading checks only what it must to build the value: `check_state` does the rest.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_args, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet
from msgspec import Struct
from msgspec.structs import fields

from cardhall.engine.cards import CardSet, card_set
from cardhall.engine.errors import InvalidOptions, InvalidSeat
from cardhall.engine.options import FrozenOptions
from cardhall.engine.play import MAX_DEALS
from cardhall.engine.record import Record
from cardhall.engine.state import Outcome, State
from cardhall.engine.views import Observation
from cardhall.server.encoding import encoder
from cardhall.server.hints import MEMO_BYTES, MEMO_ENTRIES, TABLES, field_types, is_struct
from cardhall.v1 import common_pb2, record_pb2, state_pb2

V = TypeVar("V", bound=Struct)
Convert = Callable[[Any], Any]

_MESSAGES: dict[type, type[Message]] = {
    State: state_pb2.GameState,
    Observation: state_pb2.Observation,
    Outcome: common_pb2.Outcome,
    Record: record_pb2.GameRecord,
}


@overload
def to_message(value: State) -> state_pb2.GameState: ...
@overload
def to_message(value: Observation) -> state_pb2.Observation: ...
@overload
def to_message(value: Outcome) -> common_pb2.Outcome: ...
@overload
def to_message(value: Record) -> record_pb2.GameRecord: ...
def to_message(value: Struct) -> Message:
    return _MESSAGES[type(value)].FromString(to_bytes(value))


def to_bytes(value: Struct) -> bytes:
    """The bytes of `to_message(value)`."""
    return encoder(type(value), _MESSAGES[type(value)].DESCRIPTOR)(value)


def from_message(kind: type[V], message: Message) -> V:
    value: V = _reader(kind, message.DESCRIPTOR)(message)
    return value


def read_options(message: common_pb2.Options) -> FrozenOptions:
    if len(UnknownFieldSet(message)):
        # To drop it would be to play by other rules than the caller chose.
        raise InvalidOptions("an option is newer than this version of Cardhall")
    return FrozenOptions({field.name: value for field, value in message.ListFields()})


def missing_seat() -> InvalidSeat:
    return InvalidSeat("the move has no seat")


@cache
def _reader(kind: type[Struct], descriptor: Descriptor) -> Convert:
    hints, empty = field_types(kind), GetMessageClass(descriptor)()
    tables = TABLES if kind is State else {}
    required = {field.name for field in fields(kind) if field.required}
    plan: dict[FieldDescriptor, tuple[str, Convert | None]] = {}
    # What stands for each field that a message leaves out.
    blanks: dict[str, Any] = {"table": None} if tables else {}
    for field in descriptor.fields:
        if field.name in tables:
            plan[field] = "table", _field_reader(tables[field.name], field)
            continue
        convert = _field_reader(hints[field.name], field)
        plan[field] = field.name, convert
        if field.name in required and (convert or not field.has_presence):
            blank = getattr(empty, field.name)
            blanks[field.name] = convert(blank) if convert else blank
    needs_seat = "seat" in required - blanks.keys()

    def read(message: Message) -> Struct:
        values = blanks.copy()
        for field, value in message.ListFields():
            name, convert = plan[field]
            values[name] = convert(value) if convert else value
        if needs_seat and "seat" not in values:
            raise missing_seat()
        return kind(**values)

    return read


def _field_reader(hint: Any, field: Any) -> Convert | None:
    """None where the engine takes protobuf's value as it is. A slice is the quick way through a list."""
    if hint == CardSet:
        return lambda cards: card_set(cards[:])
    if field.name == "options":
        return _remembered(read_options)
    if field.is_repeated:
        item = get_args(hint)[0]
        # One item more than any state may hold is enough for the check to refuse it, so we read no further.
        end = None if field.name in ("moves", "events") else MAX_DEALS + 1
        if item == CardSet:
            return lambda sets: tuple([card_set(each.cards[:]) for each in sets[:end]])
        if not is_struct(item):
            return lambda items: tuple(items[:])
        read_item = _reader(item, field.message_type)
        return lambda items: tuple(map(read_item, items[:end]))
    if not is_struct(hint):
        return None
    read = _reader(hint, field.message_type)
    return _remembered(read) if field.name == "last_round" else read


def _remembered(read: Convert) -> Convert:
    """For a game's options, which never change, and its last round, which seldom does. Neither is secret."""
    memo: dict[bytes, Any] = {}

    def recall(message: Message) -> Any:
        key = message.SerializeToString()
        value = memo.get(key)
        if value is None:
            value = read(message)
            if len(memo) >= MEMO_ENTRIES:
                memo.clear()
            if len(key) <= MEMO_BYTES:
                memo[key] = value
        return value

    return recall
