"""The organiser's page, and what they can do from it. Every act is logged."""

import re
import time
from datetime import UTC, datetime
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall.engine.record import Record
from cardhall_tournament.contest.contest_file import moment
from cardhall_tournament.contest.disk import FINAL, upload_path
from cardhall_tournament.contest.final import as_it_plays, final_league, find_game, seconds_needed
from cardhall_tournament.contest.setting_up import (
    add_entrant,
    keys_csv,
    link,
    note_entrants_changed,
    reopen,
)
from cardhall_tournament.contest.web.games import watch
from cardhall_tournament.contest.web.public import current_leaderboard
from cardhall_tournament.contest.web.visits import Visit, download, not_found, see
from cardhall_tournament.errors import Refusal
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.versions.blame import is_full

_STATUSES = {"withdraw": "withdrawn", "disqualify": "disqualified", "reinstate": "active"}


def own_page(visit: Visit) -> Response:
    visit.require_organiser()
    store, state, folder = visit.store, visit.state, visit.site.folder
    entrants, activity, final = store.entrants.all(), state.activity, state.final
    league = final.league if final else final_league(store, visit.contest, folder)
    league = league and as_it_plays(league, store, folder)
    return visit.page(
        "organiser.html",
        entrants=entrants,
        names={entrant.id: entrant.name for entrant in entrants},
        latest=store.uploads.latest(),
        counting=store.uploads.counting(),
        rows={row.name: row for row in current_leaderboard(visit).standings},
        queue=store.uploads.pending(),
        activity=activity,
        lapsed=store.uploads.lapsed(),
        is_full=is_full(folder),
        file_problem=visit.site.file_problem,
        games=store.ladder.count(),
        league=league,
        planned=league and planned_games(league),
        seconds=league and seconds_needed(league, store, activity.slots),
        acts=store.acts(),
    )


def act(visit: Visit) -> Response:
    visit.require_organiser()
    store, form = visit.store, visit.form
    what = form.get("act", "")
    if what == "add":
        entrant = add_entrant(store, visit.contest, form.get("name", ""), form.get("team", ""), "added")
    elif what == "new key":
        with store.transaction():
            store.entrants.replace_key(_entrant(visit).id)
            store.log("replaced the key of", (entrant := _entrant(visit)).name)
    else:
        with store.transaction():
            if what == "reopen":
                reopen(store, visit.contest)
            else:
                store.log(*_change(visit, what))
        visit.site.leaderboard = visit.site.drawn_ladder = None
        return see("organiser")
    return visit.page("link.html", entrant=entrant, link=link(store, "me", entrant.key), back="organiser")


def _entrant(visit: Visit) -> Entrant:
    entrant = visit.store.entrants.get(visit.number("entrant"))
    if entrant is None:
        raise not_found()
    return entrant


def _change(visit: Visit, what: str) -> tuple[str, str]:
    """Gives the line for the log."""
    store, state = visit.store, visit.state
    if what in _STATUSES:
        entrant = _entrant(visit)
        store.entrants.set_status(entrant.id, _STATUSES[what])
        note_entrants_changed(state)
        return f"marked as {_STATUSES[what]}:", entrant.name
    if what in ("pause", "resume"):
        state.is_paused = what == "pause"
        return f"{what}d the ladder", ""
    if what not in ("deadline", "final"):
        raise not_found()
    if state.final:
        raise HTTPException(409, "The final has begun. To change the deadline, first open the contest again.")
    if what == "final":
        state.deadline = time.time()
        return "closed the contest, for the final to begin", ""
    deadline = moment(visit.form.get("deadline", ""))
    if deadline < time.time():
        raise Refusal("That time has passed. To close the contest now, start the final.")
    state.deadline = deadline
    return "moved the deadline to", datetime.fromtimestamp(deadline, UTC).isoformat(timespec="seconds")


def keys(visit: Visit) -> Response:
    visit.require_organiser()
    return download(keys_csv(visit.store), "keys.csv", "text/csv")


def marks(visit: Visit) -> Response:
    visit.require_organiser()
    final = visit.state.final
    if not (final and final.is_over):
        raise HTTPException(404, "The marks will be here once the final is over.")
    return download((visit.site.folder / FINAL / "standings.csv").read_bytes(), "standings.csv", "text/csv")


def dispute(visit: Visit) -> Response:
    """Which uploads played a game, of the final or of the ladder."""
    visit.require_organiser()
    store, game_id = visit.store, visit.request.query_params.get("game", "").strip()
    if found := find_game(visit.site.folder, game_id, only_finished=False):
        record, uploads = found[0], {bot.name: Path(bot.source).name for bot in found[1].bots}
    else:
        record, uploads = _ladder_record(visit, game_id), {}
        for name, version in zip(record.bots, record.versions):
            entrant = store.entrants.named(name)
            player = entrant and store.players.with_version(entrant.name, version)
            if upload := store.uploads.get((player and player.upload_id) or 0):
                uploads[name] = upload.sha256
    if "watch" in visit.request.query_params:
        return watch(visit, record)
    theirs = {name: uploads[name] for name in record.bots if name in uploads and store.entrants.named(name)}
    return visit.page("dispute.html", record=record, uploads=theirs)


def _ladder_record(visit: Visit, game_id: str) -> Record:
    try:
        return visit.store.records_under(visit.contest.league).find(game_id).record
    except Refusal:
        raise HTTPException(404, "Neither the final nor the ladder has kept a game with this id.") from None


def version(visit: Visit) -> Response:
    """An upload, exactly as it came."""
    visit.require_organiser()
    name = visit.request.query_params.get("upload", "")
    if not re.fullmatch("[0-9a-f]{64}", name) or not (path := upload_path(visit.site.folder, name)).exists():
        raise not_found()
    content = path.read_bytes()
    suffixes = {b"PK": "zip", b"\x1f\x8b": "tar.gz", b"BZ": "tar.bz2", b"\xfd7": "tar.xz"}
    return download(content, f"{name[:12]}.{suffixes.get(content[:2], 'tar')}")
