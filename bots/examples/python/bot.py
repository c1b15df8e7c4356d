"""An example bot for all five games, with no dependencies. It counts deadwood, and likely tricks."""

import json
import random
import sys
from functools import lru_cache
from itertools import combinations
from typing import Any

Json = dict[str, Any]
ACE_LOW = "A23456789TJQK"
ACE_HIGH = "23456789TJQKA"


def value(card: str) -> int:
    return min(ACE_LOW.index(card[0]) + 1, 10)


def strength(card: str) -> int:
    return ACE_HIGH.index(card[0])


@lru_cache(maxsize=4096)
def deadwood(hand: frozenset[str]) -> int:
    """The least that a frozenset of cards leaves unmelded. Its lowest card is loose, or starts a meld."""
    if not hand:
        return 0
    low = min(hand, key=lambda card: ACE_LOW.index(card[0]))
    rest = hand - {low}
    twins = [card for card in rest if card[0] == low[0]]
    partners: list[tuple[str, ...]] = [*combinations(twins, 2), *combinations(twins, 3)]
    run = []
    for rank in ACE_LOW.partition(low[0])[2]:
        if rank + low[1] not in rest:
            break
        run.append(rank + low[1])
    partners += [tuple(run[:length]) for length in range(2, len(run) + 1)]
    return min([value(low) + deadwood(rest), *(deadwood(rest.difference(cards)) for cards in partners)])


def rummy_move(view: Json, table: Json, legal: list[str], rng: random.Random) -> str:
    """For Gin Rummy, Rummy and Rummy 500."""
    hand = frozenset(view["hand"]) - {"XX"}  # It makes no plans for a joker.
    if table["phase"] != "discard":
        upcard = table["discards"][-1]
        joins_a_meld = upcard == "XX" or deadwood(hand | {upcard}) < deadwood(hand)
        if joins_a_meld and "take" in legal:
            return "take"
        return "draw" if "draw" in legal else "pass"
    if plays := [move for move in legal if move.startswith(("big-gin", "meld", "layoff"))]:
        return max(plays, key=len)
    endings = [move for move in legal if move.startswith("knock")] or legal
    return min(endings, key=lambda move: (deadwood(hand - {move[-2:]}), rng.random()))


def sipa_move(table: Json, legal: list[str]) -> str:
    """Only the last trick scores, so it keeps its high cards, and wins a trick as cheaply as it can."""
    cards = sorted((move[-2:] for move in legal), key=strength)
    lead = table.get("lead")
    winners = [card for card in cards if lead and card[1] == lead[1] and strength(card) > strength(lead)]
    return f"play {(winners or cards)[0]}"


def syncd_move(view: Json, table: Json, legal: list[str]) -> str:
    """Bids its aces, kings and high trumps. Plays high until it has made the bid, and then low."""
    trumps = table["trump_card"][1]
    if table["phase"] == "bid":
        return f"bid {sum(card[0] in ('TJQKA' if card[1] == trumps else 'KA') for card in view['hand'])}"
    seat, lead = view["seat"], table["lead"]

    def power(card: str) -> tuple[bool, bool, int]:
        return card[1] == trumps, card[1] == lead[1], strength(card)

    cards = sorted((move[-2:] for move in legal), key=power)
    losers = [card for card in cards if power(card) < power(lead)]
    if table["tricks_won"][seat] < table["bids"][seat]:
        return f"play {cards[0] if losers == cards else cards[-1]}"
    return f"play {losers[-1] if losers else cards[0]}"


def choose(view: Json, legal: list[str], rng: random.Random) -> str:
    table = view[view["game"].replace("-", "_")]
    if view["game"] == "sipa":
        return sipa_move(table, legal)
    if view["game"] == "syncd":
        return syncd_move(view, table, legal)
    return rummy_move(view, table, legal, rng)


def main() -> None:
    rng = random.Random(0)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rng.seed(message["bot_seed"])
        if "id" in message:
            reply = {"id": message["id"]}
            if message["type"] == "act":
                reply["move"] = choose(message["view"], message["legal"], rng)
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
