"""An entrant's games: their list, where their points go, their replays and their transcripts."""

from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall.engine.record import Fault, Record
from cardhall_tournament.contest.disk import FINAL
from cardhall_tournament.contest.web.visits import Visit, download, json_response, not_found
from cardhall_tournament.match.transcript import lines_sent
from cardhall_tournament.report.games.listing import Listing, listing, outcome, with_rounds
from cardhall_tournament.report.pages.bot_page import BotFigures
from cardhall_tournament.report.replay.viewer import viewer, viewer_of, with_frames
from cardhall_tournament.report.text import bot_key, clip
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.ladder import GAME_FILTERS
from cardhall_tournament.store.folder import reading
from cardhall_tournament.store.records import DamagedGame, StoredGame

_GAMES_A_PAGE = 25
_COUNTED_GAMES = 200
_COUNTED_MOVES = 25_000  # Replaying them takes a quarter of a second.
_LATEST = 1 << 62


class OwnGame(NamedTuple):
    row: int
    seat: int
    record: Record
    fault: Fault | None  # Their own. Another seat's may quote its log.
    log: str

    @property
    def version(self) -> str:
        return self.record.versions[self.seat]


def _load(visit: Visit, row: int) -> StoredGame:
    league = visit.state.league_of_stage(visit.store.ladder.stage_of(row))
    return visit.store.records_under(league).load(row)


def own_games(visit: Visit, entrant: Entrant, which: str, most: int, before: int = _LATEST) -> list[OwnGame]:
    games = []
    visit.store.hold_still()
    for row, seat, _ in visit.store.ladder.appearances(entrant.id, which, before, most):
        with suppress(DamagedGame):
            record = _load(visit, row).record
            fault = _fault_of(record, seat)
            games.append(
                OwnGame(row, seat, record, fault, visit.store.ladder.fault_log(row, seat) if fault else "")
            )
    return games


def _final_games(visit: Visit, entrant: Entrant, most: int, before: int) -> list[OwnGame]:
    with reading(visit.site.folder / FINAL) as final:
        records = final.records()
        rows = nlargest(most, (row for row in records.rows(entrant.name) if row < before))
        found = [(row, records.load(row).record) for row in rows]
    seated = ((row, record.bots.index(entrant.name), record) for row, record in found)
    return [OwnGame(row, seat, record, _fault_of(record, seat), "") for row, seat, record in seated]


def _fault_of(record: Record, seat: int) -> Fault | None:
    assert record.result
    return next((fault for fault in record.result.faults if fault.seat == seat), None)


def games(visit: Visit) -> Response:
    entrant, which = visit.entrant(), visit.request.query_params.get("show", "all")
    final = visit.state.final
    filters = [*GAME_FILTERS, *(["final"] if final and final.is_over else [])]
    if which not in filters:
        raise not_found()
    before = visit.number("before", _LATEST)
    if which == "final":
        found = _final_games(visit, entrant, _GAMES_A_PAGE + 1, before)
    else:
        found = own_games(visit, entrant, which, _GAMES_A_PAGE + 1, before)
    return visit.page(
        "games.html",
        games=found[:_GAMES_A_PAGE],
        has_more=len(found) > _GAMES_A_PAGE,
        entrant=entrant,
        which=which,
        outcome=outcome,
        filters=filters,
    )


def _own_game(visit: Visit) -> tuple[StoredGame, int]:
    """With their seat in it."""
    visit.store.hold_still()
    appearance = visit.store.ladder.appearance(visit.entrant().id, visit.number("number"))
    if appearance is None:
        raise HTTPException(404, "This game is not one of yours, or it is too old to have been kept.")
    return _load(visit, appearance.row), appearance.seat


def watch(visit: Visit, record: Record) -> Response:
    drawn = viewer_of([record])
    return visit.page("part.html", heading="Replay", about="", drawn=drawn)


def replay(visit: Visit) -> Response:
    return watch(visit, _own_game(visit)[0].record)


def frames(visit: Visit) -> Response:
    record = _own_game(visit)[0].record
    return json_response([with_frames(listing(record), record)])


def points(visit: Visit) -> Response:
    """The bot's page that a report has, over its latest games on the ladder."""
    entrant, listed, moves = visit.entrant(), list[Listing](), 0
    latest = own_games(visit, entrant, "all", _COUNTED_GAMES)
    for game in latest:
        if moves < _COUNTED_MOVES and game.version == latest[0].version:
            listed.append(replace(with_rounds(game.record), address=f"api/game?number={game.row}"))
            moves += len(game.record.moves)
    # An entrant may have been renamed since those games.
    key = listed[0].bots[latest[0].seat] if listed else bot_key(entrant.name)
    bots = [BotFigures(key, clip(entrant.name), has_page=True)]
    drawn = viewer(listed, bots=bots, home=key, unit="game", is_ladder=True)
    return visit.page("points.html", viewer=drawn)


def transcript(visit: Visit) -> Response:
    (record, requests, limits, failed_hello), seat = _own_game(visit)
    lines = lines_sent(record, seat, limits[seat], requests[seat], seat in failed_hello)
    return download(b"".join(lines), f"{record.id}.jsonl")
