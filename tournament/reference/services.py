"""The calls and the messages, from the protos."""

from itertools import groupby
from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

import cardhall
from cardhall.server import lines
from cardhall_tournament.contest.web import public, uploads
from reference import codes
from reference.descriptors import messages, services
from reference.markdown import Page, opening, prose, table
from reference.sources import doc, limits

_CONTEST_CALLS = {
    "GET /api/standings": public.standings,
    "POST /api/uploads": uploads.receive,
    "GET /api/uploads/ID": uploads.describe,
    "GET /healthz": public.health,
}


def services_page() -> Page:
    yield "# Services"
    yield "This page has every call. See also [the messages](messages.md) and [the errors](codes.md#errors)."
    for name, service in services().items():
        yield from (f"## {name}", prose(service.comment))
        for call, method in service.members.items():
            yield from (f"### {call}", prose(method.comment))
            stream = ", in a stream" * method.descriptor.server_streaming
            yield _fields(_short(method.descriptor.input_type), "Request", "messages.md")
            yield _fields(_short(method.descriptor.output_type), f"Response{stream}", "messages.md")
    yield from ("## JSON lines", prose(doc(lines.serve)))
    yield from ("## Limits", limits(cardhall))
    yield "Others are flags of [`cardhall serve`](commands.md#cardhall-serve)."
    yield "## Contest API"
    for route, handler in _CONTEST_CALLS.items():
        yield from (f"### {route}", prose(doc(handler), "Status"))


def messages_page() -> Page:
    yield "# Messages"
    yield "These are the messages inside [the calls](services.md). Bots and records use their JSON form."
    inner = [(name, message) for name, message in messages().items() if not _call_of(name)]
    for file, group in groupby(inner, lambda each: each[1].file):
        yield f"## {file}"
        for name, message in group:
            yield from (f"### {name}", prose(message.comment), _fields(name, "Field", ""))


def _short(type_name: str) -> str:
    return type_name.removeprefix(".").removeprefix("cardhall.v1.")


def _call_of(message: str) -> str | None:
    """The call whose request or response it is."""
    call = message.removesuffix("Request").removesuffix("Response")
    return call if call != message and any(call in each.members for each in services().values()) else None


def _fields(message: str, heading: str, page: str) -> str:
    rows = []
    for name, field in messages()[message].members.items():
        meaning = opening(field.comment)
        if section := codes.LISTS.get((message, name)):
            meaning += f" See [the codes](codes.md#{section.strip('# ').lower().replace(' ', '-')})."
        rows.append((f"`{name}`", _type(field.descriptor, page), meaning))
    return table((heading, "Type", "Meaning"), rows)


def _type(field: Any, page: str) -> str:
    name = _short(field.type_name) or FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    if call := _call_of(name):
        name = f"[{name}](services.md#{call.lower()})"
    elif name in messages():
        name = f"[{name}]({page}#{name.lower()})"
    label = "repeated" if field.label == field.LABEL_REPEATED else "optional" if field.proto3_optional else ""
    return f"{label} {name}"
