"""Each seat is sent exactly its own observations, as the plain encoding of the engine's values gives them."""

import json
import sys

import msgspec
import pytest

import cardhall
from cardhall.engine.games import GAMES
from cardhall_tournament.config.league import Limits
from cardhall_tournament.match.blocks import Block
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.program import Program

pytestmark = pytest.mark.quick

RECORDER = """\
import json, sys
with open(sys.argv[1], "a") as kept:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "act":
            print(line, end="", file=kept, flush=True)
        if "id" in message:
            legal = message.get("legal", [""])
            print(json.dumps({"id": message["id"], "move": legal[message["id"] % len(legal)]}), flush=True)
"""


def observations(block, deal, requests_by_seat):
    """Yields each request with what the engine shows its seat, as it plays the recorder's moves again."""
    log, told = cardhall.Log(), [0] * len(block.bots)
    seed = block.dealing.game_seed(block.stage, deal, tuple(bot.name for bot in block.bots), block.seating)
    state = cardhall.start(
        block.conditions.game, players=len(told), options=block.conditions.options, seed=seed, log=log
    )
    while state.acting_seats:
        moves = {}
        for seat in state.acting_seats:
            request = next(requests_by_seat[seat])
            seen, told[seat] = cardhall.observe(state, seat, log, told[seat]), len(log)
            assert seen.view.hand_sizes == tuple(len(cardhall.view(state, s).hand) for s in range(len(told)))
            yield request, json.loads(msgspec.json.encode(seen))
            moves[seat] = seen.legal[request["id"] % len(seen.legal)]
        for seat, move in moves.items():
            state = cardhall.apply(state, seat, move, log)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("size", "target"), [(min, 900), (max, 1000)])
def test_requests_parse_to_the_values_of_the_seats_observations(tmp_path, game, size, target):
    short = {"max_turns": 12} if "rummy" in game else {}
    options = cardhall.start(game, options={"max_rounds": 3, "target": target, **short}).options
    names = "abcdefgh"[: size(GAMES[game].seating(options))]
    run, limits = (sys.executable, "-S", "-c", RECORDER), Limits(move_ms=0, start_ms=60_000)
    block = Block(
        conditions=Conditions(game, len(names), dict(options)),
        dealing=Dealing("requests"),
        stage=1,
        table_id=1,
        bots=tuple(
            Ready(name, Program(run=(*run, name), dir=str(tmp_path), limits=limits)) for name in names
        ),
        seating=1,
        first_deal=1,
        last_deal=2,
    )
    result = play_block(block)
    assert [played.faults for played in result.games] == [[], []], result.failure
    requests = [map(json.loads, (tmp_path / name).read_text().splitlines()) for name in names]
    for played in result.games:
        for request, seen in observations(block, played.deal, [requests[bot] for bot in played.seats]):
            assert request == {"type": "act", "id": request["id"], "time_ms": 2**31 - 1, **seen}
        assert request["view"]["last_round"]["round"] == 2
    assert [rest for each in requests for rest in each] == []
