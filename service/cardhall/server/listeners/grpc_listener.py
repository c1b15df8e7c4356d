"""The gRPC listener, with health and reflection.

Every handler is registered as if its requests were a stream. Otherwise gRPC would wait for the request
itself, without limit, before we could look at the token.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar
from urllib.parse import unquote

import grpc
from google.protobuf.message import DecodeError, Message
from google.rpc import code_pb2, status_pb2
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse
from grpc_status import rpc_status

from cardhall.serialization.wire import PROTOBUF
from cardhall.server.calls import SERVICE
from cardhall.server.dispatch import TABLE_SERVICE, Dispatcher
from cardhall.server.limits import (
    MAX_HEALTH_WATCHERS,
    MAX_MESSAGE_BYTES,
    MAX_OPEN_CALLS,
    MAX_WAITING_TABLE_CALLS,
)
from cardhall.server.listeners.addresses import client_address
from cardhall.server.listeners.details import error_info
from cardhall.server.listeners.waiting import WaitingRoom
from cardhall.server.settings import BadSetting, Settings
from cardhall.tables.callers import Caller
from cardhall.v1.service_pb2 import Error

M = TypeVar("M", bound=Message)
Context = grpc.aio.ServicerContext[Any, Any]

# A burst waits inside gRPC until we take each call up, or refuse it. Past this gRPC answers CANCELLED.
_MAX_BURST = 20_000
# A request to health or reflection is one name.
_MAX_OPEN_REQUEST_BYTES = 1024
"""A request to health or reflection. A larger one is `RESOURCE_EXHAUSTED`."""


def _options(settings: Settings) -> list[tuple[str, int]]:
    timeout_ms = settings.clients.client_timeout * 1000
    options = {
        "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
        "grpc.max_allowed_incoming_connections": settings.clients.max_connections,
        # Left on, it lets a second server share the port in silence.
        "grpc.so_reuseport": int(settings.workers > 1),
        "grpc.server.max_pending_requests": _MAX_BURST,
        "grpc.server.max_pending_requests_hard_limit": _MAX_BURST,
        # Left on, it lets a client send megabytes of each call before we have seen the token.
        "grpc.http2.bdp_probe": 0,
        # Close a connection that never starts, that has no calls, or whose client has frozen.
        "grpc.server_handshake_timeout_ms": timeout_ms,
        "grpc.max_connection_idle_ms": 4 * timeout_ms,
        "grpc.keepalive_time_ms": timeout_ms,
        "grpc.keepalive_timeout_ms": timeout_ms,
        "grpc.http2.ping_timeout_ms": timeout_ms,
        "grpc.http2.max_pings_without_data": 0,
        # Clients may check on us too. By default gRPC hangs up on more than one ping in five minutes.
        "grpc.http2.min_ping_interval_without_data_ms": 1000,
    }
    if settings.max_connection_age:
        options["grpc.max_connection_age_ms"] = settings.max_connection_age * 1000
    return list(options.items())


class GrpcListener:
    def __init__(self, settings: Settings, dispatcher: Dispatcher, address: str) -> None:
        self._dispatcher = dispatcher
        self._proxies = settings.clients.proxies
        self._admitted = WaitingRoom(settings.clients.max_calls, settings.clients.client_timeout)
        self._open_calls = WaitingRoom(MAX_OPEN_CALLS, settings.clients.client_timeout)
        self._table_calls = WaitingRoom(MAX_WAITING_TABLE_CALLS, settings.clients.client_timeout)
        self._watchers = WaitingRoom(MAX_HEALTH_WATCHERS, math.inf)
        self._health = health.aio.HealthServicer()
        self._server = server = grpc.aio.server(options=_options(settings))
        unary, stream = grpc.stream_unary_rpc_method_handler, grpc.stream_stream_rpc_method_handler
        services: dict[str, dict[str, Any]] = {
            SERVICE.full_name: {name: unary(partial(self._call, name)) for name in SERVICE.methods_by_name},
            health.SERVICE_NAME: {
                "Check": unary(self._check_health, None, HealthCheckResponse.SerializeToString),
                "Watch": stream(self._watch_health, None, HealthCheckResponse.SerializeToString),
            },
            reflection.SERVICE_NAME: {
                "ServerReflectionInfo": stream(
                    self._reflect, None, ServerReflectionResponse.SerializeToString
                )
            },
        }
        if dispatcher.tables:
            services[TABLE_SERVICE.full_name] = {
                each.name: stream(partial(self._stream_table, each.name))
                if each.server_streaming
                else unary(partial(self._call_table, each.name))
                for each in TABLE_SERVICE.methods
            }
        self._reflection: Any = reflection.aio.ReflectionServicer(services)
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(*each) for each in services.items()]
        )
        try:
            if settings.clients.tls_cert and settings.clients.tls_key:
                pair = settings.clients.tls_key.read_bytes(), settings.clients.tls_cert.read_bytes()
                server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
            else:
                server.add_insecure_port(address)
        except RuntimeError:
            raise BadSetting(f"--listen {address}: gRPC cannot listen there") from None

    async def start(self) -> None:
        await self._health.set(SERVICE.full_name, HealthCheckResponse.SERVING)
        if tables := self._dispatcher.tables:
            await self._report_tables(True)
            tables.hall.health_listeners.append(lambda serving: _start(self._report_tables(serving)))
        await self._server.start()

    async def _report_tables(self, serving: bool) -> None:
        status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
        await self._health.set(TABLE_SERVICE.full_name, status)

    async def report_unhealthy(self) -> None:
        await self._health.enter_graceful_shutdown()

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)

    def _address(self, context: Context) -> str:
        hops = (
            str(value) for name, value in context.invocation_metadata() or () if name == "x-forwarded-for"
        )
        return client_address(_peer(context), ",".join(hops), self._proxies)

    async def _call(self, method: str, _: object, context: Context) -> bytes:
        if refusal := self._dispatcher.admit("grpc", method, _authorization(context)):
            await _refuse(context, refusal)
        # It stays in flight until the client has taken the response.
        _this_task().add_done_callback(lambda _: self._dispatcher.release("grpc"))
        with _waiting(self._admitted, context):
            body = await _read(context)
        return await _or_refuse(context, await self._dispatcher.answer(method, PROTOBUF, body))

    async def _call_table(self, method: str, _: object, context: Context) -> bytes:
        body = await self._table_request(method, context)
        answer = await self._dispatcher.answer(method, PROTOBUF, body, self._caller(context))
        return await _or_refuse(context, answer)

    async def _stream_table(self, method: str, _: object, context: Context) -> None:
        body = await self._table_request(method, context)
        answers = self._dispatcher.stream(method, PROTOBUF, body, self._caller(context))
        async with aclosing(answers):
            async for answer in answers:
                await context.write(await _or_refuse(context, answer))

    def _caller(self, context: Context) -> Caller:
        return self._dispatcher.caller(self._address(context), _authorization(context))

    async def _table_request(self, method: str, context: Context) -> bytes:
        if refusal := self._dispatcher.admit_to_table(method, _authorization(context)):
            await _refuse(context, refusal)
        with _waiting(self._table_calls, context):
            return await _read(context)

    async def _check_health(self, _: object, context: Context) -> Any:
        with _waiting(self._open_calls, context):
            request = await _open_request(HealthCheckRequest, await _read(context), context)
        return await self._health.Check(request, context)

    async def _watch_health(self, _: object, context: Context) -> None:
        with _waiting(self._open_calls, context):
            request = await _open_request(HealthCheckRequest, await _read(context), context)
        with _waiting(self._watchers, context):
            await self._health.Watch(request, context)

    async def _reflect(self, bodies: AsyncIterator[bytes], context: Context) -> None:
        requests = (await _open_request(ServerReflectionRequest, body, context) async for body in bodies)
        with _waiting(self._open_calls, context):
            async for response in self._reflection.ServerReflectionInfo(requests, context):
                await context.write(response)


def _peer(context: Context) -> str:
    """gRPC writes it like ipv4:192.0.2.1:80, or as `unknown` once the client has gone."""
    return unquote(context.peer().partition(":")[2]) or "0.0.0.0"


def _authorization(context: Context) -> str:
    return str(dict(context.invocation_metadata() or ()).get("authorization", ""))


async def _read(context: Context) -> bytes:
    body = await context.read()
    if not isinstance(body, bytes):
        await context.abort(grpc.StatusCode.UNIMPLEMENTED, "the call has no request")
    return body


async def _open_request(kind: type[M], body: bytes, context: Context) -> M:
    """The request of a call that needs no token."""
    if len(body) > _MAX_OPEN_REQUEST_BYTES:
        await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "the request is too large")
    try:
        return kind.FromString(body)
    except DecodeError:
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the request is not valid protobuf")


async def _or_refuse(context: Context, answer: bytes | Error) -> bytes:
    if not isinstance(answer, bytes):
        await _refuse(context, answer)
    return answer


async def _refuse(context: Context, error: Error) -> NoReturn:
    status = status_pb2.Status(code=code_pb2.Code.Value(error.code), message=error.message)
    status.details.add().Pack(error_info(error), deterministic=True)
    sent = rpc_status.to_status(status)
    await context.abort(sent.code, sent.details, sent.trailing_metadata)


def _this_task() -> asyncio.Task[Any]:
    task = asyncio.current_task()
    assert task
    return task


_started: set[asyncio.Task[None]] = set()  # The loop holds its tasks only weakly.


def _start(work: Coroutine[None, None, None]) -> None:
    _started.add(task := asyncio.create_task(work))
    task.add_done_callback(_started.discard)


@contextmanager
def _waiting(room: WaitingRoom, context: Context) -> Iterator[None]:
    """Within this, the room may end the call."""
    call = _this_task()

    async def abort() -> None:
        # The status goes first. That ends a read in progress, whose buffer gRPC may use until then.
        with suppress(grpc.aio.BaseError):
            await context.abort(
                grpc.StatusCode.DEADLINE_EXCEEDED, "the server has stopped waiting for this call"
            )
        call.cancel()

    def end() -> None:
        _start(abort())

    room.enter(end, client_address(_peer(context)))
    try:
        yield
    finally:
        room.leave(end)
