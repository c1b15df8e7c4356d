"""Does a review find a bad habit that was planted in the expert, and does it state the true cost?

    python -m benchmarks.bots.review [GAME…]

The bot plays first rounds against unchanged experts, with each deal from every seat. Without a habit its
mean lead would be 0, so what it falls short of 0 is the habit's true cost.
"""

import sys
from collections.abc import Callable
from itertools import cycle
from statistics import mean, stdev
from typing import NamedTuple

import cardhall
from cardhall import Observation
from cardhall.engine.games import GAMES
from cardhall.engine.games.tricks import STRENGTH
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove, lead_over_others
from cardhall_bots import deadwood, house
from cardhall_tournament.review.findings import Review
from cardhall_tournament.review.reviewing import review

SEEDS = 5  # They take the game's table sizes in turn.
ROUNDS = 60  # For each seed. Every table size divides it.


class Habit(NamedTuple):
    name: str
    kind: str
    forbids: Callable[[Observation, str], bool]

    def choose(self, observation: Observation, bot_seed: int) -> str:
        """The expert's move or, if the habit forbids that, its favourite among the rest."""
        own = house.choose("expert", observation, bot_seed)
        allowed = [move for move in observation.legal if not self.forbids(observation, move)]
        if own in allowed or not allowed:
            return own
        if len(allowed) == 1:
            return allowed[0]
        return min(allowed, key=lambda move: house.assess(observation, move).cost)


def _never(verb: str) -> Callable[[Observation, str], bool]:
    return lambda seen, move: move.startswith(verb)


def _throws_court_card(seen: Observation, move: str) -> bool:
    return move.startswith("discard") and move[-2] in "JQK"


def _knocks_short_of_gin(seen: Observation, move: str) -> bool:
    return move.startswith("knock") and deadwood(set(seen.view.hand) - {move[-2:]}) > 0


def _passes_up_a_knock(seen: Observation, move: str) -> bool:
    return move.startswith("discard") and any(each.startswith("knock") for each in seen.legal)


def _melds_a_set(seen: Observation, move: str) -> bool:
    return move.startswith("meld") and move[5] == move[8]


def _throws_above_its_lowest(seen: Observation, move: str) -> bool:
    ranks = [STRENGTH[each[-2:]] for each in seen.legal if each.startswith("discard")]
    return move.startswith("discard") and STRENGTH[move[-2:]] > min(ranks)


def _below_its_highest(seen: Observation, move: str) -> bool:
    return move.startswith("play") and STRENGTH[move[-2:]] < max(STRENGTH[each[-2:]] for each in seen.legal)


def _leads(seen: Observation) -> bool:
    return not (seen.view.sipa and seen.view.sipa.lead)


def _bids_other_than_one_more(seen: Observation, move: str) -> bool:
    return move.startswith("bid") and int(move[4:]) != int(house.choose("expert", seen, 0)[4:]) + 1


def _ruffs(seen: Observation, move: str) -> bool:
    shown = seen.view.syncd
    return bool(shown and shown.lead and move[-1] == shown.trump_card[1] != shown.lead[1])


NO_HABIT = Habit("none", "", lambda seen, move: False)
HABITS = {
    "gin-rummy": [
        Habit("never takes the upcard", "draw", _never("take")),
        Habit("keeps its court cards", "discard", _throws_court_card),
        Habit("knocks only with gin", "knock", _knocks_short_of_gin),
        Habit("knocks as soon as it may", "knock", _passes_up_a_knock),
    ],
    "rummy": [
        Habit("never takes the discard", "draw", _never("take")),
        Habit("keeps its court cards", "discard", _throws_court_card),
        Habit("never melds a set", "meld", _melds_a_set),
    ],
    "rummy-500": [
        Habit("never digs", "dig", _never("dig")),
        Habit("throws its lowest card", "discard", _throws_above_its_lowest),
        Habit("never lays off", "layoff", _never("layoff")),
    ],
    "sipa": [
        Habit("leads its highest card", "lead", lambda s, move: _leads(s) and _below_its_highest(s, move)),
        Habit("replies with its highest", "reply", lambda s, m: not _leads(s) and _below_its_highest(s, m)),
        Habit("leads a seven if it can", "lead", lambda seen, move: _leads(seen) and move[-2] != "7"),
    ],
    "syncd": [
        Habit("bids one too many", "bid", _bids_other_than_one_more),
        Habit("plays its highest card", "play", _below_its_highest),
        Habit("never ruffs if it need not", "play", _ruffs),
    ],
}


def play(game: str, players: int, seed: str, seat: int, habit: Habit) -> tuple[Record, float]:
    """A game's first round, and the bot's lead over the others' average.

    In a game of one round the experts would play for the win alone, and not for points.
    """
    state = cardhall.start(game, players=players, seed=seed)
    moves = []
    while not state.last_round:
        acting = state.acting_seats[0]
        move = (habit if acting == seat else NO_HABIT).choose(cardhall.observe(state, acting), acting)
        moves.append(SeatMove(acting, move))
        state = cardhall.apply(state, acting, move)
    record = Record(
        format_version=RECORD_VERSION,
        game=game,
        players=players,
        seed=seed,
        options={},
        deals=(),
        moves=tuple(moves),
        bots=tuple("bot" if each == seat else f"expert {each}" for each in range(players)),
        id=f"{seed}-{seat}",
    )
    return record, lead_over_others([each.points for each in state.last_round.seats], seat)


def trial(game: str, players: int, seed: int, habit: Habit) -> tuple[Review, list[float]]:
    """The review, and the bot's mean lead in each deal."""
    deals = [
        [play(game, players, f"review-{seed}-{deal}", seat, habit) for seat in range(players)]
        for deal in range(ROUNDS // players)
    ]
    records = [record for deal in deals for record, _ in deal]
    return review(game, "bot", records, ROUNDS, 1), [mean(lead for _, lead in deal) for deal in deals]


def row(game: str, habit: Habit) -> str:
    sizes = cycle(GAMES[game].hand_sizes)
    reviews, leads = zip(*(trial(game, next(sizes), seed, habit) for seed in range(SEEDS)))
    stated = f"{mean(each.cost_per_round for each in reviews):.2f}"
    if habit is NO_HABIT:
        return f"| {game} | none | | | | {stated} | 0 |"
    first = sum(each.kinds[0].kind == habit.kind for each in reviews)
    of_kind = mean(sum(k.cost_per_round for k in each.kinds if k.kind == habit.kind) for each in reviews)
    error = sum(stdev(each) ** 2 / len(each) for each in leads) ** 0.5 / SEEDS
    true = f"{-mean(map(mean, leads)):.2f} ± {1.96 * error:.2f}"
    return (
        f"| {game} | {habit.name} | {habit.kind} | {first} of {SEEDS} | {of_kind:.2f} | {stated} | {true} |"
    )


if __name__ == "__main__":
    print("| Game | Habit | Kind | Named first | Charged to that kind | Charged in all | True cost |")
    print("|---|---|---|--:|--:|--:|--:|")
    for game in sys.argv[1:] or HABITS:
        for habit in *HABITS[game], NO_HABIT:
            print(row(game, habit), flush=True)
