"""PlayOut by `cardhall engine`, against the same play in process."""

import subprocess
import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

import cardhall
from benchmarks.speed.measure import HEADER, compare, rate
from cardhall_bots import house

Engine = subprocess.Popen[bytes]
SAMPLES = 100


def start_engine() -> Engine:
    command = [Path(sys.executable).with_name("cardhall"), "engine"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(engine: Engine, call: str, request: Any) -> Any:
    assert engine.stdin and engine.stdout
    engine.stdin.write(msgspec.json.encode({"id": 1, "call": call, "request": request}) + b"\n")
    engine.stdin.flush()
    return msgspec.json.decode(engine.stdout.readline())["response"]


def by_engine(engine: Engine, request: dict[str, Any]) -> int:
    return sum(result["moves"] for result in ask(engine, "PlayOut", request)["results"])


def in_process(seen: cardhall.Observation) -> int:
    moves = 0
    for sampled, first in product(cardhall.sample(seen, SAMPLES, "0"), seen.legal):
        state = begun = cardhall.apply(sampled, 0, first)
        while not state.outcome and state.round == begun.round:
            seat = state.acting_seats[0]
            state = cardhall.apply(state, seat, house.choose("simple", cardhall.observe(state, seat), 1))
        moves += state.step - begun.step
    return moves


def main() -> None:
    """Each legal move is played to the round's end in each sample, as a bot that searches would ask."""
    seen = cardhall.observe(cardhall.start("gin-rummy", seed="1"), 0)
    first_moves = [{"seat": 0, "move": move} for move in seen.legal]
    request = {"observation": seen, "count": SAMPLES, "first_moves": first_moves, "round_only": True}
    with start_engine() as engine:
        ours, theirs = (
            partial(rate, partial(by_engine, engine, request)),
            partial(rate, partial(in_process, seen)),
        )
        compare("`PlayOut` by `cardhall engine`", "A Python loop", ours, theirs, repeats=7)


if __name__ == "__main__":
    print(HEADER)
    main()
