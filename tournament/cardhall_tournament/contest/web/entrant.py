"""An entrant's own pages. Each begins by asking who is there, and reads only what is theirs."""

import json
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall_tournament.contest.disk import FINAL
from cardhall_tournament.contest.leaderboard import standing_of
from cardhall_tournament.contest.web.chart import chart_of
from cardhall_tournament.contest.web.games import own_games
from cardhall_tournament.contest.web.public import current_leaderboard, guide_values
from cardhall_tournament.contest.web.visits import Visit, not_found, see
from cardhall_tournament.process.bot_log import log_path
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.players import LadderPlayer
from cardhall_tournament.store.contest.uploads import Upload
from cardhall_tournament.text import printable

_FAULTS_SHOWN = 5
_UPLOADS_SHOWN = 100


def own_page(visit: Visit) -> Response:
    entrant, store = visit.entrant(), visit.store
    board, seats = current_leaderboard(visit), visit.contest.league.players
    uploads, players = store.uploads.of(entrant.id), store.players.of(entrant.id)
    numbers = {upload.id: number for number, upload in enumerate(uploads, 1)}
    upload_of = {player.id: numbers.get(player.upload_id or 0, 0) for player in players}
    playing = _playing(entrant, uploads, players)
    shown = [
        upload
        for upload in uploads[::-1]
        if numbers[upload.id] > len(uploads) - _UPLOADS_SHOWN or upload.id == entrant.upload_id
    ]
    rows = {(row.name, row.version): row for row in board.standings}
    queue = [upload.id for upload in store.uploads.pending() if upload.status == "queued"]
    return visit.page(
        "entrant.html",
        entrant=entrant,
        standing=playing and rows.get((entrant.name, playing.version)),
        field_size=len(board.standings),
        final_row=_final_row(visit, entrant),
        lapsed=store.uploads.lapsed().get(entrant.id),
        uploads=shown,
        numbers=numbers,
        ahead={id: place for place, id in enumerate(queue)},
        checks={upload.id: store.uploads.checks(upload.id) for upload in shown[:10]},
        versions=[(player, standing_of(player, 0, seats)) for player in players[::-1][:_UPLOADS_SHOWN]],
        upload_of=upload_of,
        chart=chart_of(store.players.history(entrant.id), upload_of),
        opponents=store.players.opponents(playing.id) if playing else [],
        faults=own_games(visit, entrant, "faulted", _FAULTS_SHOWN),
        **guide_values(visit),
    )


def _playing(entrant: Entrant, uploads: list[Upload], players: list[LadderPlayer]) -> LadderPlayer | None:
    """None for the moment in which the version that counts has not been seated yet."""
    versions: dict[int | None, str | None] = {upload.id: upload.version for upload in uploads}
    for player in players:
        if player.is_present and versions.get(entrant.upload_id) in (
            player.version,
            versions[player.upload_id],
        ):
            return player
    return None


def _final_row(visit: Visit, entrant: Entrant) -> dict[str, Any] | None:
    """Their row of the final's standings."""
    final = visit.state.final
    if not (final and final.is_over):
        return None
    standings = json.loads((visit.site.folder / FINAL / "public" / "standings.json").read_bytes())
    return next((row for row in standings["standings"] if row["name"] == entrant.name), None)


def log(visit: Visit) -> Response:
    entrant, is_final = visit.entrant(), "final" in visit.request.query_params
    final = visit.state.final
    if is_final and not (final and final.is_over):  # It may quote the cards of games still to come.
        raise HTTPException(404, "Your log of the final will be here once the final is over.")
    names = [name for name, id in visit.store.entrants.former_names.items() if id == entrant.id]
    folder = visit.site.folder / FINAL if is_final else visit.site.folder
    paths = [log_path(folder, name) for name in [*names, entrant.name]]
    parts = [
        part.read_bytes() for path in paths for part in (path.with_suffix(".log.old"), path) if part.exists()
    ]
    return Response(printable(b"".join(parts)), media_type="text/plain")


def choose(visit: Visit) -> Response:
    store = visit.store
    with store.transaction():
        entrant, upload = visit.entrant(), store.uploads.get(visit.number("upload"))
        if upload is None or upload.entrant_id != entrant.id or upload.status != "accepted":
            raise not_found()
        if visit.state.is_closed:
            raise HTTPException(403, "The deadline has passed.")
        store.uploads.choose(upload)
    return see("me")
