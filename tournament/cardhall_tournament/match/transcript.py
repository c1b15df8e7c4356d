"""The lines that one seat of a stored game was sent, made again from its record."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from cardhall.engine.record import Record
from cardhall_tournament.config.league import Limits
from cardhall_tournament.match import protocol, schedule
from cardhall_tournament.match.blocks import NEVER_STARTED, Requests
from cardhall_tournament.match.engines import Game, LocalGame, OneRound


def transcript_command(folder: Path, game_id: str, seat: int) -> str:
    return shlex.join(["cardhall", "transcript", str(folder), game_id, "--seat", str(seat)])


def lines_sent(
    record: Record, seat: int, limits: Limits, requests: Requests, failed_hello: bool
) -> Iterator[bytes]:
    """The process's hello, and then this game, up to its end or the seat's fault."""
    fault = (
        next((fault for fault in record.result.faults if fault.seat == seat), None) if record.result else None
    )
    if fault and fault.kind in NEVER_STARTED:
        return
    yield protocol.hello(record.game, record.players, record.options, limits)
    if failed_hello:
        return
    yield protocol.start(seat, schedule.bot_seed(record.seed, seat))
    game: Game = LocalGame(record.game, record.players, record.options, record.seed, record.start)
    if record.start:  # A league's game has a start only if it is one round.
        game = OneRound(game, record.start)
    id, time_ms, index = requests.first_id, protocol.full_time_ms(limits), 0
    while acting := game.acting_seats:
        if seat in acting:
            time_ms = requests.time_ms.get(id, time_ms)
            yield protocol.act(id, time_ms, game.observe(seat))
            id += 1
            if fault and fault.move_index == index + acting.index(seat):
                return
        for move in record.moves[index : index + len(acting)]:
            game.apply(move.seat, move.move)
        index += len(acting)
    assert game.outcome
    yield protocol.end(game.outcome, game.observe(seat).events)
