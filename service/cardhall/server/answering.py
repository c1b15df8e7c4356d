"""EngineService for an event loop, which answers the small calls and sends the long ones away."""

from functools import partial
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from cardhall.engine.errors import GameError
from cardhall.serialization.wire import PROTOBUF, Wire
from cardhall.server.calls import SERVICE, Calls, HouseBots, is_small
from cardhall.server.logs import failure
from cardhall.server.long_calls import LongCalls
from cardhall.tables.timed_thread import TimedThread
from cardhall.v1.service_pb2 import Error

_SMALL_BYTES = 16 * 1024  # A larger request is not even read on the event loop.
_REQUEST_TYPES = {each.name: GetMessageClass(each.input_type) for each in SERVICE.methods}


class Answerer:
    """The long calls of each RPC have a queue of their own, and a thread that waits for their answers."""

    def __init__(self, bots: HouseBots) -> None:
        self._calls, self._long_calls = Calls(bots), LongCalls(bots)
        self._threads = {name: TimedThread() for name in _REQUEST_TYPES}
        self.threads = list(self._threads.values())

    async def answer(self, method: str, wire: Wire, body: bytes) -> bytes | Error:
        try:
            if len(body) <= _SMALL_BYTES and is_small(request := wire.read(_REQUEST_TYPES[method], body)):
                return wire.write(getattr(self._calls, method)(request))
            return await self._threads[method].run(partial(self._long_calls.answer, method, wire, body))
        except Exception as error:
            return failure(method, error)

    async def ask(self, method: str, request: Message) -> Any:
        """The same for the tables, which want the response's message, and a GameError for a refusal."""
        answer = await self.answer(method, PROTOBUF, request.SerializeToString())
        if isinstance(answer, bytes):
            return GetMessageClass(SERVICE.methods_by_name[method].output_type).FromString(answer)
        refusal = GameError(answer.message)
        refusal.reason, refusal.rule = answer.reason, answer.rule
        raise refusal

    def close(self) -> None:
        self._long_calls.close()
