"""The server's side of remote bots. Each WebSocket stands for one process, and waits here for a referee.

process/relayed.py is the referee's end, and describes its lines.
"""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from cardhall_tournament.contest.disk import upload_path
from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.uploads import NO_REMOTE
from cardhall_tournament.contest.web.visits import Site, Visit, bearer_of, json_response
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.process.relayed import ANSWER, HUNG_UP, NETWORK_SECONDS, SOCKET
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import ContestStore, opened
from cardhall_tournament.versions.field import read_remote_entry

MAX_JOBS = 16
_LOOK_SECONDS = 0.5
_RETURN_SECONDS = 3  # A client that is between two processes opens its next socket within this.
_LONGEST_LINE = 8 << 20

Referee = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass(eq=False)
class _Socket:
    key: str
    version: str
    # Done once a referee has come for it, or with None once it is turned away.
    call: asyncio.Future[Referee | None] = field(default_factory=asyncio.Future)


def _counting_version(store: ContestStore, folder: Path, entrant: Entrant) -> str:
    """As its client named it. Nothing, unless their entry is remote."""
    upload = store.uploads.get(entrant.upload_id or 0)
    return (
        read_remote_entry(upload_path(folder, upload.sha256)).version if upload and upload.is_remote else ""
    )


def describe(visit: Visit) -> Response:
    """For `connect`, as it starts and whenever it is turned away."""
    entrant = visit.entrant()
    if not visit.contest.remote:
        raise HTTPException(403, NO_REMOTE)
    if not entrant.is_active:
        raise HTTPException(403, f"Your entry is {entrant.status}. Ask the organiser.")
    version = _counting_version(visit.store, visit.site.folder, entrant)
    return json_response(
        {"version": version, "is_closed": visit.state.is_closed_for(entrant), "is_over": visit.final_is_over}
    )


class Relay:
    def __init__(self, site: Site, folder: str) -> None:
        self._site, self._folder = site, folder
        self._sockets: dict[int, list[_Socket]] = defaultdict(list)  # By entrant.
        self._jobs: dict[int, tuple[int, float]] = {}  # By entrant, with when they last had a socket.
        self._is_stopping = False

    async def run(self) -> None:
        """Takes referees' calls, and tells the process that plays who is connected."""
        await asyncio.start_unix_server(self._call, f"{self._folder}/{SOCKET}", limit=_LONGEST_LINE)
        try:
            while True:
                with suppress(Failure, Refusal, OSError):
                    await self._look()
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            self._is_stopping = True

    async def _look(self) -> None:
        now = time.monotonic()
        self._jobs = {id: (jobs, now if self._sockets[id] else at) for id, (jobs, at) in self._jobs.items()}
        jobs = {id: jobs for id, (jobs, at) in self._jobs.items() if now < at + _RETURN_SECONDS}
        sockets = [each for sockets in self._sockets.values() for each in sockets]
        for socket in await asyncio.to_thread(self._note_connected, jobs, sockets):
            if not socket.call.done():
                socket.call.set_result(None)

    def _note_connected(self, jobs: dict[int, int], sockets: list[_Socket]) -> list[_Socket]:
        """Gives the sockets that may no longer play."""
        with opened(self._site.folder, durable=False) as store:
            connected = {each.name: jobs[each.id] for each in map(store.entrants.get, jobs) if each}
            if connected != State(store).connected:
                with store.transaction():
                    State(store).connected = connected
            clients = self._admitted(store, {(each.key, each.version) for each in sockets})
        return [each for each in sockets if (each.key, each.version) not in clients]

    def _admitted(self, store: ContestStore, clients: set[tuple[str, str]]) -> dict[tuple[str, str], int]:
        """Of these keys and versions, with their entrants' ids. The final can hold nobody to a version."""
        state, admitted = State(store), {}
        if clients and self._site.contest.remote and not ((final := state.final) and final.is_over):
            for key, version in clients:
                if (entrant := store.entrants.with_key(key)) and entrant.is_active:
                    counting = _counting_version(store, self._site.folder, entrant)
                    if counting and (counting == version or state.is_closed_for(entrant)):
                        admitted[key, version] = entrant.id
        return admitted

    def _entrant_id(self, socket: _Socket) -> int | None:
        with suppress(Failure, Refusal, OSError), opened(self._site.folder) as store:
            return next(iter(self._admitted(store, {(socket.key, socket.version)}).values()), None)
        return None

    async def seat(self, websocket: WebSocket) -> None:
        """A cookie will not do for the key, since any site can open a WebSocket."""
        jobs, query = websocket.query_params.get("jobs", ""), websocket.query_params
        socket = _Socket(bearer_of(websocket), query.get("version", ""))
        id = await asyncio.to_thread(self._entrant_id, socket)
        if (
            id is None
            or jobs not in map(str, range(1, MAX_JOBS + 1))
            or len(self._sockets[id]) >= 2 * MAX_JOBS
        ):
            await websocket.close()
            return
        await websocket.accept()
        self._sockets[id].append(socket)
        self._jobs[id] = int(jobs), time.monotonic()
        answers = asyncio.create_task(self._carry_answers(websocket, socket))
        try:
            either: list[asyncio.Future[Any]] = [answers, socket.call]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if socket.call.done() and (referee := socket.call.result()):
                await self._serve(websocket, referee, answers)
        finally:
            answers.cancel()
            self._sockets[id].remove(socket)
        with suppress(RuntimeError, WebSocketDisconnect):  # It has gone already.
            await websocket.close()

    async def _carry_answers(self, websocket: WebSocket, socket: _Socket) -> None:
        """Until the client leaves, or speaks before it is asked."""
        while text := (await websocket.receive()).get("text"):
            if not (referee := socket.call.done() and socket.call.result()) or referee[1].is_closing():
                return
            referee[1].write(ANSWER + text.replace("\n", " ").encode() + b"\n")

    async def _serve(self, websocket: WebSocket, referee: Referee, answers: asyncio.Task[None]) -> None:
        async def carry_requests() -> None:
            with suppress(RuntimeError, WebSocketDisconnect, OSError):
                async for line in referee[0]:
                    await websocket.send_text(line.decode())

        requests = asyncio.create_task(carry_requests())
        await asyncio.wait([answers, requests], return_when=asyncio.FIRST_COMPLETED)
        requests.cancel()
        self._hang_up(referee)

    async def _call(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):  # As we stop. Python 3.11 would log it as an error.
            sockets = self._sockets[int(await reader.readline() or 0)]
            deadline = time.monotonic() + NETWORK_SECONDS * 0.9  # Or the referee would charge the bot.
            while time.monotonic() < deadline:
                # The newest is the least likely to have been lost unnoticed.
                if idle := [each for each in sockets if not each.call.done()]:
                    idle[-1].call.set_result((reader, writer))
                    return
                await asyncio.sleep(0.02)
        self._hang_up((reader, writer))

    def _hang_up(self, referee: Referee) -> None:
        if not (self._is_stopping or referee[1].is_closing()):  # Our own stop is no client's fault.
            referee[1].write(HUNG_UP)
        referee[1].close()
