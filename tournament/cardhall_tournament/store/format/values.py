"""The single values that a store keeps by name, each with its type."""

import json
from typing import Any, Generic, Protocol, TypeVar, get_args

import msgspec

from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import to_json

T = TypeVar("T")


class Meta(Part):
    """The SQL table of that name."""

    def read(self, key: str, default: object) -> Any:
        row = self._row("SELECT value FROM meta WHERE key = ?", key)
        return json.loads(row[0]) if row else default

    def write(self, key: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))


class _Owner(Protocol):
    meta: Meta


class Stored(Generic[T]):
    """An attribute that lives in its owner's store, under the attribute's name or else `key`."""

    __orig_class__: Any  # Python puts Stored[T] here, as it was written.

    def __init__(self, default: T, key: str = "") -> None:
        self._default, self._key = default, key

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = self._key or name

    def __get__(self, owner: _Owner, _: type) -> T:
        [kind] = get_args(self.__orig_class__)
        value: T = msgspec.convert(owner.meta.read(self._key, self._default), kind)
        return value

    def __set__(self, owner: _Owner, value: T) -> None:
        owner.meta.write(self._key, value)
