"""The notes of a player's own bots, which only `cardhall play` keeps, and the two routes that show them."""

from collections import defaultdict
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from msgspec.structs import replace
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from cardhall.engine.record import Record
from cardhall.serialization.codec import from_message
from cardhall.tables.keys import table_of
from cardhall_tournament.report.replay.viewer import replay_page
from cardhall_tournament.sitting.client import Refused, TableClient

_MAX_FORM_BYTES = 1024


class Note(NamedTuple):
    round: int
    step: int  # Of the view that the move answered.
    seat: int
    text: str


class Notebook:
    """The notes are in memory, and never in the tables' store."""

    client: TableClient  # Set once the server listens.

    def __init__(self) -> None:
        self._notes: dict[str | None, list[Note]] = defaultdict(list)  # By table.
        self.routes = tuple(Route(f"/play/{name}", self._answer, methods=["POST"]) for name in _SHOWN)

    def add(self, key: str, note: Note) -> None:
        if note.text:
            self._notes[table_of(key)].append(note)

    async def _answer(self, request: Request) -> Response:
        """The key comes in a form, so that it is in no address."""
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_FORM_BYTES:
                return PlainTextResponse("the form is too large", 413)
        form = dict(parse_qsl(body.decode(errors="replace")))
        try:
            return await run_in_threadpool(_SHOWN[request.url.path.rpartition("/")[2]], self, form)
        except Refused as refused:
            return PlainTextResponse(str(refused), 403)

    def _seen_with(self, key: str) -> tuple[Any, list[Note]]:
        """The key's view, and the notes that it may see. A spectator may see none."""
        view = self.client.call("GetTable", key=key, after_step=2**31 - 1).observation.view
        return view, list(self._notes.get(table_of(key), ())) if view.HasField("seat") else []

    def notes(self, form: dict[str, str]) -> Response:
        """A note may give away a hand, so those of the round in play are sent only if they are asked for."""
        view, notes = self._seen_with(form.get("key", ""))
        is_open = "at_once" in form or view.HasField("outcome")
        rounds = view.round - 1, view.round  # The page lists one round's moves, and may be a round behind.
        shown = [note for note in notes if note.round in rounds and (is_open or note.round < view.round)]
        return JSONResponse([note._asdict() for note in shown])

    def replay(self, form: dict[str, str]) -> Response:
        key = form.get("key", "")
        record = from_message(Record, self.client.call("GetRecord", key=key).record)
        texts, moves = [""] * len(record.moves), record.moves
        for note in self._seen_with(key)[1]:
            # Where seats move at once, others' moves may have come between.
            texts[next(at for at in range(note.step, len(moves)) if moves[at].seat == note.seat)] = note.text
        return HTMLResponse(replay_page([replace(record, notes=tuple(texts) if any(texts) else ())]))


_SHOWN = {"notes": Notebook.notes, "replay": Notebook.replay}
