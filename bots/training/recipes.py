"""What differs from game to game in the training of an expert."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cardhall_bots.house.experts.plans import Plan


class Recipe(NamedTuple):
    generations: int
    decisions: int  # In each generation.
    hidden: tuple[int, ...]  # The sizes of the network's hidden layers.
    trace: float  # Lambda. The lower, the less luck gets into the targets, and the slower they settle.
    decay: float  # The pull of the weights towards zero.
    noise: float  # The error added to each plan's worth, in points, so that close seconds get tried.
    # A style is a liking or a dislike for this in a plan, at up to `quirk` points for each 1 of it.
    habit: Callable[[Plan], float]
    quirk: float
    players: Sequence[int]  # A table's size is drawn from these.
    odd_options: Sequence[Mapping[str, int]]  # Some games are played with one of these.
    simple: float = 0.2  # How often `simple` sits beside the learner, against 0.8 for the rest of the pool.


def _bid(plan: Plan) -> float:
    verb, what = plan.moves[0].split()
    return int(what) if verb == "bid" else 0


_HOUSE_RULES: list[Mapping[str, int]] = [
    {"jokers": 2},
    {"packs": 2},
    {"packs": 2, "jokers": 4},
    {"must_discard": True},
    {"first_meld": 30},
]

RECIPES = {
    "gin-rummy": Recipe(
        generations=150,
        decisions=50_000,
        hidden=(128, 64),
        trace=0.5,
        decay=0.03,
        noise=0.5,
        habit=lambda plan: plan.ends_round,
        quirk=25,
        players=[2],
        odd_options=[
            {"oklahoma": True},
            {"oklahoma": True, "spades_double": True},
            {"knock_limit": 0},
            {"max_turns": 20},
            {"gin_bonus": 20, "undercut_bonus": 10},
            {"gin_bonus": 0, "undercut_bonus": 50},
            {"gin_bonus": 50, "undercut_bonus": 0},
        ],
    ),
    "rummy": Recipe(
        generations=26,
        decisions=40_000,
        hidden=(96, 48),
        trace=0.3,
        decay=0.1,
        noise=0.5,
        habit=lambda plan: len(plan.moves),
        quirk=3,
        players=[2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 6],
        odd_options=[*_HOUSE_RULES, {"ace_high": True}, {"going_rummy": True}, {"going_rummy": True}],
    ),
    "rummy-500": Recipe(
        generations=32,
        decisions=30_000,
        hidden=(96, 48),
        trace=0.5,
        decay=0.1,
        noise=1,
        habit=lambda plan: len(plan.moves),
        quirk=6,
        players=[2, 2, 2, 2, 3, 4],
        odd_options=_HOUSE_RULES,
        simple=1,  # With less, it learns to fear for the pile even beside a seat that hardly digs.
    ),
    "syncd": Recipe(
        generations=18,
        decisions=50_000,
        hidden=(96, 48),
        trace=0.4,
        decay=0.03,
        noise=0.03,
        habit=_bid,
        quirk=0.3,
        players=[3, 3, 4, 5],
        odd_options=[{}],
    ),
}
