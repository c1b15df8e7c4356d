"""`cardhall view`: a run's pages, over its whole store."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest, token_hex

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.listeners.sockets import address_of, is_loopback
from cardhall.server.settings import HttpSettings
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.browsing import answer
from cardhall_tournament.report.pages.report_page import whole_page
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.format.opening import errors
from cardhall_tournament.store.store import Store
from cardhall_tournament.text import printable

PAGE_HEADERS = {
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}
_CLIENT_SECONDS = 60  # Nobody is heard while a large league is being rated.


class _Pages:
    """It answers one request at a time, in the thread that opened the store."""

    def __init__(self, store: Store, folder: Path, public: bool, listening: socket.socket) -> None:
        self._store, self._folder, self._public = store, folder, public
        self._version: int | None = None
        # Private pages have logs and seeds. Beyond loopback a secret guards them. On loopback the host's name
        # does, since another site could point a name of its own at this machine.
        is_local = is_loopback(listening)
        self.root = "/" if public or is_local else f"/{token_hex(16)}/"
        self._hosts = {"localhost", listening.getsockname()[0]} if is_local and not public else None

    async def respond(self, request: Request) -> Response:
        path = "/" + request.path_params["path"]
        root, question = path[: len(self.root)], path[len(self.root) :]
        is_other_host = self._hosts and request.url.hostname not in self._hosts
        if is_other_host or not compare_digest(root.encode(), self.root.encode()):
            return PlainTextResponse("Use the address that the command printed.", 403, PAGE_HEADERS)
        try:
            with errors(self._folder), self._store.as_it_is_now() as version:
                if version != self._version:  # Rating a large league takes seconds, so its results are kept.
                    self._results, self._version = Results(self._store, self._folder), version
                facts = Facts(self._results, self._public)
                if not question:
                    return HTMLResponse(
                        whole_page(facts, source="").encode(errors="replace"), 200, PAGE_HEADERS
                    )
                found, status = msgspec.json.encode(answer(facts, question, request.query_params)), 200
        except (Refusal, Failure) as refusal:
            found, status = msgspec.json.encode({"problem": printable(str(refusal))}), 404
        return Response(found, status, PAGE_HEADERS, "application/json")


def serve(
    store: Store, folder: Path, public: bool, listening: socket.socket, tell_link: Callable[[str], None]
) -> None:
    """Until it is interrupted."""
    store.commit()
    pages = _Pages(store, folder, public, listening)
    app = Starlette(routes=[Route("/{path:path}", pages.respond)])
    with suppress(KeyboardInterrupt):
        tell_link(f"http://{address_of(listening)}{pages.root}")
        HttpServer(app, listening, HttpSettings(client_timeout=_CLIENT_SECONDS)).run()
