"""`cardhall view`: a run's pages, over its whole store."""

import socket
from contextlib import suppress
from pathlib import Path

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from cardhall.server.listeners.sockets import is_loopback
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.browsing import answer
from cardhall_tournament.report.pages.report_page import whole_page
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import errors
from cardhall_tournament.store.store import Store
from cardhall_tournament.text import printable

_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff", "x-frame-options": "DENY"}


class _Pages:
    """It answers one request at a time, in the thread that opened the store."""

    def __init__(self, store: Store, folder: Path, public: bool, hosts: set[str] | None) -> None:
        self._store, self._folder, self._public, self._hosts = store, folder, public, hosts
        self._version: int | None = None

    async def respond(self, request: Request) -> Response:
        # Another site could point a name of its own at this machine, and so read the bots' logs.
        if self._hosts and request.url.hostname not in self._hosts:
            return PlainTextResponse("Use the address that the command printed.", 403, _HEADERS)
        try:
            with errors(self._folder), self._store.as_it_is_now() as version:
                if version != self._version:  # Rating a large league takes seconds, so its results are kept.
                    self._results, self._version = Results(self._store, self._folder), version
                facts = Facts(self._results, self._public)
                if not (question := request.path_params["question"]):
                    return HTMLResponse(whole_page(facts, source="").encode(errors="replace"), 200, _HEADERS)
                found, status = msgspec.json.encode(answer(facts, question, request.query_params)), 200
        except Refusal as refusal:
            found, status = msgspec.json.encode({"problem": printable(str(refusal))}), 404
        return Response(found, status, _HEADERS, "application/json")


def serve(store: Store, folder: Path, public: bool, listening: socket.socket) -> None:
    """Until it is interrupted."""
    store.commit()
    hosts = {"localhost", listening.getsockname()[0]} if is_loopback(listening) and not public else None
    app = Starlette(routes=[Route("/{question:path}", _Pages(store, folder, public, hosts).respond)])
    config = uvicorn.Config(app, log_level="error", server_header=False, lifespan="off", ws="none")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets=[listening])
