"""The engine's values to and from protobuf messages.

A value's fields have the names of its message's fields, and `_conversion` says how each type crosses, so
a new game needs nothing here. A plug-in's own parts go through `generic`. Reading checks only what it must
to build the value, and `check_state` does the rest.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import NoneType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, overload

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet
from msgspec import Struct, structs

from cardhall.engine.cards import CardSet, card_set, names
from cardhall.engine.errors import InvalidOptions, InvalidSeat, quote, require
from cardhall.engine.events import Event
from cardhall.engine.games import GAMES, AnyGame, View
from cardhall.engine.inputs.validation import rules_of
from cardhall.engine.options import FrozenOptions, Options, with_house_rules
from cardhall.engine.play import MAX_DEALS
from cardhall.engine.reasons import Explanation
from cardhall.engine.record import Record
from cardhall.engine.state import Outcome, PluginView, RoundResult, SeatMove, State
from cardhall.engine.views import Observation
from cardhall.serialization import generic
from cardhall.v1 import common_pb2, explanation_pb2, record_pb2, state_pb2

V = TypeVar("V", bound=Struct)
Convert = Callable[[Any], Any]

_MESSAGES: dict[type, type[Message]] = {
    State: state_pb2.GameState,
    Observation: state_pb2.Observation,
    Outcome: common_pb2.Outcome,
    Explanation: explanation_pb2.Explanation,
    Record: record_pb2.GameRecord,
}
_OF_A_GAME = (State, View, Record)
# A state's `table` travels as the member of its message's `oneof` that is named for the game.
ROUND_TYPES = {game.field: game.round_type for game in GAMES.values()}


@overload
def to_message(value: State) -> state_pb2.GameState: ...
@overload
def to_message(value: Observation) -> state_pb2.Observation: ...
@overload
def to_message(value: Outcome) -> common_pb2.Outcome: ...
@overload
def to_message(value: Record) -> record_pb2.GameRecord: ...
@overload
def to_message(value: Explanation) -> explanation_pb2.Explanation: ...
def to_message(value: Struct) -> Message:
    return _MESSAGES[type(value)](**to_fields(value))


def to_bytes(value: Struct) -> bytes:
    return _MESSAGES[type(value)](**to_fields(value)).SerializeToString()


def to_fields(value: Struct) -> Any:
    """The value as a dict, which a message's constructor takes in place of a message within it."""
    fields = structs.asdict(value)
    if "game" in fields and type(value) in _OF_A_GAME and GAMES[fields["game"]].view_type:
        return _plugin_fields(value, fields)
    for name, write in _writers(type(value)):
        fields[name] = write(fields[name]) if fields[name] else None
    if type(value) is State:
        fields[GAMES[value.game].field] = to_fields(fields.pop("table"))
    return fields


def _plugin_fields(value: Struct, fields: dict[str, Any]) -> dict[str, Any]:
    for name, write in _writers(type(value)):
        if name not in ("options", "plugin"):
            fields[name] = write(fields[name]) if fields[name] else None
    fields["options"] = generic.options_fields(fields["options"])
    if isinstance(value, State):
        fields["plugin"] = {
            "version": GAMES[value.game].version,
            "data": generic.write_data(fields.pop("table")),
        }
    elif part := fields.get("plugin"):
        fields["plugin"] = {"data": generic.write_data(part.data), "piles": map(structs.asdict, part.piles)}
    return fields


def options_fields(game: str, options: Options) -> Any:
    """For a message's field `options`."""
    return generic.options_fields(options) if GAMES[game].is_plugin else dict(options)


def from_message(kind: type[V], message: Message) -> V:
    if kind is SeatMove and not message.HasField("seat"):
        raise missing_seat()
    fields = {}
    for name, may_be_unset, read in _readers(kind):
        if not may_be_unset or message.HasField(name):
            fields[name] = read(getattr(message, name)) if read else getattr(message, name)
    if kind is State or kind is View:
        fields["options"] = with_house_rules(rules_of(fields["game"]).options, fields["options"])
    if kind is State:
        game = message.WhichOneof("table")
        if game == "plugin":
            fields["table"] = _plugin_round(rules_of(fields["game"]), getattr(message, game))
        else:
            fields["table"] = game and from_message(ROUND_TYPES[game], getattr(message, game))
    elif kind is View and (part := fields.get("plugin")):
        rules = rules_of(fields["game"])
        require(rules.is_plugin, f"the view lacks its {rules.field} part")
        fields["plugin"] = PluginView(generic.read_data(rules, rules.view_type, part.data), part.piles)
    return kind(**fields)


