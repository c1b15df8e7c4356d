"""The replay viewer, as a page of its own and as a part of the report."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import json

from cardhall.engine.games import find_game
from cardhall.engine.record import Record
from cardhall.web.document import document, read
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.replay.frames import packed_frames
from cardhall_tournament.report.text import clip

MAX_GAMES = 5_000
MAX_MOVES = 1_000_000


def asset(*names: str) -> str:
    return read("cardhall_tournament.report.replay", *(f"assets/{name}" for name in names))


def replay_page(records: Iterable[Record]) -> str:
    """A page that shows every move of these records, which must be legal."""
    games: list[tuple[Record, range]] = []
    moves = 0
    for record in records:
        games.append((record, range(len(record.moves))))
        moves += len(record.moves)
        if len(games) > MAX_GAMES or moves > MAX_MOVES:
            raise Refusal(f"a page holds at most {MAX_GAMES:,} games and {MAX_MOVES:,} moves; give fewer")
    if not games:
        raise Refusal("there is no record to make a page of")
    body = f'<header><p class="brand">Cardhall</p><h1>Replay</h1></header>\n<main>{viewer(games)}</main>'
    return document(
        "Cardhall replay", body, style=asset("viewer.css"), script=asset("replay.js", "viewer.js")
    )


def viewer(games: Sequence[tuple[Record, range]]) -> str:
    """The viewer's HTML, for some records and the moves to show of each."""
    deals: dict[tuple[object, ...], int] = {}
    listed = [
        _listing(record, moves)
        | {
            # A league's own id keeps a link good when the report is written again.
            "id": record.id or str(number),
            "deal_number": deals.setdefault((record.game, record.players, record.seed), len(deals)),
        }
        for number, (record, moves) in enumerate(games, 1)
    ]
    # With no "<" in it, no name can close the element or open a comment.
    data = json.encode(listed).decode().replace("<", "\\u003c")
    return f'{asset("viewer.html")}<script type="application/json" id="games">{data}</script>'


def _listing(record: Record, moves: range) -> dict[str, Any]:
    faults = record.result.faults if record.result else ()
    named = len(record.bots) == record.players
    return {
        "game": find_game(record.game).name,
        "names": [clip(record.bots[seat]) if named else f"Seat {seat}" for seat in range(record.players)],
        "stage": record.stage,
        "deal": record.deal,
        "scores": record.result.scores if record.result else None,
        # A fault's detail is the bot's own output, which a public page must not hold.
        "faults": [{"seat": each.seat, "kind": clip(each.kind), "move": each.move_index} for each in faults],
        "moves": len(record.moves),
        "frames": packed_frames(record, moves),
    }
