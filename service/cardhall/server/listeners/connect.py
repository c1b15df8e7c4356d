"""The calls over HTTP, by the Connect and gRPC-Web protocols."""

from base64 import b64decode, b64encode
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from protobuf import wkt
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from cardhall.engine.errors import quote, suggest
from cardhall.serialization.wire import JSON, PROTOBUF, Wire
from cardhall.server.calls import SERVICE
from cardhall.server.dispatch import Dispatcher
from cardhall.server.limits import MAX_MESSAGE_BYTES, MAX_TABLE_REQUEST_BYTES
from cardhall.server.listeners.details import error_info
from cardhall.tables.callers import Caller
from cardhall.v1.service_pb2 import Error

Context = RequestContext[Any, bytes]

_WIRES = {"json": JSON, "proto": PROTOBUF}
_GRPC_WEB, _GRPC_WEB_TEXT = "application/grpc-web", "application/grpc-web-text"
_BASE64_TYPES = (_GRPC_WEB_TEXT, f"{_GRPC_WEB_TEXT}+proto")
_GRPC_WEB_TYPES = (_GRPC_WEB, f"{_GRPC_WEB}+proto", f"{_GRPC_WEB}+json", *_BASE64_TYPES)
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB_TYPES)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB_TYPES)


@dataclass
class _Unread:
    """A Connect codec that leaves bytes as they are. The dispatcher reads them."""

    encoding: str

    def name(self) -> str:
        return self.encoding

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: Any) -> tuple[Wire, bytes]:
        return _WIRES[self.encoding], bytes(data)


@dataclass
class _Admission:
    """Connect runs this interceptor on a call's headers, before it reads any of the body."""

    dispatcher: Dispatcher

    async def on_start(self, ctx: Context) -> None:
        authorization = ctx.request_headers.get("authorization", "")
        if refusal := self.dispatcher.admit("http", ctx.method.name, authorization):
            raise _connect_error(refusal, ctx)

    async def on_end(self, token: None, ctx: Context, error: Exception | None, /) -> None:
        self.dispatcher.release("http")


@dataclass
class _TableAdmission:
    dispatcher: Dispatcher

    async def on_start(self, ctx: Context) -> None:
        if refusal := self.dispatcher.admit_to_table(
            ctx.method.name, ctx.request_headers.get("authorization", "")
        ):
            raise _connect_error(refusal, ctx)

    async def on_end(self, token: None, ctx: Context, error: Exception | None, /) -> None:
        pass


class ConnectApp(ConnectASGIApplication[None]):
    """One of the two services."""

    def __init__(self, dispatcher: Dispatcher, service: ServiceDescriptor) -> None:
        self._descriptor = service
        endpoints = {f"{self.path}/{each.name}": self._endpoint(each) for each in service.methods}
        is_engine = service is SERVICE
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[_Admission(dispatcher) if is_engine else _TableAdmission(dispatcher)],
            read_max_bytes=MAX_MESSAGE_BYTES if is_engine else MAX_TABLE_REQUEST_BYTES,
            codecs=map(_Unread, _WIRES),
        )
        self._dispatcher = dispatcher

    @property
    def path(self) -> str:
        return f"/{self._descriptor.full_name}"

    def _endpoint(self, descriptor: MethodDescriptor) -> Any:
        name, is_stream = descriptor.name, descriptor.server_streaming
        method = MethodInfo(
            name=name,
            service_name=self._descriptor.full_name,
            input=tuple,
            output=bytes,
            idempotency_level=IdempotencyLevel.IDEMPOTENT,
            stream_type=StreamType.SERVER_STREAM if is_stream else StreamType.UNARY,
        )
        if is_stream:
            return Endpoint.server_stream(method, partial(self._stream, name))
        return Endpoint.unary(method, partial(self._answer, name))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Connect would answer 500 to a header that is not UTF-8, such as some other site's cookie.
        scope["headers"] = [(name, value) for name, value in scope["headers"] if value.isascii()]
        method = scope["path_params"]["method"]
        media_type = Headers(scope=scope).get("content-type", "").partition(";")[0].strip().lower()
        methods = self._descriptor.methods_by_name
        wanted = _STREAM_TYPES if method in methods and methods[method].server_streaming else _UNARY_TYPES
        # Connect answers the first two mistakes with an empty body. Newcomers make them, so we explain.
        if method not in methods:
            message = f"there is no call {quote(method)}; {suggest(method, methods)}"
            await JSONResponse({"code": "unimplemented", "message": message}, 404)(scope, receive, send)
        elif media_type not in wanted:
            message = f"send the header 'content-type: {wanted[0]}'"
            await JSONResponse({"code": "invalid_argument", "message": message}, 415)(scope, receive, send)
        elif media_type in _BASE64_TYPES:
            text = _Base64(scope, receive, send)
            await super().__call__(scope, text.receive, text.send)
        else:
            await super().__call__(scope, receive, send)

    async def _answer(self, method: str, request: Any, context: Context) -> bytes:
        wire, body = request
        answer = await self._dispatcher.answer(method, wire, body, self._caller(context))
        if not isinstance(answer, bytes):
            raise _connect_error(answer, context)
        return answer

    async def _stream(self, method: str, request: Any, context: Context) -> AsyncIterator[bytes]:
        wire, body = request
        context.response_headers["x-accel-buffering"] = "no"  # Or nginx would hold the messages back.
        async with aclosing(self._dispatcher.stream(method, wire, body, self._caller(context))) as answers:
            async for answer in answers:
                if not isinstance(answer, bytes):
                    # The headers may be gone by now.
                    context.response_trailers["cardhall-reason"] = answer.reason
                    raise _connect_error(answer, context)
                yield answer

    def _caller(self, context: Context) -> Caller:
        address = (context.client_address or "").rpartition(":")[0]
        return self._dispatcher.caller(address, context.request_headers.get("authorization", ""))


def _connect_error(error: Error, context: Context) -> ConnectError:
    """Also puts the reason into the response's headers, which are easier to read than its details."""
    info = error_info(error)
    for name, value in {"reason": info.reason, **info.metadata}.items():
        context.response_headers[f"cardhall-{name.replace('_', '-')}"] = value
    packed = info.SerializeToString(deterministic=True)
    detail = wkt.Any(type_url="type.googleapis.com/google.rpc.ErrorInfo", value=packed)
    return ConnectError(Code[error.code], error.message, [detail])


class _Base64:
    """Shows Connect a call in gRPC-Web's text form, which it lacks, as one in the binary form."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        MutableHeaders(scope=scope)["content-type"] = _GRPC_WEB
        self._receive, self._send = receive, send
        self._undecoded = b""

    async def receive(self) -> Any:
        message = await self._receive()
        text = self._undecoded + message.get("body", b"")
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        self._undecoded = text[whole:]
        try:
            return {**message, "body": b64decode(text[:whole], validate=True)}
        except ValueError:
            raise ConnectError(Code.INVALID_ARGUMENT, "the request is not valid base64") from None

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["content-type"] = f"{_GRPC_WEB_TEXT}+proto"
            await self._send(message)
        else:
            await self._send({**message, "body": b64encode(message["body"])})
