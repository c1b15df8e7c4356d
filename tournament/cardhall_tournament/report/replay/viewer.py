"""The replay viewer, as a page of its own and as a part of other pages."""

from collections.abc import Sequence

from msgspec import json
from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall.web.document import document, read
from cardhall_bots.luck import in_detail
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.games.listing import Listing, listing
from cardhall_tournament.report.replay.frames import packed_frames
from cardhall_tournament.review.findings import OPINION

MAX_GAMES = 5_000
MAX_MOVES = 1_000_000


def viewer_file(name: str) -> str:
    return read("cardhall.web", f"viewer/{name}")


def replay_page(records: Sequence[Record]) -> str:
    """A page that shows every move of these records, which must be legal."""
    if len(records) > MAX_GAMES or sum(len(record.moves) for record in records) > MAX_MOVES:
        raise Refusal(f"a page holds at most {MAX_GAMES:,} games and {MAX_MOVES:,} moves; give fewer")
    games = [with_frames(listing(each, str(number)), each) for number, each in enumerate(records, 1)]
    body = f'<header><p class="brand">Cardhall</p><h1>Replay</h1></header>\n<main>{viewer(games)}</main>'
    return document("Cardhall replay", body, style=viewer_file("viewer.css"), script=viewer_file("bundle.js"))


def viewer(games: Sequence[Listing], **more: object) -> str:
    """The viewer's HTML, with the page's data, which `Library` in viewer/types.ts describes."""
    # With no "<" in it, no name can close the element or open a comment.
    data = json.encode({"games": games, "opinion": OPINION, **more}).decode().replace("<", "\\u003c")
    return f'{viewer_file("viewer.html")}<script type="application/json" id="page-data">{data}</script>'


def with_frames(
    listed: Listing, record: Record, moves: range | None = None, marks: Sequence[object] = ()
) -> Listing:
    """For these of its moves, or else for all."""
    moves = range(len(record.moves)) if moves is None else moves
    shown = (moves.start, moves.stop) if len(moves) < len(record.moves) else None
    luck = in_detail(record) if record.luck else None  # The store has only the totals.
    return replace(listed, frames=packed_frames(record, moves), shown=shown, marks=[*marks], luck=luck)
