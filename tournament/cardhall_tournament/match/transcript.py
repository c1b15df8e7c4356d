"""The lines that one seat of a stored game was sent, made again from its record."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from cardhall.engine.record import Record
from cardhall_tournament.config.league import Limits
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match import protocol, schedule
from cardhall_tournament.match.blocks import NEVER_STARTED, Requests
from cardhall_tournament.match.engines import Game, LocalGame, OneRound

_NEW_PROCESS = Requests(protocol.HELLO_ID + 1, {})


def transcript_command(folder: Path, game_id: str, seat: int) -> str:
    return shlex.join(["cardhall", "transcript", str(folder), game_id, "--seat", str(seat)])


def lines_sent(
    record: Record,
    seat: int,
    limits: Limits,
    requests: Requests = _NEW_PROCESS,
    failed_hello: bool = False,
    move: int | None = None,
) -> list[bytes]:
    """The process's hello, and then this game, or as much of it as leads to the request for that `move`."""
    faults = (fault for fault in record.result.faults if fault.seat == seat) if record.result else ()
    fault = next(iter(faults), None)
    lines, asked = [], []
    if not (fault and fault.kind in NEVER_STARTED):
        options = dict(record.first_state().options)
        lines.append(protocol.hello(record.game, record.players, options, limits))
    if lines and not failed_hello:
        lines.append(protocol.start(seat, schedule.bot_seed(record.seed, seat)))
        for number, line in _requests(record, seat, limits, requests):
            lines.append(line)
            asked += [number] * bool(number)
            if number == move or (fault and number == fault.move_index + 1):
                break
    if move is not None and move not in asked:
        nearest = " and ".join(map(str, sorted(sorted(asked, key=lambda each: abs(each - move))[:2])))
        raise Refusal(
            f"seat {seat} was not asked for move {move}" + f"; its nearest moves are {nearest}" * bool(asked)
        )
    return lines


def _requests(record: Record, seat: int, limits: Limits, requests: Requests) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its move. The game's end, if the record reaches it, has 0."""
    game: Game = LocalGame(
        record.game, record.players, record.options, record.seed, record.start, record.deals
    )
    if record.start and record.result:  # A league's game has a start only if it is one round.
        game = OneRound(game, record.start)
    id, time_ms, index = requests.first_id, protocol.full_time_ms(limits), 0
    while acting := game.acting_seats:
        made = record.moves[index : index + len(acting)]
        if seat in acting:
            # At a table, seats that move at once do so in any order.
            order = [*(each.seat for each in made), *acting]
            time_ms = requests.time_ms.get(id, time_ms)
            yield index + min(order.index(seat), len(made)) + 1, protocol.act(id, time_ms, game.observe(seat))
            id += 1
        if len(made) < len(acting):
            return
        for each in made:
            game.apply(each.seat, each.move)
        index += len(acting)
    assert game.outcome
    yield 0, protocol.end(game.outcome, game.observe(seat).events)
