"""EngineService as JSON lines, for `cardhall engine`. It must start quickly, so it imports no listener."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import msgspec
from google.protobuf.message import Message

from cardhall.engine.errors import GameError, near_miss, quote, suggest
from cardhall.serialization.wire import JSON_FROM_BOT, InvalidRequest
from cardhall.server.calls import SERVICE, Calls, HouseBots
from cardhall.server.errors import BUG, RefusedMove, TooLarge, UnknownCall, describe
from cardhall.server.limits import MAX_MESSAGE_BYTES
from cardhall.v1 import service_pb2 as pb

_REQUEST_TYPES = {method.name: getattr(pb, method.input_type.name) for method in SERVICE.methods}
_FIELDS = ("id", "call", "request")
_EXAMPLE = '{"id":1,"call":"ListGames","request":{}}'

Fields = dict[str, msgspec.Raw]


def serve(bots: HouseBots) -> None:
    """`cardhall engine` answers each line of standard input with one line, in order. It opens no port.

    A call is like `{"id":1,"call":"StartGame","request":{"game":"sipa"}}`. The requests, responses and limits
    are those of `EngineService`, in the same JSON as over HTTP. The `id` is any number or text, and comes
    back as you sent it. An empty `request` may be left out. The answer has the `id`, and either a `response`
    or an `error`, which is the message `Error`.

    A line is UTF-8, and ends in LF or CRLF. One that is too long is `TOO_LARGE`, and one that is blank, is
    not a JSON object or has no `id` is `INVALID_REQUEST`. These errors have `"id":null`, and the engine goes
    on to the next line.

    An `observation` may be just as a bot received it, or even the whole `act` message. Unlike in the service,
    its unknown fields are passed over, and a plug-in's options may stand beside `target`.

    You may send calls ahead of their answers, if you keep reading meanwhile. Otherwise both pipes fill up,
    and both sides wait. The engine stops when its input ends, or when nobody reads its answers.
    """
    calls = Calls(bots)
    with (
        suppress(ConnectionError),
        open(0, "rb", closefd=False) as requests,
        open(os.dup(1), "wb") as answers,
    ):
        os.dup2(2, 1)  # What a plug-in prints must not be taken for an answer.
        for line in _lines(requests):
            answers.write(_answer(calls, line))
            answers.flush()


def _lines(requests: BinaryIO) -> Iterator[bytes]:
    """Without their ends. Of one that is too long, only enough is kept to show that it is."""
    while line := requests.readline(MAX_MESSAGE_BYTES + len(b"\r\n")):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = requests.readline(MAX_MESSAGE_BYTES)
        yield line.removesuffix(b"\n").removesuffix(b"\r")


def _answer(calls: Calls, line: bytes) -> bytes:
    id = b"null"
    try:
        fields = _read_fields(line)
        _require(fields, "id", int | float | str, "a number or text")
        id = bytes(fields["id"])  # As it was written, so that no digit of a long number is lost.
        return b'{"id":%b,"response":%b}\n' % (id, JSON_FROM_BOT.write(_call(calls, fields)))
    except (GameError, RefusedMove) as refusal:
        error = describe(refusal)
    except Exception:
        sys.excepthook(*sys.exc_info())
        error = BUG
    return b'{"id":%b,"error":%b}\n' % (id, JSON_FROM_BOT.write(error))


def _read_fields(line: bytes) -> Fields:
    if len(line) > MAX_MESSAGE_BYTES:
        raise TooLarge(f"a line may have at most {MAX_MESSAGE_BYTES:,} bytes")
    if not line.strip():
        raise InvalidRequest(f"the line is blank; a call is like {_EXAMPLE}")
    try:
        line.decode()
        return msgspec.json.decode(line, type=Fields)
    except UnicodeDecodeError:
        raise InvalidRequest("the line is not UTF-8") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidRequest(f"the line is not one whole JSON object, like {_EXAMPLE}: {error}") from None


def _require(fields: Fields, name: str, kind: Any, wording: str) -> Any:
    try:
        return msgspec.json.decode(fields[name], type=kind)
    except (KeyError, msgspec.DecodeError):
        raise InvalidRequest(f"the line needs {wording} as its {name}, as in {_EXAMPLE}") from None


def _call(calls: Calls, fields: Fields) -> Message:
    for name in fields:
        if name not in _FIELDS:
            advice = suggest(name, _FIELDS) if near_miss(name, _FIELDS) else "a call's fields go in request"
            raise InvalidRequest(f"the line has no field {quote(name)}; {advice}")
    call = _require(fields, "call", str, "text")
    if call not in _REQUEST_TYPES:
        raise UnknownCall(f"there is no call {quote(call)}; {suggest(call, _REQUEST_TYPES)}")
    request = JSON_FROM_BOT.read(_REQUEST_TYPES[call], bytes(fields.get("request", b"")))
    response: Message = getattr(calls, call)(request)
    return response
