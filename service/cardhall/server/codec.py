"""The engine's values to and from protobuf messages.

Fields are matched by name. The conversions of each type are worked out once, from its type hints, so a
new game needs nothing here. Reading checks only what it must to build the value: `check_state` does the rest.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet
from msgspec import Struct, to_builtins
from msgspec.structs import asdict, fields

from cardhall.engine.cards import CardSet, card_set, names
from cardhall.engine.errors import InvalidOptions, InvalidSeat
from cardhall.engine.games import GAMES
from cardhall.engine.options import FrozenOptions
from cardhall.engine.record import Record
from cardhall.engine.state import Outcome, RoundResult, State
from cardhall.engine.views import Observation
from cardhall.v1 import common_pb2, record_pb2, state_pb2

V = TypeVar("V", bound=Struct)
Convert = Callable[[Any], Any]

_MESSAGES: dict[type, type[Message]] = {
    State: state_pb2.GameState,
    Observation: state_pb2.Observation,
    Outcome: common_pb2.Outcome,
    Record: record_pb2.GameRecord,
}
# A game's options never change, and its last round seldom does, so their conversions are remembered.
# Everybody may see both. These two bounds keep the memory small, whatever a caller sends.
_MEMO_ENTRIES = 1024
_MEMO_BYTES = 1024


@overload
def to_message(value: State) -> state_pb2.GameState: ...
@overload
def to_message(value: Observation) -> state_pb2.Observation: ...
@overload
def to_message(value: Outcome) -> common_pb2.Outcome: ...
@overload
def to_message(value: Record) -> record_pb2.GameRecord: ...
def to_message(value: Struct) -> Message:
    return _MESSAGES[type(value)](**to_fields(value))


def to_fields(value: Struct) -> Any:
    """The value as a message's constructor takes it. That builds a whole tree of them in one call."""
    return _writer(type(value))(value)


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
def _hints(kind: type) -> dict[str, Any]:
    """The type of each field, leaving aside that it may be None."""
    return {
        name: next(each for each in get_args(hint) if each is not NoneType)
        if isinstance(hint, UnionType)
        else hint
        for name, hint in get_type_hints(kind, include_extras=True).items()
    }


def _is_struct(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Struct)


@cache
def _writer(kind: type) -> Convert:
    special = [(name, how) for name, hint in _hints(kind).items() if (how := _field_writer(name, hint))]
    if all(how is to_builtins for _, how in special):
        return to_builtins

    def write(value: Struct) -> dict[str, Any]:
        written = asdict(value)
        for name, convert in special:
            if (part := written[name]) is not None:
                written[name] = convert(part)
        return written

    def write_state(state: State) -> dict[str, Any]:
        written = write(state)
        written[GAMES[state.game].field] = to_fields(written.pop("table"))
        return written

    return write_state if kind is State else write


def _field_writer(name: str, hint: Any) -> Convert | None:
    """None where protobuf takes the engine's value as it is."""
    if hint == CardSet:
        return names
    if name == "options":
        return _write_options
    if name == "last_round":
        return _write_last_round
    if get_origin(hint) is not tuple:
        return _writer(hint) if _is_struct(hint) else None
    item = get_args(hint)[0]
    if item == CardSet:
        return lambda sets: [{"cards": names(cards)} for cards in sets]
    if not _is_struct(item):
        return None
    write = _writer(item)
    return write if write is to_builtins else lambda items: list(map(write, items))


def _write_options(options: dict[str, int]) -> common_pb2.Options:
    return _options_message(tuple(options.items()))


@lru_cache(_MEMO_ENTRIES)
def _options_message(items: tuple[tuple[str, Any], ...]) -> common_pb2.Options:
    return common_pb2.Options(**dict(items))


@lru_cache(_MEMO_ENTRIES)
def _write_last_round(result: RoundResult) -> common_pb2.RoundResult:
    return common_pb2.RoundResult(**to_builtins(result))


@cache
def _reader(kind: type[Struct], descriptor: Descriptor) -> Convert:
    hints, empty = _hints(kind), GetMessageClass(descriptor)()
    tables = {game.field: game.round_type for game in GAMES.values()} if kind is State else {}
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
        if item == CardSet:
            return lambda sets: tuple([card_set(each.cards[:]) for each in sets[:]])
        if not _is_struct(item):
            return lambda items: tuple(items[:])
        read_item = _reader(item, field.message_type)
        return lambda items: tuple(map(read_item, items[:]))
    if not _is_struct(hint):
        return None
    read = _reader(hint, field.message_type)
    return _remembered(read) if field.name == "last_round" else read


def _remembered(read: Convert) -> Convert:
    memo: dict[bytes, Any] = {}

    def recall(message: Message) -> Any:
        key = message.SerializeToString()
        value = memo.get(key)
        if value is None:
            value = read(message)
            if len(memo) >= _MEMO_ENTRIES:
                memo.clear()
            if len(key) <= _MEMO_BYTES:
                memo[key] = value
        return value

    return recall
