"""The one HTTP server, for any ASGI application: uvicorn, with the limits on clients that it lacks.

It needs no extra. In a request's scope, `client` is the client's address, behind a trusted proxy too.
"""

import asyncio
import signal
import socket
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import AbstractContextManager, nullcontext, suppress
from threading import current_thread, main_thread
from typing import Any

import uvicorn

from cardhall.server.limits import KEEP_ALIVE_SECONDS
from cardhall.server.listeners.addresses import client_address
from cardhall.server.listeners.http_connection import ANSWER_BYTES, Connection
from cardhall.server.listeners.waiting import WaitingRoom
from cardhall.server.settings import HttpSettings

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


class _Uvicorn(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The signals are our caller's."""
        return nullcontext()


class HttpServer:
    def __init__(self, app: App, listening: socket.socket, settings: HttpSettings) -> None:
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            http="h11",
            ws="websockets-sansio" if settings.has_websockets else "none",
            ws_max_size=ANSWER_BYTES,
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,  # gRPC needs the same reading of them, so it is ours.
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            limit_concurrency=settings.max_connections,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
        )
        config.load()
        self._app = app
        self._server = _Uvicorn(config)
        self._listening = listening
        self._proxies = settings.proxies
        self._room = WaitingRoom(settings.max_waiting, settings.client_timeout)

    def start(self) -> None:
        self._serving = asyncio.create_task(self._server.serve(sockets=[]))
        self._accepting = asyncio.create_task(self._accept())

    async def stop(self, grace: float) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._listening.close()
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=grace)

    def run(self) -> None:
        """For a thread with nothing else to do. In the main thread, it returns after SIGINT or SIGTERM."""

        async def serve() -> None:
            stopping = asyncio.Event()
            if current_thread() is main_thread():
                # Uvicorn would swallow a KeyboardInterrupt that was raised within a request.
                for number in signal.SIGINT, signal.SIGTERM:
                    asyncio.get_running_loop().add_signal_handler(number, stopping.set)
            self.start()
            await stopping.wait()
            await self.stop(grace=2)

        asyncio.run(serve())

    async def _accept(self) -> None:
        """Uvicorn's own loop would hide a connection from us until its TLS handshake is over."""
        self._listening.setblocking(False)
        while True:
            try:
                client, peer = await asyncio.get_running_loop().sock_accept(self._listening)
            except OSError:  # Such as for want of descriptors, which the waiting room will free.
                await asyncio.sleep(0.1)
                continue
            address = client_address(peer[0])
            self._room.enter(asyncio.create_task(self._open(client, address)).cancel, address)
            await asyncio.sleep(0)  # Or a flood of connections would keep the loop to itself.

    async def _open(self, client: socket.socket, address: str) -> None:
        opening = asyncio.current_task()
        assert opening
        config, connection = self._server.config, Connection(self._room, address)
        # These are the arguments that uvicorn gives to any class in its `http` setting.
        connection.http = config.http_protocol_class(  # type: ignore[call-arg]
            config=config, server_state=self._server.server_state, app_state={"connection": connection}
        )
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection, client, ssl=config.ssl
            )
        self._room.leave(opening.cancel)

    async def _answer(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["client"]:  # One that hung up at once has none.
            host, port = scope["client"]
            hops = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
            scope["client"] = client_address(host, hops.decode("latin-1"), self._proxies), port
        exchange = (_Conversation if scope["type"] == "websocket" else _Exchange)(scope, receive, send)
        await self._app(scope, exchange.receive, exchange.send)


class _Conversation:
    """A WebSocket, whose client may only answer what it is sent."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._connection: Connection = scope["state"]["connection"]
        self.receive, self._send = receive, send
        self._connection.follow_upgrade()

    async def send(self, message: Message) -> None:
        self._connection.await_answer()
        await self._send(message)


class _Exchange:
    """A request and its response. It tells their connection whose turn it is.

    After a refusal from the headers, it takes in the rest of the request and drops it. To close the
    connection at once would give a client that is still sending a broken pipe, not the refusal.
    """

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._connection: Connection = scope["state"]["connection"]
        self._receive, self._send = receive, send
        self._held_start: Message | None = None
        headers = dict(scope["headers"])
        self._has_more = b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > 0
        self._connection.begin("asking" if self._has_more else "answering")

    async def receive(self) -> Message:
        message = await self._receive()
        if self._has_more and not message.get("more_body"):
            self._has_more = False
            self._connection.begin("answering")
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            if self._has_more:
                self._held_start = message
            else:
                await self._send(message)
            return
        is_last = not message.get("more_body")
        if start := self._held_start:
            self._held_start = None
            # With a length, the client need not wait for the end that we hold back.
            await self._send(_with_length(start, len(message.get("body", b""))) if is_last else start)
        if is_last and self._has_more:
            await self._send({**message, "more_body": True})
            while self._has_more:
                await self.receive()
            message = {"type": "http.response.body"}
        await self._send(message)
        if is_last:
            self._connection.begin("idle")


def _with_length(start: Message, length: int) -> Message:
    headers = list(start.get("headers", ()))
    if not any(name.lower() == b"content-length" for name, _ in headers):
        headers.append((b"content-length", b"%d" % length))
    return {**start, "headers": headers}