def _plugin_round(rules: AnyGame, message: state_pb2.PluginRound) -> Any:
    require(rules.is_plugin, "the table is not of this game")
    require(
        message.version == rules.version,
        f"this state is of version {message.version} of {rules.id}, and version {rules.version} is installed",
    )
    return generic.read_data(rules, rules.round_type, message.data)


def read_options(message: common_pb2.Options) -> FrozenOptions:
    if len(UnknownFieldSet(message)):
        # To drop it would be to play by other rules than the caller chose.
        raise InvalidOptions("an option is newer than this version of Cardhall")
    options = {field.name: value for field, value in message.ListFields()}
    if "plugin" in options:
        own = generic.plain_data(options.pop("plugin"))
        for name, value in own.items():
            if name in options or not isinstance(value, int):
                raise InvalidOptions(
                    f"the option {quote(name)} must be given once, as a whole number or a switch"
                )
        options |= own
    return FrozenOptions(options)


def missing_seat() -> InvalidSeat:
    return InvalidSeat("the move has no seat")


@cache
def _writers(kind: type[Struct]) -> list[tuple[str, Convert]]:
    return [(each.name, write) for each in structs.fields(kind) if (write := _conversion(each.type).write)]


@cache
def _readers(kind: type[Struct]) -> list[tuple[str, bool, Convert | None]]:
    return [
        (each.name, each.default is None, _conversion(each.type).read)
        for each in structs.fields(kind)
        if (kind, each.name) != (State, "table")
    ]


class _Conversion(NamedTuple):
    """How a field of one type is read from a message and written to one. None leaves it as it is."""

    read: Convert | None = None
    write: Convert | None = None


def _conversion(hint: Any) -> _Conversion:
    if NoneType in get_args(hint):
        return _conversion(get_args(hint)[0])
    if get_origin(hint) is tuple:
        return _list_conversion(get_args(hint)[0])
    if get_origin(hint) is dict:  # A record's options.
        return _Conversion(read_options)
    if hint == CardSet:
        return _Conversion(lambda cards: card_set(cards[:]), names)
    if hint == Options:
        return _Conversion(_recalled(read_options), _options_message)
    if hint is RoundResult:
        return _Conversion(_recalled(partial(from_message, RoundResult)), _result_message)
    if isinstance(hint, type) and issubclass(hint, Struct):
        return _Conversion(partial(from_message, hint), to_fields if _writers(hint) else structs.asdict)
    return _Conversion()


def _list_conversion(item: Any) -> _Conversion:
    """A list is read by a slice, which is quicker than protobuf's iterator."""
    read, write = _conversion(item)
    if item == CardSet:  # Protobuf has no list of lists, so each is a `Cards` message.
        read, write = _recalled(lambda each: card_set(each.cards[:])), lambda cards: {"cards": names(cards)}
    if not (read and write):
        return _Conversion(lambda items: tuple(items[:]))
    # Only moves and events may be many. Of anything else, one too many is enough for the check to refuse.
    most = None if item in (SeatMove, Event) else MAX_DEALS + 1
    return _Conversion(lambda items: tuple(map(read, items[:most])), lambda items: list(map(write, items)))


# The codec's one trick. A game brings the same options, last round and hands move after move, so their
# conversions are remembered. With that, a step in `benchmarks.speed.service` takes a quarter less time.
_MEMO_ENTRIES = 1024
_MEMO_BYTES = 1024  # For each entry, so that callers cannot fill the memory with large ones.


def _recalled(read: Convert) -> Convert:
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


@lru_cache(_MEMO_ENTRIES)
def _options_message(options: Any) -> Message:
    return common_pb2.Options(**options)


@lru_cache(_MEMO_ENTRIES)
def _result_message(result: RoundResult) -> Message:
    return common_pb2.RoundResult(**to_fields(result))
