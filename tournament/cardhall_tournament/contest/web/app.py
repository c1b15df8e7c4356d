"""The contest's routes."""

import sys

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardhall_tournament.contest.web import entrant, final, games, organiser, public, uploads
from cardhall_tournament.contest.web.visits import HEADERS, Site, endpoint, in_store, json_response
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.text import printable

_GET = {
    "/": public.leaderboard,
    "/api/standings": public.standings,
    "/healthz": public.health,
    "/final": final.report,
    "/api/final/{question}": final.browse,
    "/guide": public.guide,
    "/starter": public.starter,
    "/league.toml": public.league_file,
    "/manual/{path:path}": public.manual,
    "/api/uploads/{id}": uploads.describe,
    "/me": entrant.own_page,
    "/games": games.games,
    "/points": games.points,
    "/api/game": games.frames,
    "/game": games.replay,
    "/final-game": final.replay,
    "/transcript": games.transcript,
    "/log": entrant.log,
    "/organiser": organiser.own_page,
    "/keys.csv": organiser.keys,
    "/marks.csv": organiser.marks,
    "/dispute": organiser.dispute,
    "/version": organiser.version,
}
_POST = {
    "/session": public.sign_in,
    "/register": public.register,
    "/choose": entrant.choose,
    "/act": organiser.act,
}


def build_app(site: Site) -> ASGIApp:
    app = Starlette(
        routes=[
            *(Route(path, endpoint(handler)) for path, handler in _GET.items()),
            *(Route(path, endpoint(handler), methods=["POST"]) for path, handler in _POST.items()),
            Route("/api/uploads", uploads.receive, methods=["POST"]),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, Refusal, ClientDisconnect, Failure, OSError), _refuse
        ),
    )
    app.state.site = site

    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return with_headers


async def _refuse(request: Request, error: Exception) -> Response:
    status, problem, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, problem, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, Failure | OSError):
        status, problem = 503, "The server could not read or write its files. Try again in a moment."
        print(f"a request failed: {printable(str(error))}", file=sys.stderr, flush=True)
    if request.url.path.startswith(("/api/", "/healthz", "/session")):
        response = json_response({"problem": printable(problem)}, status)
    else:
        response = await in_store(request, lambda visit: visit.page("refusal.html", status, problem=problem))
    response.headers.update(headers or {})
    return response
