"""The games that a network learns from. Many go on at once, so that it judges their plans in one batch."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from recipes import Recipe

import cardhall
from cardhall import Observation, State
from cardhall.engine.state import lead_over_others
from cardhall_bots.house import choose
from cardhall_bots.house.experts.network import Array, Network
from cardhall_bots.house.experts.plans import Plan, worths

TABLES = 256
ODD_OPTIONS = 0.1  # The share of games that have them.
# Who sits beside the learner, and how often. So does `simple`, which adds nothing to the experience.
POOL = {"learner": 0.5, "earlier self": 0.12, "style": 0.18}

Planner = Callable[[Sequence[State], Sequence[Observation]], list[list[Plan]]]


class Experience(NamedTuple):
    """A row for each plan. The rows of an episode follow one another, and its last has an `ending`."""

    features: Array
    banked: Array
    ending: Array  # The seat's lead in the round, or CUT. In the other rows it is NaN.


CUT = np.inf  # Ends an episode at a best plan that was not played, since what followed says nothing of it.


class Seat:
    def __init__(self, kind: str, taste: float) -> None:
        self.kind, self.taste = kind, taste
        self.episode: list[Plan] = []


class Table:
    def __init__(self, game: str, recipe: Recipe, rng: Random) -> None:
        players = rng.choice(recipe.players)
        options = rng.choice(recipe.odd_options) if rng.random() < ODD_OPTIONS else {}
        seed = f"training/{rng.getrandbits(64)}"
        self.state = cardhall.start(game, players=players, options={**options, "max_rounds": 40}, seed=seed)
        kinds = ["learner", *rng.choices([*POOL, "simple"], [*POOL.values(), recipe.simple], k=players - 1)]
        rng.shuffle(kinds)
        self.seats = [Seat(kind, (kind == "style") * rng.uniform(-1, 1) * recipe.quirk) for kind in kinds]


def _lead(state: State, seat: int) -> float:
    """In the round that has just ended."""
    assert state.last_round
    points = [each.points for each in state.last_round.seats]
    doubled = any(detail.name == "multiplier" for detail in state.last_round.seats[seat].details)
    return lead_over_others(points, seat) / (2 if doubled else 1)


class SelfPlay:
    def __init__(self, game: str, recipe: Recipe, planner: Planner) -> None:
        self.game, self.recipe, self.planner, self.rng = game, recipe, planner, Random(0)
        self.tables = [Table(game, recipe, self.rng) for _ in range(TABLES)]
        self.rows: list[tuple[Plan, float]] = []
        self.leads_over_simple: list[float] = []

    def play(self, network: Network | None, earlier: Network | None, noise: float) -> Experience:
        """One generation. With no network yet, every seat plays as `simple` does whenever it can."""
        self.rows, self.leads_over_simple = [], []
        while len(self.rows) < self.recipe.decisions:
            seen = [self._next_decision(number) for number in range(len(self.tables))]
            plans = self.planner([table.state for table in self.tables], seen)
            asked = []
            for table, observation, own in zip(self.tables, seen, plans):
                if len(own[0].features):
                    asked.append((table, observation, own))
                else:
                    self._make(table, own[0].moves)
            self._decide(asked, network, earlier, noise)
        features = np.array([plan.features for plan, _ in self.rows], np.float32)
        banked, ending = np.array([(plan.banked, ending) for plan, ending in self.rows], np.float32).T
        return Experience(features, banked, ending)

    def _next_decision(self, number: int) -> Observation:
        """Plays on until a seat with a network is to move."""
        while True:
            table = self.tables[number]
            if table.state.outcome:
                table = self.tables[number] = Table(self.game, self.recipe, self.rng)
            seat = table.state.acting_seats[0]
            observation = cardhall.observe(table.state, seat)
            if table.seats[seat].kind != "simple":
                return observation
            self._make(table, [choose("simple", observation, self.rng.getrandbits(31))])

    def _decide(
        self,
        asked: list[tuple[Table, Observation, list[Plan]]],
        network: Network | None,
        earlier: Network | None,
        noise: float,
    ) -> None:
        old = [each for each in asked if each[0].seats[each[0].state.acting_seats[0]].kind == "earlier self"]
        by_now, by_earlier = iter(_worths(network, asked)), iter(_worths(earlier, old))
        random, habit = self.rng.random, self.recipe.habit
        for table, _, plans in asked:
            seat = table.seats[table.state.acting_seats[0]]
            now = [next(by_now) for _ in plans]
            liked = [next(by_earlier) for _ in plans] if seat.kind == "earlier self" else now
            if seat.taste:
                liked = [worth + seat.taste * habit(plan) for worth, plan in zip(liked, plans)]
            liked = [worth + noise * (random() - random()) for worth in liked]
            best, chosen = now.index(max(now)), liked.index(max(liked))
            if now[best] - now[chosen] > noise / 2 and seat.episode:
                self._end(seat, [plans[best]], CUT)
            seat.episode.append(plans[chosen])
            self._try_ending(table, [plan for plan in plans if plan.ends_round and plan is not plans[chosen]])
            self._make(table, plans[chosen].moves)

    def _try_ending(self, table: Table, plans: list[Plan]) -> None:
        """What a plan that ends the round would bring can be learnt without choosing it."""
        if plans:
            plan, state, seat = self.rng.choice(plans), table.state, table.state.acting_seats[0]
            for move in plan.moves:
                state = cardhall.apply(state, seat, move)
            self.rows.append((plan, _lead(state, seat)))

    def _make(self, table: Table, moves: Sequence[str]) -> None:
        before = table.state
        for move in moves:
            table.state = cardhall.apply(table.state, before.acting_seats[0], move)
        if table.state.last_round is not before.last_round:
            kinds = sorted(seat.kind for seat in table.seats)
            for number, seat in enumerate(table.seats):
                lead = _lead(table.state, number)
                self._end(seat, [], lead)
                if seat.kind == "learner" and set(kinds[1:]) == {"simple"}:
                    self.leads_over_simple.append(lead)

    def _end(self, seat: Seat, more: list[Plan], ending: float) -> None:
        if episode := seat.episode + more:
            self.rows += [(plan, np.nan) for plan in episode[:-1]] + [(episode[-1], ending)]
        seat.episode = []


def _worths(network: Network | None, asked: list[tuple[Table, Observation, list[Plan]]]) -> list[float]:
    if network and asked:
        return worths(network, [seen.view for _, seen, _ in asked], [plans for _, _, plans in asked])
    liked = [(choose("simple", seen, 0), plans) for _, seen, plans in asked]
    return [float(plan.moves[0] == move) for move, plans in liked for plan in plans]
