"""The public Python names, from their docstrings. A class's member is public if it has one."""

import re
from typing import Any

import cardhall
import cardhall.plugin
import cardhall.testing
import cardhall_bots
from cardhall.testing import laws
from reference.descriptors import messages
from reference.markdown import Page, opening, prose, table
from reference.sources import doc, source, words

# The engine's values have the fields of the messages of their names, but for these.
_MESSAGES = {"State": "GameState", "Arrangement": "ArrangeHandResponse"}
_WIDTH = 88


def page() -> Page:
    yield "# Python API"
    yield "This page has every public name. The values inside a value are like [the messages](messages.md)."
    for package in cardhall_bots, cardhall, cardhall.plugin, cardhall.testing:
        yield from (f"## {package.__name__}", prose(doc(package)))
        for name in sorted(package.__all__, key=lambda name: (name[0].isupper(), name)):
            model = source(package)[name].final_target
            if model.is_class:
                yield from _class(model, getattr(package, name) if package is cardhall else None)
            else:
                yield from (f"### {name}", _signature(model), prose(words(model), "Argument"))
    yield "### Laws"
    checked = *laws.CHEAP, laws.states_survive_protobuf, *laws.COSTLY
    yield table(("Law", "What must hold"), ((f"`{law.__name__}`", doc(law)) for law in checked))


def _class(model: Any, value: Any) -> Page:
    """`value` is the class itself, if it may be one of the engine's values."""
    yield f"### class {model.name}"
    if hasattr(value, "__struct_fields__"):
        message = messages()[_MESSAGES.get(model.name, model.name)]
        names = [name for name in value.__struct_fields__ if name in message.members]
        rows = [(model.all_members[name], opening(message.members[name].comment)) for name in names]
        yield prose(words(model) if model.docstring else message.comment)
        yield table(
            ("Field", "Type", "Meaning"), ((f"`{f.name}`", f"`{f.annotation}`", text) for f, text in rows)
        )
        return
    yield prose(words(model), "Variable")
    yield from (f"It inherits from `{base}`." for base in model.bases if str(base).endswith("Error"))
    members = [each for each in model.members.values() if each.docstring and not each.name.startswith("_")]
    fields = [each for each in members if each.is_attribute and "property" not in each.labels]
    yield table(
        ("Field", "Default", "Meaning"), ((f"`{f.name}`", _default(model, f), words(f)) for f in fields)
    )
    for method in (each for each in members if each.is_function):
        yield from (_signature(method), prose(words(method)))


def _default(model: Any, field: Any) -> str:
    if field.annotation is None:  # It is an enum's member, or a class's constant.
        return ""
    if field.value is None:
        return "required" * ("dataclass" in model.labels)
    return "optional" if str(field.value).startswith(("_", "dataclass")) else f"`{field.value}`"


def _signature(model: Any) -> str:
    if not model.is_function:
        return ""
    text = model.signature()
    if len(text) > _WIDTH:
        text = re.sub(r"(?<=[(,]) ?(?=\*|\w+:)", "\n    ", text).replace(") ->", ",\n) ->")
    return f"```python\n{text}\n```"
