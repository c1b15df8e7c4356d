"""Finding the words in the Python source. Python itself keeps no docstring of a field or a constant."""

import inspect
import pkgutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import griffe

from reference.markdown import table

ROOT = Path(__file__).parents[2]


@cache
def _package(name: str) -> Any:
    return griffe.load(name, search_paths=[ROOT / folder for folder in ("service", "bots", "tournament")])


def source(thing: Any) -> Any:
    """Griffe's model of a module, a class or a function."""
    path = thing.__name__ if inspect.ismodule(thing) else f"{thing.__module__}.{thing.__qualname__}"
    package, _, rest = path.partition(".")
    return _package(package)[rest] if rest else _package(package)


def words(model: Any) -> str:
    if not model.docstring:
        sys.exit(f"{model.path} is in the reference, so it needs a docstring")
    return str(model.docstring.value)


def doc(thing: Any, member: str | None = None) -> str:
    """The docstring of a module, a class or a function, or of one of its fields or constants."""
    return words(source(thing)[member] if member else source(thing))


def modules(model: Any) -> Iterator[Any]:
    """A package and all that are inside it."""
    yield model
    for _, member in sorted(model.members.items()):
        if not member.is_alias and member.is_module:
            yield from modules(member)


def constants(model: Any) -> list[Any]:
    """Those of a module that have a docstring."""
    own = [each for each in model.members.values() if not each.is_alias]
    return [each for each in own if each.is_attribute and each.docstring]


def limits(*packages: Any) -> str:
    """A table of the documented constants whose names have MAX_ or end in _SECONDS."""
    rows = []
    for module in (each for package in packages for each in modules(source(package))):
        for each in constants(module):
            if "MAX_" in each.name or each.name.endswith("_SECONDS"):
                rows.append((_amount(each.name, pkgutil.resolve_name(each.path)), words(each)))
    return table(("At most", "What"), rows)


def _amount(name: str, value: int) -> str:
    if name.endswith("_BYTES"):
        return f"{value / 2**20:g} MiB" if value >= 2**20 else f"{value / 2**10:g} KiB"
    return f"{value:,}" + " seconds" * name.endswith("_SECONDS")
