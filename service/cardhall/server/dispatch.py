"""What every call goes through on either listener: the token, the queue, the answer, metrics and the log."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, nullcontext
from functools import partial
from hashlib import sha256
from hmac import compare_digest
from time import perf_counter
from typing import TYPE_CHECKING

import structlog
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import CollectorRegistry, Counter, Histogram

from cardhall.engine.errors import GameError
from cardhall.serialization.wire import Wire
from cardhall.server.answering import Answerer
from cardhall.server.calls import SERVICE, HouseBots
from cardhall.server.errors import BadToken, Busy, TooLarge, describe
from cardhall.server.limits import MAX_TABLE_REQUEST_BYTES
from cardhall.server.logs import failure
from cardhall.tables import shares
from cardhall.tables.callers import Caller
from cardhall.v1 import service_pb2 as pb
from cardhall.v1 import tables_pb2

if TYPE_CHECKING:
    from cardhall.tables.calls import TableCalls

TABLE_SERVICE = tables_pb2.DESCRIPTOR.services_by_name["TableService"]
_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_BUSY = "too many calls are in flight; try again"
_ANYBODY = Caller("", has_token=False)
_PASSES_TO_ACCEPT = 16  # Of the event loop. gRPC needs about half as many to hand over one call.

_Answer = Callable[[Wire, bytes, Caller], Awaitable[bytes | pb.Error]]

log = structlog.get_logger()


class _TableMethod:
    """One RPC of TableService. Most need no token, so each has its own count of calls in flight.

    That count begins when the request has arrived, or else idle strangers could use it up.
    """

    def __init__(self, descriptor: MethodDescriptor, calls: "TableCalls", max_calls: int) -> None:
        self._name = descriptor.name
        self._request_type = GetMessageClass(descriptor.input_type)
        self._call = calls.named(descriptor.name)
        self._room = max_calls
        self._by_address = shares.Shares(max_calls, shares.ADDRESS, Busy, _BUSY)

    async def answer(self, wire: Wire, body: bytes, caller: Caller) -> bytes | pb.Error:
        if not self._room:
            return describe(Busy(_BUSY))
        self._room -= 1
        try:
            # The token's holder is an app's server, which speaks for all its users from one address.
            with nullcontext() if caller.has_token else self._by_address.one_for(caller.address):
                return wire.write(await self._call(self._read(wire, body), caller))
        except Exception as error:
            return failure(self._name, error)
        finally:
            self._room += 1

    async def stream(self, wire: Wire, body: bytes, caller: Caller) -> AsyncGenerator[bytes | pb.Error]:
        """Streams have a limit of their own, which the call keeps."""
        try:
            async with aclosing(self._call(self._read(wire, body), caller)) as responses:
                async for response in responses:
                    yield wire.write(response)
        except Exception as error:
            yield failure(self._name, error)

    def _read(self, wire: Wire, body: bytes) -> Message:
        if len(body) > MAX_TABLE_REQUEST_BYTES:
            raise TooLarge(f"a request to a table may have at most {MAX_TABLE_REQUEST_BYTES:,} bytes")
        return wire.read(self._request_type, body)


class Dispatcher:
    """A listener calls `admit` on a call's headers, `answer` on its request, and then `release`.

    For a call to a table it calls `admit_to_table`, and then `answer` or `stream`.
    """

    def __init__(
        self,
        bots: HouseBots,
        token: str | None,
        max_calls: int,
        registry: CollectorRegistry,
        tables: "TableCalls | None" = None,
    ) -> None:
        self.tables = tables
        self._token_hash = None if token is None else _hash(token)
        self._max_calls = max_calls
        self._in_flight = {"grpc": 0, "http": 0}
        self._logs_every_call = log.is_enabled_for(logging.DEBUG)
        self._requests = Counter(
            "cardhall_rpc_requests",
            "Calls answered on both listeners, by the name of their gRPC status.",
            ["method", "code"],
            registry=registry,
        )
        durations = Histogram(
            "cardhall_rpc_duration_seconds",
            "Time from a request's arrival to its response, with the wait in the queue.",
            ["method"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self._engine = Answerer(bots)
        self._queue, self._past_the_queue = asyncio.Lock(), 0
        methods: dict[str, _Answer] = {
            name: partial(self._ask_engine, name) for name in SERVICE.methods_by_name
        }
        self._threads = [*self._engine.threads]
        self._streams: dict[str, _TableMethod] = {}
        if tables:
            self._threads += tables.threads
            for each in TABLE_SERVICE.methods:
                method = _TableMethod(each, tables, max_calls)
                if each.server_streaming:
                    self._streams[each.name] = method
                else:
                    methods[each.name] = method.answer
        self._methods = {
            name: (method, self._requests.labels(name, "OK"), durations.labels(name))
            for name, method in methods.items()
        }

    async def _ask_engine(self, method: str, wire: Wire, body: bytes, caller: Caller) -> bytes | pb.Error:
        # The listeners must take calls up faster than they are answered. Calls would otherwise wait unseen
        # inside gRPC or the kernel, where they can be neither timed nor refused.
        async with self._queue:
            is_crowded = sum(self._in_flight.values()) - self._past_the_queue > 1
            for _ in range(_PASSES_TO_ACCEPT if is_crowded else 1):
                await asyncio.sleep(0)
        self._past_the_queue += 1
        try:
            return await self._engine.answer(method, wire, body)
        finally:
            self._past_the_queue -= 1

    def close(self) -> None:
        self._engine.close()
        if self.tables:
            self.tables.engine.close()

    def longest_run(self) -> float:
        """The seconds for which a call or a house bot has been at work."""
        return max(thread.seconds_at_work for thread in self._threads)

    def admit(self, listener: str, method: str, authorization: str) -> pb.Error | None:
        """Counts the call as in flight, or else gives its refusal."""
        try:
            if self._token_hash is not None:
                _check_token(authorization, self._token_hash)
            if self._in_flight[listener] >= self._max_calls:
                raise Busy(_BUSY)
        except GameError as refusal:
            return self._refused(method, describe(refusal))
        self._in_flight[listener] += 1
        return None

    def admit_to_table(self, method: str, authorization: str) -> pb.Error | None:
        """Gives the call's refusal, if it has one. Those that bring a key need no token."""
        try:
            if method in ("CreateTable", "FindTable") and self._token_hash is not None:
                _check_token(authorization, self._token_hash)
        except BadToken as refusal:
            return self._refused(method, describe(refusal))
        return None

    def caller(self, address: str, authorization: str) -> Caller:
        return Caller(address, self._token_hash is not None and _has_token(authorization, self._token_hash))

    def release(self, listener: str) -> None:
        self._in_flight[listener] -= 1

    async def answer(
        self, method: str, wire: Wire, body: bytes, caller: Caller = _ANYBODY
    ) -> bytes | pb.Error:
        """The response's bytes, or the refusal. Only the tables ask who calls."""
        began = perf_counter()
        rpc, successes, duration = self._methods[method]
        try:
            response = await rpc(wire, body, caller)
        finally:  # A caller that gave up has waited too.
            seconds = perf_counter() - began
            duration.observe(seconds)
        if not isinstance(response, bytes):
            return self._refused(method, response)
        successes.inc()
        if self._logs_every_call:
            log.debug("call", method=method, code="OK", ms=round(seconds * 1000, 3))
        return response

    async def stream(
        self, method: str, wire: Wire, body: bytes, caller: Caller
    ) -> AsyncGenerator[bytes | pb.Error]:
        """The bytes of each response, and last the refusal if there is one. It is counted when it ends."""
        refusal = None
        try:
            async with aclosing(self._streams[method].stream(wire, body, caller)) as responses:
                async for response in responses:
                    if not isinstance(response, bytes):
                        refusal = self._refused(method, response)
                    yield response
        finally:
            if refusal is None:  # A client that hangs up has done no wrong.
                self._requests.labels(method, "OK").inc()

    def _refused(self, method: str, error: pb.Error) -> pb.Error:
        """Counts and logs a refusal. Its message may name cards, so that stays out of the log."""
        self._requests.labels(method, error.code).inc()
        log.info("refused", method=method, code=error.code, reason=error.reason)
        return error


def _hash(token: str) -> bytes:
    """Hashes are compared, so that the time taken tells nothing of the token's length either."""
    return sha256(token.encode(errors="replace")).digest()


def _has_token(authorization: str, wanted: bytes) -> bool:
    scheme, _, token = authorization.partition(" ")
    return compare_digest(_hash(token.strip()), wanted) and scheme.lower() == "bearer"


def _check_token(authorization: str, wanted: bytes) -> None:
    if not _has_token(authorization, wanted):
        raise BadToken("the token is missing or wrong; send the header 'authorization: Bearer TOKEN'")
