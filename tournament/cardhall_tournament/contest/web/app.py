"""The contest's routes."""

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardhall_tournament.contest.remote import relay
from cardhall_tournament.contest.web import access, entrant, final, games, organiser, public, uploads
from cardhall_tournament.contest.web.visits import Site, endpoint, in_store, json_response
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.report.pages.server import PAGE_HEADERS
from cardhall_tournament.text import printable, say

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
    "/api/remote": relay.describe,
    "/me": entrant.own_page,
    "/link": access.show_link,
    "/games": games.games,
    "/points": games.points,
    "/api/game": games.frames,
    "/game": games.replay,
    "/final-game": final.replay,
    "/transcript": games.transcript,
    "/record": games.record,
    "/log": entrant.log,
    "/organiser": organiser.own_page,
    "/keys.csv": organiser.keys,
    "/marks.csv": organiser.marks,
    "/similar": organiser.similar,
    "/sources.zip": organiser.sources,
    "/dispute": organiser.dispute,
    "/version": organiser.version,
}
_POST = {
    "/session": access.sign_in,
    "/sign-out": access.sign_out,
    "/register": access.register,
    "/choose": entrant.choose,
    "/act": organiser.act,
}
_ERRORS = HTTPException, Refusal, ClientDisconnect, Failure, OSError, Exception


def build_app(site: Site, remote: relay.Relay) -> ASGIApp:
    app = Starlette(
        routes=[
            *(Route(path, endpoint(handler)) for path, handler in _GET.items()),
            *(Route(path, endpoint(handler), methods=["POST"]) for path, handler in _POST.items()),
            Route("/api/uploads", uploads.receive, methods=["POST"]),
            WebSocketRoute("/api/remote/socket", remote.seat),
        ],
        exception_handlers=dict.fromkeys(_ERRORS, _refuse),
    )
    app.state.site = site

    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(PAGE_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return with_headers


async def _refuse(request: Request, error: Exception) -> Response:
    status, problem, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, problem, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, Failure | OSError):
        status, problem = 503, "The server could not read or write its files. Try again in a moment."
        say(f"a request failed: {error}")
    elif not isinstance(error, Refusal | ClientDisconnect):
        status, problem = 500, "Cardhall has a bug here. Tell the organiser, whose log has the details."
    if request.url.path.startswith(("/api/", "/healthz", "/session")):
        response = json_response({"problem": printable(problem)}, status)
    else:
        try:
            response = await in_store(
                request, lambda visit: visit.page("refusal.html", status, problem=problem)
            )
        except (Failure, OSError):  # A page needs the store.
            response = PlainTextResponse(printable(problem), status)
    response.headers.update(headers or {})
    return response
