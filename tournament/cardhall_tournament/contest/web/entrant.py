"""An entrant's own pages. Each begins by asking who is there, and reads only what is theirs."""

import json
from itertools import groupby
from operator import itemgetter

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall_tournament.contest.disk import FINAL
from cardhall_tournament.contest.leaderboard import standing_of
from cardhall_tournament.contest.web.games import OwnUploads, own_games
from cardhall_tournament.contest.web.public import guide_values
from cardhall_tournament.contest.web.visits import Visit, not_found, see
from cardhall_tournament.process.bot_log import log_path
from cardhall_tournament.ratings.gain import Z_95
from cardhall_tournament.report.pages.charts import COLOURS, Chart, Point, Series
from cardhall_tournament.report.pages.templates import Axis, axis_between
from cardhall_tournament.text import printable

_FAULTS_SHOWN = 5
_UPLOADS_SHOWN = 100
_MOST_POINTS = 1000


def own_page(visit: Visit) -> Response:
    entrant, store = visit.entrant(), visit.store
    store.hold_still()
    own, standings = OwnUploads(visit, entrant), visit.ladder.board.standings
    latest = own.uploads[-_UPLOADS_SHOWN:]
    shown = [upload for upload in own.uploads[::-1] if upload in latest or upload.id == entrant.upload_id]
    queue = [upload.id for upload in store.uploads.pending() if upload.status == "queued"]
    rows = {(row.name, row.version): row for row in standings}
    marks = (visit.site.folder / FINAL / "standings.json").read_bytes() if visit.final_is_over else "{}"
    final_rows = {row["name"]: row for row in json.loads(marks).get("standings", ())}
    players, seats = own.players[::-1][:_UPLOADS_SHOWN], visit.contest.league.players
    return visit.page(
        "entrant.html",
        entrant=entrant,
        own=own,
        standing=own.playing and rows.get((entrant.name, own.playing.version)),
        field_size=len(standings),
        final_row=final_rows.get(entrant.name),
        is_remote=any(upload.is_remote and upload.id == entrant.upload_id for upload in own.uploads),
        is_closed=visit.state.is_closed_for(entrant),
        lapsed=store.uploads.lapsed().get(entrant.id),
        uploads=[(upload, store.uploads.checks(upload.id)) for upload in shown],
        ahead={id: place for place, id in enumerate(queue)},
        versions=[(player, standing_of(player, 0, seats)) for player in players],
        chart=_chart(store.players.history(entrant.id), own),
        opponents=store.players.opponents(own.playing.id) if own.playing else [],
        faults=own_games(visit, entrant, "faulted", _FAULTS_SHOWN),
        **guide_values(visit),
    )


def _chart(history: list[tuple[float, int, float, float]], own: OwnUploads) -> Chart | None:
    """Their rating over time, from the time, player, rating and error of each point."""
    if len(history) < 2:
        return None
    history = history[:: -1 - len(history) // _MOST_POINTS][::-1]
    numbers, series = {player.id: own.by_version[player.version] for player in own.players}, []
    for id, group in groupby(history, itemgetter(1)):
        points = [Point(at, elo, elo - Z_95 * error, elo + Z_95 * error) for at, _, elo, error in group]
        points *= 1 + (len(points) == 1)  # A line needs two.
        series.append(Series(f"Upload {numbers[id]}", numbers[id] % COLOURS, points))
    ratings = [rating for _, _, rating, _ in history]
    # The first intervals are very wide, and would flatten the rest.
    up = axis_between(min(ratings) - 100, max(ratings) + 100)
    return Chart(Axis(history[0][0], history[-1][0] + 1e-3, []), up, series)


def log(visit: Visit) -> Response:
    entrant, is_final = visit.entrant(), "final" in visit.request.query_params
    if is_final and not visit.final_is_over:  # It may quote the cards of games still to come.
        raise HTTPException(404, "Your log of the final will be here once the final is over.")
    names = [name for name, id in visit.store.entrants.former_names.items() if id == entrant.id]
    folder = visit.site.folder / FINAL if is_final else visit.site.folder
    paths = [log_path(folder, name) for name in [*names, entrant.name]]
    parts = [
        part.read_bytes() for path in paths for part in (path.with_suffix(".log.old"), path) if part.exists()
    ]
    return Response(printable(b"".join(parts) or "Your bot has logged nothing."), media_type="text/plain")


def choose(visit: Visit) -> Response:
    store = visit.store
    with store.transaction():
        entrant, upload = visit.entrant(), store.uploads.get(visit.number("upload"))
        if upload is None or upload.entrant_id != entrant.id or upload.status != "accepted":
            raise not_found()
        if visit.state.is_closed_for(entrant):
            raise HTTPException(403, "The uploads are closed.")
        store.uploads.choose(upload)
    return see("me")
