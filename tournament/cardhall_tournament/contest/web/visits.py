"""What every request goes through: who is asking, and whether a form is from our own page."""

import hmac
import re
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl

import msgspec
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cardhall_tournament.contest.contest_file import Contest
from cardhall_tournament.contest.leaderboard import Leaderboard
from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.pages import part, render
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.store.contest.entrants import Entrant, key_hash, new_key
from cardhall_tournament.store.contest.store import ContestStore, opened

T = TypeVar("T")
_MAX_FORM_BYTES = 10_000
WRONG_KEY = "This key is wrong, is cut short, or has been replaced. Ask the organiser for your link."


class Ladder(NamedTuple):
    board: Leaderboard
    drawn: Markup
    seconds: float  # The processor time that it took.


@dataclass
class Site:
    """What the server keeps in memory."""

    folder: Path
    contest: Contest
    url: str
    file_problem: str = ""  # Why the latest change to the contest file or the roster has not been taken up.
    play_failures: int = 0
    in_doubt_until: float = 0.0  # After a failure, the process that plays must still be at work by then.
    started: float = field(default_factory=time.monotonic)
    uploading: Counter[int] = field(default_factory=Counter)  # By entrant, the uploads that are coming in.
    # When, and from where.
    registrations: deque[tuple[float, str]] = field(default_factory=lambda: deque(maxlen=10_000))
    ladder: Ladder | None = None

    def draw_ladder(self) -> Ladder:
        """Everybody's page asks for it every few seconds, so it is drawn ahead of time, once for all."""
        began = time.thread_time()
        with opened(self.folder) as store:
            board = Leaderboard(store, self.contest.league)
        drawn = part("standings.html", facts=board, is_ladder=True) if board.standings else Markup()
        self.ladder = ladder = Ladder(board, drawn, time.thread_time() - began)
        return ladder


class Visit:
    def __init__(self, site: Site, request: Request, store: ContestStore, form: dict[str, str]) -> None:
        self.site, self.request, self.store, self.form = site, request, store, form
        self.contest, self.state = site.contest, State(store)
        self._key = ""

    @property
    def ladder(self) -> Ladder:
        return self.site.ladder or self.site.draw_ladder()

    @property
    def final_is_over(self) -> bool:
        return bool((final := self.state.final) and final.is_over)

    def cookie_name(self, role: str) -> str:
        """A browser sends a host's cookies to all its ports, where there may be other contests."""
        return f"cardhall-{role}-{sha256(self.site.url.encode()).hexdigest()[:8]}"

    @property
    def bearer(self) -> str:
        return bearer_of(self.request)

    def entrant(self) -> Entrant:
        entrant = self.store.entrants.with_key(self._key_for("entrant"))
        if entrant is None:
            raise HTTPException(401, WRONG_KEY if self._key else "You are not signed in. Open your own link.")
        self._check_form()
        return entrant

    def require_organiser(self) -> None:
        if not self.is_organisers(self._key_for("organiser")):
            how = "`cardhall contest keys FILE --organiser` prints its link."
            raise HTTPException(401, f"This is the organiser's page. {how}")
        self._check_form()

    def entrant_for_organiser(self) -> Entrant:
        """The one that their form or address names."""
        self.require_organiser()
        if entrant := self.store.entrants.get(self.number("entrant")):
            return entrant
        raise not_found()

    def is_organisers(self, key: str) -> bool:
        return hmac.compare_digest(key_hash(key), key_hash(self.state.organiser_key))

    def _key_for(self, role: str) -> str:
        self._key = self.bearer or self.request.cookies.get(self.cookie_name(role), "")
        return self._key

    @property
    def token(self) -> str:
        """Another site can make a browser send our cookie, but cannot know this."""
        return hmac.new(key_hash(self._key), b"form", sha256).hexdigest()

    def _check_form(self) -> None:
        sent = self.form.get("token") or self.request.headers.get("x-token", "")
        is_ours = self.bearer or hmac.compare_digest(key_hash(sent), key_hash(self.token))
        if self.request.method == "POST" and not is_ours:
            raise HTTPException(403, "This form is not from the contest's own page. Load that page again.")

    def number(self, name: str, default: int | None = None) -> int:
        request = self.request
        text = request.path_params.get(name) or self.form.get(name) or request.query_params.get(name, "")
        if re.fullmatch("[0-9]{1,15}", text):
            return int(text)
        if text or default is None:
            raise not_found()
        return default

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        # Links are relative, so that a proxy may serve the contest under any path.
        root = "../" * (self.request.url.path.count("/") - 1) or "./"
        values |= {"contest": self.contest, "state": self.state, "token": self.token, "form_id": new_key()}
        text = render(template, self.contest.title, root=root, url=self.site.url, **values)
        return HTMLResponse(text.encode(errors="replace"), status)


def bearer_of(connection: HTTPConnection) -> str:
    scheme, _, key = connection.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def not_found() -> HTTPException:
    """Also for what is somebody else's, so that nobody learns that it is there."""
    return HTTPException(404, "There is nothing of yours at this address.")


def see(page: str) -> Response:
    return RedirectResponse(page, 303)


def download(content: bytes | str, name: str, media_type: str = "application/octet-stream") -> Response:
    """`name` must be ours, and not a user's text."""
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def in_store(request: Request, handler: Callable[[Visit], T], form: dict[str, str] | None = None) -> T:
    """In a thread, with a connection of its own, so that a slow page holds up no other."""
    site: Site = request.app.state.site

    def visit() -> T:
        with ExitStack() as stack:
            try:
                store = stack.enter_context(opened(site.folder))
            except Refusal as refusal:  # It is no fault of the visitor's, and it names a path.
                raise Failure(str(refusal)) from None
            return handler(Visit(site, request, store, form or {}))

    return await run_in_threadpool(visit)


def endpoint(handler: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_FORM_BYTES:
                raise HTTPException(413, "The form is too large.")
        return await in_store(request, handler, dict(parse_qsl(body.decode(errors="replace"))))

    return answer
