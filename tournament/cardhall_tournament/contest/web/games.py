"""An entrant's games: their list, where their points go, their replays and their transcripts."""

from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall.engine.record import Fault, Record
from cardhall_tournament.contest.disk import FINAL
from cardhall_tournament.contest.web.visits import Visit, download, json_response, not_found
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.games.listing import Listing, listing, outcome, with_rounds
from cardhall_tournament.report.pages.report_page import BotFigures
from cardhall_tournament.report.public import own_record
from cardhall_tournament.report.replay.viewer import viewer, with_frames
from cardhall_tournament.report.text import bot_key, clip
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.ladder import GAME_FILTERS
from cardhall_tournament.store.folder import reading
from cardhall_tournament.store.records import DamagedGame, StoredGame

_GAMES_A_PAGE = 25
_COUNTED_GAMES = 200
_COUNTED_MOVES = 25_000  # Replaying them takes a quarter of a second.
_LATEST = 1 << 62


class OwnUploads:
    """An entrant knows their uploads by number, and every figure of theirs says which one it is about."""

    def __init__(self, visit: Visit, entrant: Entrant) -> None:
        self.uploads, self.players = visit.store.uploads.of(entrant.id), visit.store.players.of(entrant.id)
        self.numbers = {upload.id: number for number, upload in enumerate(self.uploads, 1)}
        self.by_version = {each.version: self.numbers.get(each.upload_id or 0, 0) for each in self.players}
        counting = visit.store.uploads.get(entrant.upload_id or 0)
        self.playing = None  # The player of the upload that counts.
        for player in self.players:
            if counting and player.version == counting.version:  # It may have been sent more than once.
                self.playing, self.by_version[player.version] = player, self.numbers[counting.id]


class OwnGame(NamedTuple):
    row: int
    seat: int
    record: Record
    log: str = ""  # That of their fault.

    @property
    def version(self) -> str:
        return self.record.versions[self.seat]

    @property
    def fault(self) -> Fault | None:
        """Their own. Another seat's may quote its log."""
        assert self.record.result
        return next((fault for fault in self.record.result.faults if fault.seat == self.seat), None)


def _load(visit: Visit, row: int) -> StoredGame:
    league = visit.state.league_of_stage(visit.store.ladder.stage_of(row))
    return visit.store.records_under(league).load(row)


def own_games(
    visit: Visit, entrant: Entrant, which: str, most: int, before: int = _LATEST, player_id: int | None = None
) -> list[OwnGame]:
    games, ladder = [], visit.store.ladder
    visit.store.hold_still()
    for row, seat, _ in ladder.appearances(entrant.id, which, before, most, player_id):
        with suppress(DamagedGame):
            game = OwnGame(row, seat, _load(visit, row).record)
            games.append(game._replace(log=ladder.fault_log(row, seat)) if game.fault else game)
    return games


def _final_games(visit: Visit, entrant: Entrant, most: int, before: int) -> list[OwnGame]:
    with reading(visit.site.folder / FINAL) as final:
        records = final.records()
        rows = nlargest(most, (row for row in records.rows(entrant.name) if row < before))
        found = [(row, records.load(row).record) for row in rows]
    return [OwnGame(row, record.bots.index(entrant.name), record) for row, record in found]


def games(visit: Visit) -> Response:
    entrant, which = visit.entrant(), visit.request.query_params.get("show", "all")
    filters = [*GAME_FILTERS, *["final"] * visit.final_is_over]
    if which not in filters:
        raise not_found()
    before, most = visit.number("before", _LATEST), _GAMES_A_PAGE + 1
    if which == "final":
        found = _final_games(visit, entrant, most, before)
    else:
        found = own_games(visit, entrant, which, most, before)
    return visit.page(
        "games.html",
        games=found[:_GAMES_A_PAGE],
        has_more=len(found) > _GAMES_A_PAGE,
        entrant=entrant,
        own=OwnUploads(visit, entrant),
        which=which,
        outcome=outcome,
        filters=filters,
    )


def _own_game(visit: Visit) -> tuple[StoredGame, int]:
    """With their seat in it. A game of the ladder goes by its number, and one of the final by its id."""
    entrant, id = visit.entrant(), visit.request.query_params.get("id")
    if id is None:
        visit.store.hold_still()
        if appearance := visit.store.ladder.appearance(entrant.id, visit.number("number")):
            return _load(visit, appearance.row), appearance.seat
    elif visit.final_is_over:
        with reading(visit.site.folder / FINAL) as final, suppress(Refusal):
            if entrant.name in (stored := final.records().find(id)).record.bots:
                return stored, stored.record.bots.index(entrant.name)
    raise HTTPException(404, "This game is not one of yours, or it is too old to have been kept.")


def _own_record(visit: Visit) -> tuple[Record, int]:
    stored, seat = _own_game(visit)
    return own_record(stored.with_notes(), seat), seat


def watch(visit: Visit, record: Record, about: str = "") -> Response:
    drawn = viewer([with_frames(listing(record), record)])
    return visit.page("part.html", heading="Replay", about=about, drawn=drawn)


def replay(visit: Visit) -> Response:
    record, seat = _own_record(visit)
    number = OwnUploads(visit, visit.entrant()).by_version.get(record.versions[seat])
    return watch(visit, record, f"Your upload {number} played this game." if number else "")


def frames(visit: Visit) -> Response:
    record, _ = _own_record(visit)
    return json_response([with_frames(listing(record), record)])


def points(visit: Visit) -> Response:
    """The bot's page that a report has, over one version's latest games: by default the one that counts."""
    entrant, listed, moves = visit.entrant(), list[Listing](), 0
    own = OwnUploads(visit, entrant)
    id = visit.number("player", own.playing.id if own.playing else 0)
    if not (player := next((each for each in own.players if each.id == id), None)):
        raise HTTPException(404, "You have no upload on the ladder to show.")
    latest = own_games(visit, entrant, "all", _COUNTED_GAMES, player_id=id)
    for game in latest:
        if moves < _COUNTED_MOVES:
            listed.append(replace(with_rounds(game.record), address=f"api/game?number={game.row}"))
            moves += len(game.record.moves)
    # An entrant may have been renamed since those games.
    key = listed[0].bots[latest[0].seat] if listed else bot_key(entrant.name)
    about = f"Upload {own.by_version[player.version]}" + ", which counts" * (player == own.playing)
    bots = [BotFigures(key, clip(entrant.name), has_page=True, standing=about)]
    return visit.page("points.html", viewer=viewer(listed, bots=bots, home=key, unit="game", is_ladder=True))


def record(visit: Visit) -> Response:
    """With their `seat`, so that `cardhall transcript` knows it."""
    own, seat = _own_record(visit)
    fields = msgspec.to_builtins(own) | {"seat": seat}
    return download(msgspec.json.encode(fields) + b"\n", f"{own.id}.json", "application/json")


def transcript(visit: Visit) -> Response:
    stored, seat = _own_game(visit)
    return download(b"".join(stored.transcript(seat)), f"{stored.record.id}.jsonl")
