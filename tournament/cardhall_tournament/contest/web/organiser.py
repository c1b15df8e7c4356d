"""The organiser's page, and what they can do from it. Every act is logged."""

import math
import re
import time
from contextlib import ExitStack
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from cardhall_tournament.config.league import RosterRow
from cardhall_tournament.contest import deadlines, setting_up
from cardhall_tournament.contest.contest_file import moment
from cardhall_tournament.contest.disk import FINAL, upload_path
from cardhall_tournament.contest.final import as_it_plays, final_league, find_game, seconds_needed
from cardhall_tournament.contest.roster import tidy, tidy_team
from cardhall_tournament.contest.sources import write_zip
from cardhall_tournament.contest.web.games import watch
from cardhall_tournament.contest.web.visits import Visit, download, not_found, see
from cardhall_tournament.errors import Refusal
from cardhall_tournament.likeness.comparing import Likeness, saved_likeness
from cardhall_tournament.report.likeness import likeness_part
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.versions.blame import is_full
from cardhall_tournament.versions.unpacking import scratch_folder

_STATUSES = {"withdraw": "withdrawn", "disqualify": "disqualified", "reinstate": "active"}


def own_page(visit: Visit) -> Response:
    visit.require_organiser()
    store, state, folder = visit.store, visit.state, visit.site.folder
    league = final.league if (final := state.final) else final_league(store, visit.contest, folder)
    league = league and as_it_plays(league, store, folder)
    entrants, likeness = {entrant.id: entrant for entrant in store.entrants.all()}, _likeness(visit)
    latest, counting = store.uploads.latest(), store.uploads.counting()
    connected, remote = state.connected, [entrants[id] for id, upload in counting.items() if upload.is_remote]
    compared = {*likeness.versions.values()} if likeness else set()
    return visit.page(
        "organiser.html",
        entrants=entrants,
        latest=latest,
        failures={
            id: [check for check in store.uploads.checks(upload.id) if check["status"] == "fail"][:1]
            for id, upload in latest.items()
            if upload.status == "failed"
        },
        counting=counting,
        uncompared=sum(
            entrants[id].is_active and not (upload.is_remote or upload.version in compared)
            for id, upload in counting.items()
        ),
        connected=connected,
        missing=[each.name for each in remote if each.is_active and each.name not in connected],
        rows={row.name: row for row in visit.ladder.board.standings},
        queue=store.uploads.pending(),
        lapsed=store.uploads.lapsed(),
        is_full=is_full(folder),
        file_problem=visit.site.file_problem,
        games=store.ladder.count(),
        league=league,
        planned=league and planned_games(league),
        seconds=league and seconds_needed(league, store, state.activity.slots),
        reopens_until=deadlines.deadline_on_reopening(state, visit.contest),
        likeness=likeness,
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
        elif what in ("extend", "end extension"):
            _change_extension(visit, what)
        elif what == "reopen":
            if visit.state.has_final:
                deadlines.reopen(
                    store, visit.contest, deadlines.deadline_on_reopening(visit.state, visit.contest)
                )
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
        if not state.is_closed_for_all:
            if not state.is_closed:
                state.cut_short, state.deadline = state.deadline, time.time()
            state.ends_extensions = True
            store.log("closed the contest, for the final to begin")
        return
    if state.has_final:
        raise HTTPException(409, "The final has begun. To change the deadline, first open the contest again.")
    if (deadline := _time_ahead(visit)) != state.deadline:
        state.set_deadline(deadline)
        store.log("moved the deadline to", deadlines.in_utc(deadline))


def _time_ahead(visit: Visit) -> float:
    deadline = moment(visit.form.get("deadline", "")).timestamp()
    if deadline < time.time():
        raise Refusal("That time has passed. To close the contest now, start the final.")
    return deadline


def _change_extension(visit: Visit, what: str) -> None:
    """One that is given after the final has begun sets that final aside, and opens the contest for them."""
    store, state, entrant = visit.store, visit.state, visit.entrant_for_organiser()
    deadline = _time_ahead(visit) if what == "extend" else None
    if deadline and deadline <= (state.deadline or math.inf):
        raise Refusal(
            "An extension must end after everybody's deadline. Set that first, or choose a later time."
        )
    if deadline and state.ends_extensions:
        for other in store.entrants.all():  # Starting the final ended them.
            if other.id != entrant.id and (other.extension or 0) > time.time():
                deadlines.extend(store, other, None)
        state.ends_extensions = False
    if deadline and state.has_final:
        deadlines.reopen(store, visit.contest, state.deadline)
    deadlines.extend(store, entrant, deadline)


def _likeness(visit: Visit) -> Likeness | None:
    folder = visit.site.folder
    return (visit.state.has_final and saved_likeness(folder / FINAL)) or saved_likeness(folder)


def similar(visit: Visit) -> Response:
    visit.require_organiser()
    if not (likeness := _likeness(visit)):
        raise HTTPException(404, "The entries have not been compared yet.")
    return visit.page(
        "part.html", heading="Which entries play alike", about="", drawn=likeness_part(likeness)
    )


def sources(visit: Visit) -> Response:
    visit.require_organiser()
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        write_zip(visit.store, visit.site.folder, scratch / "sources.zip")
        return FileResponse(
            scratch / "sources.zip", filename="sources.zip", background=BackgroundTask(stack.pop_all().close)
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
