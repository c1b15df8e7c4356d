"""The HTTP listener: the calls, health, and the practice page."""

import socket

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from cardhall.server.calls import SERVICE
from cardhall.server.dispatch import TABLE_SERVICE, Dispatcher
from cardhall.server.listeners.connect import ConnectApp
from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.settings import Settings
from cardhall.tables.state.setup import MAX_OPTIONS
from cardhall.web.practice import page


class HttpListener:
    def __init__(self, settings: Settings, dispatcher: Dispatcher, listening: socket.socket) -> None:
        self._healthy = True
        self._is_play = bool(settings.routes)
        self._table_limits = None if dispatcher.tables is None else tuple(MAX_OPTIONS.items())
        services = (SERVICE, TABLE_SERVICE) if dispatcher.tables else (SERVICE,)
        apps = [ConnectApp(dispatcher, service) for service in services]
        cors = Middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["POST"],
            allow_headers=[
                "authorization",
                "connect-protocol-version",
                "connect-timeout-ms",
                "grpc-timeout",
                "x-grpc-web",
                "x-user-agent",
            ],
            expose_headers=[
                "cardhall-reason",
                "cardhall-rule",
                "cardhall-move-index",
                "grpc-message",
                "grpc-status",
                "grpc-status-details-bin",
            ],
        )
        app = Starlette(
            routes=[
                *(Route(calls.path + "/{method}", calls, methods=["POST"]) for calls in apps),
                Route("/healthz", self._health),
                Route("/", self._practice_page),
                *settings.routes,
            ],
            middleware=[cors] if settings.cors_origins else [],
        )
        self._server = HttpServer(app, listening, settings.clients)

    async def _practice_page(self, request: Request) -> Response:
        headers = {"x-content-type-options": "nosniff", "x-frame-options": "DENY"}
        return HTMLResponse(page(self._table_limits, self._is_play), headers=headers)

    async def _health(self, request: Request) -> Response:
        if self._healthy:
            return JSONResponse({"status": "SERVING"})
        return JSONResponse({"status": "NOT_SERVING"}, 503)

    async def start(self) -> None:
        self._server.start()

    async def report_unhealthy(self) -> None:
        self._healthy = False

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)
