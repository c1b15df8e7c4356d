"""The bot protocol's messages, from real games."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

import cardhall
from cardhall.engine.games import GAMES
from cardhall_bots import house
from cardhall_tournament.config.league import Limits
from cardhall_tournament.match import protocol
from reference.markdown import Page

WIDTH = 110
# Big Gin is too rare to wait for.
BIG_GIN = {"hands": [{"cards": ["AC", "2C", "3C", "4C", "7D", "7H", "7S", "JS", "QS", "KS"]}], "rest": ["5C"]}


def games_played(game: str) -> Iterator[cardhall.Observation]:
    """Seat 0's observations: in a game played well, and then in random ones, for the rarer events."""
    rng = Random(game)
    for number in range(12):
        log, told = cardhall.Log(), 0
        deals = [BIG_GIN] if game == "gin-rummy" and number == 11 else []
        state = cardhall.start(
            game, seed=f"example {number}", options={"max_rounds": 3}, deals=deals, log=log
        )
        script = ["take", "big-gin"] if deals else []
        while state.acting_seats:
            seat = state.acting_seats[-1]
            if seat == 0:
                yield cardhall.observe(state, 0, log, told)
                told = len(log)
            legal = cardhall.legal(state, seat)
            if script:
                move = script.pop(0)
            elif number == 0:
                move = house.choose("simple", cardhall.observe(state, seat), 0)
            else:
                moves = ["draw"] * 3 * ("draw" in legal) + list(legal)
                # Python promises the same numbers from random() in every version, and not from choice().
                move = moves[int(rng.random() * len(moves))]
            state = cardhall.apply(state, seat, move, log)
        yield cardhall.observe(state, 0, log, told)


def folded(value: Any, indent: int = 0, taken: int = 0) -> str:
    """JSON with as much on each line as fits."""
    flat = json.dumps(value)
    if indent + taken + len(flat) < WIDTH or not isinstance(value, (dict, list)):
        return flat
    if isinstance(value, dict):
        parts = [f'"{key}": {folded(item, indent + 2, len(key) + 4)}' for key, item in value.items()]
    else:
        parts = [folded(item, indent + 2) for item in value]
    lines = [parts[0]]
    for part in parts[1:]:
        if "\n" in lines[-1] + part or indent + len(lines[-1] + part) + 5 > WIDTH:
            lines.append(part)
        else:
            lines[-1] += f", {part}"
    margin = "\n" + " " * indent
    return f"{flat[0]}{margin}  " + f",{margin}  ".join(lines) + margin + flat[-1]


def block(*values: Any) -> str:
    return "```json\n" + "\n".join(map(folded, values)) + "\n```"


def section(game: str) -> Page:
    observations = list(games_played(game))
    events: dict[tuple[str, ...], Any] = {}
    for observation in observations:
        for event in json.loads(protocol.act(0, 0, observation))["events"]:
            events.setdefault((event["kind"], *event), event)
    # Some way into a round, where the view has something to recall.
    turn = [each for each in observations if each.view.round == 2 and each.legal][3]
    view, limits = turn.view, Limits()
    hello = protocol.hello(game, len(view.scores), view.options, limits)
    act = protocol.act(observations.index(turn) + 2, protocol.full_time_ms(limits), turn)
    yield f"## {GAMES[game].name}"
    yield f"The rules and the events are in [{GAMES[game].name}](../games/{game}.md)."
    yield block(json.loads(hello), json.loads(act))
    yield "Events:"
    yield block(*(events[key] for key in sorted(events)))


def page() -> Page:
    yield "# The protocol by example"
    yield (
        "For each game, this page has a real `hello` and `act` of [the bot protocol](../protocol.md), and "
        "every form of event that seat 0 is told of. Long messages are folded here, but are sent as one line."
    )
    for game in GAMES:
        yield from section(game)
