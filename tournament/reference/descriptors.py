"""The protos' descriptors with their comments, which the stubs leave out."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from textwrap import dedent
from typing import Any, NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from reference.sources import ROOT

PROTOS = ROOT / "protos"


class Part(NamedTuple):
    """A message with its fields, or a service with its calls."""

    file: str
    descriptor: Any
    comment: str
    members: "dict[str, Part]"


@cache
def _files() -> Any:
    sources = sorted(str(path.relative_to(PROTOS)) for path in PROTOS.rglob("*.proto"))
    with NamedTemporaryFile() as out:
        flags = ["-I.", "--include_source_info", f"--descriptor_set_out={out.name}"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *flags, *sources], cwd=PROTOS, check=True)
        return FileDescriptorSet.FromString(out.read()).file


def _parts(kind: str, inner_kind: str) -> dict[str, Part]:
    parts = {}
    for file in _files():
        # A comment's path is the numbers of the descriptors' fields that lead to it, each with an index.
        comments = {
            tuple(at.path): dedent(at.leading_comments).strip() for at in file.source_code_info.location
        }
        name = Path(file.name).name
        for index, outer in enumerate(getattr(file, kind)):
            path = file.DESCRIPTOR.fields_by_name[kind].number, index
            number = outer.DESCRIPTOR.fields_by_name[inner_kind].number
            members = {
                inner.name: Part(name, inner, comments[*path, number, at], {})
                for at, inner in enumerate(getattr(outer, inner_kind))
            }
            parts[outer.name] = Part(name, outer, comments[path], members)
    return parts


@cache
def messages() -> dict[str, Part]:
    return _parts("message_type", "field")


def services() -> dict[str, Part]:
    return _parts("service", "method")
