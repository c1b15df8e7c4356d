"""A Cardhall bot. Log with print(..., file=sys.stderr)."""

import json
import sys
from random import Random
from typing import Any


# CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
# `turn` also has "events", all that happened since your last move, and "time_ms".
def choose(turn: dict[str, Any], rng: Random) -> str:
    view = turn["view"]
    legal: list[str] = turn["legal"]
    hand = view["hand"]  # Like ["AC", "7H", "TS"].
    table = view.get("plugin") or view[view["game"].replace("-", "_")]  # This game's own part of the view.

    # FOR gin-rummy rummy rummy-500
    if "take" in legal and neighbours(table["discards"][-1], hand) >= 2:
        return "take"
    for verb in "big-gin", "knock", "meld", "layoff", "draw", "pass":
        for move in legal:
            if move.startswith(verb):
                return move
    if legal[0].startswith("discard"):  # The highest of the loneliest cards.
        return min(legal, key=lambda move: 13 * neighbours(move[-2:], hand) - rank(move[-2:]))
    # END
    # FOR sipa
    if view["game"] == "sipa":  # Only the last trick counts, so keep the highest card for it.
        return min(legal, key=lambda move: "789TJQKA".index(move[-2]))
    # END
    # FOR syncd
    if view["game"] == "syncd" and table["phase"] == "bid":  # Bid one trick for each trump.
        return f"bid {sum(card[1] == table['trump_card'][1] for card in hand)}"
    # END
    return rng.choice(legal)


# FOR gin-rummy rummy rummy-500
def rank(card: str) -> int:
    return "A23456789TJQK".find(card[0])  # -1 for a joker, "XX".


def neighbours(card: str, hand: list[str]) -> int:
    """How many cards of the hand have the same rank, or are next to it in its suit."""
    return sum(abs(rank(other) - rank(card)) == (1 if other[1] == card[1] else 0) for other in hand)


# END
def main() -> None:
    rng = Random(0)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rng.seed(message["bot_seed"])
        elif message["type"] == "act":
            print(json.dumps({"id": message["id"], "move": choose(message, rng)}), flush=True)
        elif "id" in message:
            print(json.dumps({"id": message["id"]}), flush=True)


if __name__ == "__main__":
    main()
