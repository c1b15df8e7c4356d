"""`cardhall engine`: how soon it answers, and PlayOut against the same play in process."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import msgspec

import cardhall
from benchmarks.speed.measure import HEADER, compare, rate
from cardhall_bots import house

Engine = subprocess.Popen[bytes]
REPEATS = 7


def start_engine() -> Engine:
    command = [Path(sys.executable).with_name("cardhall"), "engine"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(engine: Engine, call: str, request: Any) -> Any:
    assert engine.stdin and engine.stdout
    engine.stdin.write(msgspec.json.encode({"id": 1, "call": call, "request": request}) + b"\n")
    engine.stdin.flush()
    return msgspec.json.decode(engine.stdout.readline())["response"]


def first_answer_ms() -> float:
    began = perf_counter()
    with start_engine() as engine:
        ask(engine, "ListGames", {})
        return (perf_counter() - began) * 1000


def by_engine(engine: Engine, request: dict[str, Any]) -> int:
    return sum(result["moves"] for result in ask(engine, "PlayOut", request)["results"])


def in_process(states: Callable[[], list[cardhall.State]], round_only: bool) -> int:
    moves = 0
    for begun in states():
        state = begun
        while not state.outcome and not (round_only and state.round > begun.round):
            seat = state.acting_seats[0]
            state = cardhall.apply(state, seat, house.choose("simple", cardhall.observe(state, seat), 1))
        moves += state.step - begun.step
    return moves


def after_each_move(seen: cardhall.Observation, count: int) -> list[cardhall.State]:
    return [
        cardhall.apply(state, 0, move) for state in cardhall.sample(seen, count, "0") for move in seen.legal
    ]


def row(
    engine: Engine, work: str, request: dict[str, Any], states: Callable[[], list[cardhall.State]]
) -> None:
    ours = partial(rate, partial(by_engine, engine, request))
    theirs = partial(rate, partial(in_process, states, request["round_only"]))
    compare(f"`PlayOut` moves a second: {work}", "the same play in process", ours, theirs, repeats=REPEATS)


def main() -> None:
    with start_engine() as engine:
        for game, count, round_only in (
            ("gin-rummy", 30, False),
            ("sipa", 100, False),
            ("gin-rummy", 200, True),
            ("sipa", 500, True),
        ):
            states = [cardhall.start(game, seed=str(seed)) for seed in range(count)]
            request = {
                "states": [msgspec.Raw(cardhall.to_json(each)) for each in states],
                "round_only": round_only,
            }
            work = f"{count} states of {game}, to the end of the {'round' if round_only else 'game'}"
            row(engine, work, request, states.copy)
        for game, count in ("gin-rummy", 100), ("sipa", 200):
            seen = cardhall.observe(cardhall.start(game, seed="1"), 0)
            first_moves = [{"seat": 0, "move": move} for move in seen.legal]
            request = {"observation": seen, "count": count, "first_moves": first_moves, "round_only": True}
            work = f"each move in {count} samples of {game}, to the end of the round"
            row(engine, work, request, partial(after_each_move, seen, count))
    ready_ms = median(first_answer_ms() for _ in range(11))
    print(f"\n`cardhall engine` gives its first answer in {ready_ms:.0f} ms.")


if __name__ == "__main__":
    print(HEADER)
    main()
