"""The organiser's page, and what they can do from it. Every act is logged."""

import re
import time
from datetime import UTC, datetime
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall_tournament.config.league import RosterRow
from cardhall_tournament.contest import setting_up
from cardhall_tournament.contest.contest_file import moment
from cardhall_tournament.contest.disk import FINAL, upload_path
from cardhall_tournament.contest.final import as_it_plays, final_league, find_game, seconds_needed
from cardhall_tournament.contest.roster import tidy, tidy_team
from cardhall_tournament.contest.web.games import watch
from cardhall_tournament.contest.web.visits import Visit, download, not_found, see
from cardhall_tournament.errors import Refusal
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.versions.blame import is_full

_STATUSES = {"withdraw": "withdrawn", "disqualify": "disqualified", "reinstate": "active"}


def own_page(visit: Visit) -> Response:
    visit.require_organiser()
    store, state, folder = visit.store, visit.state, visit.site.folder
    league = final.league if (final := state.final) else final_league(store, visit.contest, folder)
    league = league and as_it_plays(league, store, folder)
    return visit.page(
        "organiser.html",
        entrants={entrant.id: entrant for entrant in store.entrants.all()},
        latest=store.uploads.latest(),
        counting=store.uploads.counting(),
        connected=state.connected,
        rows={row.name: row for row in visit.ladder.board.standings},
        queue=store.uploads.pending(),
        lapsed=store.uploads.lapsed(),
        is_full=is_full(folder),
        file_problem=visit.site.file_problem,
        games=store.ladder.count(),
        league=league,
        planned=league and planned_games(league),
        seconds=league and seconds_needed(league, store, state.activity.slots),
        reopens_until=setting_up.deadline_on_reopening(state, visit.contest),
        acts=store.acts(),
    )


def act(visit: Visit) -> Response:
    """What is so already is not done again, so a form may be sent twice."""
    visit.require_organiser()
    store, form, what = visit.store, visit.form, visit.form.get("act", "")
    if what == "add":
        row = RosterRow(tidy(form.get("name", "")), tidy_team(form.get("team", "")), {})
        entrant = setting_up.add_entrant(store, visit.contest, row, "added", form.get("form", ""))
        return see(f"link?entrant={entrant.id}")
    with store.transaction():
        if what in ("new key", *_STATUSES):
            _change_entrant(visit, what)
        elif what in ("deadline", "final"):
            _change_deadline(visit, what)
        elif what == "reopen":
            if visit.state.has_final:
                setting_up.reopen(store, visit.contest)
        elif what not in ("pause", "resume"):
            raise not_found()
        elif visit.state.is_paused != (what == "pause"):
            visit.state.is_paused = what == "pause"
            store.log(f"{what}d the ladder")
    visit.site.ladder = None
    return see(f"link?entrant={visit.number('entrant')}" if what == "new key" else "organiser")


def _change_entrant(visit: Visit, what: str) -> None:
    store, entrant = visit.store, visit.entrant_for_organiser()
    if what == "new key":
        if entrant.key.startswith(visit.form.get("key", "")):  # The page names the key by its start.
            store.entrants.replace_key(entrant.id)
            store.log("replaced the key of", entrant.name)
    elif entrant.status != _STATUSES[what]:
        store.entrants.set_status(entrant.id, _STATUSES[what])
        setting_up.note_entrants_changed(visit.state)
        store.log(f"marked as {_STATUSES[what]}:", entrant.name)


def _change_deadline(visit: Visit, what: str) -> None:
    store, state = visit.store, visit.state
    if what == "final":
        if not state.is_closed:
            state.cut_short, state.deadline = state.deadline, time.time()
            store.log("closed the contest, for the final to begin")
        return
    if state.has_final:
        raise HTTPException(409, "The final has begun. To change the deadline, first open the contest again.")
    deadline = moment(visit.form.get("deadline", ""))
    if deadline < time.time():
        raise Refusal("That time has passed. To close the contest now, start the final.")
    if deadline != state.deadline:
        state.cut_short, state.deadline = None, deadline
        store.log(
            "moved the deadline to", datetime.fromtimestamp(deadline, UTC).isoformat(timespec="seconds")
        )


def keys(visit: Visit) -> Response:
    visit.require_organiser()
    return download(setting_up.keys_csv(visit.store), "keys.csv", "text/csv")


def marks(visit: Visit) -> Response:
    visit.require_organiser()
    if not visit.final_is_over:
        raise HTTPException(404, "The marks will be here once the final is over.")
    return download((visit.site.folder / FINAL / "standings.csv").read_bytes(), "standings.csv", "text/csv")


def dispute(visit: Visit) -> Response:
    """Which uploads played a game, of the final or of the ladder."""
    visit.require_organiser()
    store, game_id = visit.store, visit.request.query_params.get("game", "").strip()
    if found := find_game(visit.site.folder, game_id, only_finished=False):
        record, uploads = found[0], {bot.name: Path(bot.source).name for bot in found[1].bots}
    else:
        try:
            record, uploads = store.records_under(visit.contest.league).find(game_id).record, {}
        except Refusal:
            raise HTTPException(404, "Neither a final nor the ladder has kept this game.") from None
        for name, version in zip(record.bots, record.versions):
            entrant = store.entrants.named(name)
            player = entrant and store.players.with_version(entrant.name, version)
            if upload := store.uploads.get((player and player.upload_id) or 0):
                uploads[name] = upload.sha256
    if "watch" in visit.request.query_params:
        return watch(visit, record)
    theirs = {name: uploads[name] for name in record.bots if name in uploads and store.entrants.named(name)}
    return visit.page("dispute.html", record=record, uploads=theirs)


def version(visit: Visit) -> Response:
    """An upload, exactly as it came."""
    visit.require_organiser()
    name = visit.request.query_params.get("upload", "")
    if not re.fullmatch("[0-9a-f]{64}", name) or not (path := upload_path(visit.site.folder, name)).exists():
        raise not_found()
    content = path.read_bytes()
    suffixes = {b"PK": "zip", b"\x1f\x8b": "tar.gz", b"BZ": "tar.bz2", b"\xfd7": "tar.xz"}
    return download(content, f"{name[:12]}.{suffixes.get(content[:2], 'tar')}")
