"""What taking out the luck of the cards saves, between styles of play that no value function has met.

Name some games to run only those.
"""

import sys
import time
from collections.abc import Sequence
from functools import partial
from random import Random

import numpy as np

from benchmarks.bots.styles import STYLES, Style
from benchmarks.statistics import paired_rounds
from cardhall import Observation, apply, observe, start
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove
from cardhall_bots import house
from cardhall_bots.luck.judging import luck_of
from cardhall_tournament.ratings.bradley_terry import ELO
from cardhall_tournament.ratings.intervals import rate
from cardhall_tournament.ratings.luck import between_pairs, weight
from cardhall_tournament.ratings.results import Floats, Games, Ints
from cardhall_tournament.ratings.sequential import SequentialTest

# For each game: how many deals to play in every seating, by the table's size.
TABLES = {
    "gin-rummy": {2: 600},
    "rummy": {2: 200, 4: 50, 6: 25},
    "rummy-500": {2: 400, 3: 80, 4: 60},
    "sipa": {2: 600},
    "syncd": {3: 150, 4: 60, 5: 50},
}
BADLY_PLAYED = {"gin-rummy": 5000, "rummy": 1000, "rummy-500": 2000, "sipa": 11_200, "syncd": 800}  # Games.
LEAGUES = 2000


def play(game: str, bots: Sequence[Style], seed: str, **options: int) -> tuple[Record, tuple[int, ...]]:
    """With its places."""
    state, moves, rng = start(game, players=len(bots), seed=seed, options=options), [], Random(seed)
    while state.acting_seats:
        seen = observe(state, seat := state.acting_seats[0])
        move = seen.legal[0] if len(seen.legal) == 1 else bots[seat](seen, rng.getrandbits(31))
        moves.append(SeatMove(seat, move))
        state = apply(state, seat, move)
    assert state.outcome
    record = Record(
        format_version=RECORD_VERSION,
        game=game,
        players=len(bots),
        seed=seed,
        options=options,
        deals=(),
        moves=tuple(moves),
        bots=(),
    )
    return record, state.outcome.places


def duplicate(game: str, players: int, deals: int) -> tuple[Ints, Floats]:
    """Each bot's place and luck, in each seating of each deal. The first meets copies of the other."""
    first, other = STYLES[game]
    places, luck = [], []
    for deal in range(deals):
        for seat in range(players):
            record, found = play(
                game, [first if each == seat else other for each in range(players)], f"styles {deal}"
            )
            places.append(np.roll(found, -seat))
            luck.append(np.roll(luck_of(record), -seat))
    return np.array(places), np.array(luck)


def as_games(places: Ints, luck: Floats) -> Games:
    count, players = places.shape
    bots, deal = np.tile(np.arange(players), (count, 1)), np.arange(count) // players + 1
    games = Games(players, bots, places, np.zeros(count, int), deal)
    return Games(players, bots, places, games.table, deal, between_pairs(games, luck))


def scores(games: Games) -> tuple[Floats, Floats]:
    """The first bot's, as [deal, seating]: as played, and corrected."""
    assert games.luck is not None
    players = games.bots.shape[1]
    raw = (1 + np.sign(games.places[:, 1:] - games.places[:, :1]).mean(axis=1)) / 2
    return raw.reshape(-1, players), (raw - games.luck[:, : players - 1].mean(axis=1)).reshape(-1, players)


def savings(games: Games) -> str:
    """The error is a standard one, from drawing the deals again."""
    raw, corrected = scores(games)
    fresh, in_duplicate = raw.var() / corrected.var(), raw.mean(axis=1).var() / corrected.mean(axis=1).var()
    again = np.random.default_rng(0).integers(len(raw), size=(500, len(raw)))
    error = np.std(raw[again].var(axis=(1, 2)) / corrected[again].var(axis=(1, 2)))
    return f"{raw.size:,} | {raw.mean():.0%} | {fresh:.1f} ± {error:.1f} | {in_duplicate:.1f}"


def added_to_rounds(game: str) -> str:
    """For a small change to `house:simple`, which is what a gate by rounds is for."""
    deals = paired_rounds.DEALS[game] // 5
    plain, lucky = (
        paired_rounds.margin(paired_rounds.gate(game, "blunder", deals, "--by-rounds", flag))
        for flag in ("--no-luck", "--luck")
    )
    return f"{(plain / lucky) ** 2:.1f}"


def cost(game: str, players: int) -> str:
    """Against the time that the expert takes to play the same games."""
    experts = [partial(house.choose, "expert")] * players
    luck_of(play(game, experts, "warm", max_rounds=1)[0])
    began = time.process_time()
    records = [play(game, experts, f"cost {number}")[0] for number in range(3)]
    played = time.process_time()
    for record in records:
        luck_of(record)
    return f"{(time.process_time() - played) / (played - began):.1f}"


def coverage(places: Ints, luck: Floats, deals: int = 100) -> str:
    """Of leagues that are drawn from these deals, whose own corrected score is then the truth."""
    rng, held = np.random.default_rng(0), 0
    score = scores(as_games(places, luck))[1].mean()
    for _ in range(LEAGUES):
        rows = (2 * rng.integers(len(places) // 2, size=(deals, 1)) + [0, 1]).ravel()
        rated = rate(as_games(places[rows], luck[rows]), anchor=1)
        held += rated.low[0] <= ELO * np.log(score / (1 - score)) <= rated.high[0]
    return f"{held / LEAGUES:.1%}"


def gate_errors(places: Ints, luck: Floats) -> str:
    """Each deal that is drawn goes to either bot by a coin, so the candidate's true lead is 0."""
    rng, wrong = np.random.default_rng(0), 0
    raw, own_luck = scores(as_games(places, luck))[0].mean(axis=1), luck[:, 0].reshape(-1, 2).mean(axis=1)
    for _ in range(LEAGUES):
        test, total = SequentialTest(), 0.0
        while test.verdict is None:
            for deal, sign in zip(rng.integers(len(raw), size=50), rng.choice([-1, 1], 50).tolist()):
                score = 0.5 + sign * (raw[deal] - 0.5)
                test.add(score - sign * own_luck[deal] * weight(total, test.deals))
                total += score
        wrong += test.verdict
    return f"{wrong / LEAGUES:.1%}"


def sulky(seen: Observation, seed: int) -> str:
    """Wants to look unlucky: it always draws from the stock if it may, and otherwise plays at random."""
    return "draw" if "draw" in seen.legal else house.choose("random", seen, seed)


def mean_luck(game: str) -> str:
    """Of a bot that plays badly beside `house:simple`, with its standard error."""
    others, found = [partial(house.choose, "simple")] * (min(TABLES[game]) - 1), []
    for number in range(BADLY_PLAYED[game]):
        bot = sulky if number % 2 else partial(house.choose, "random")
        found.append(luck_of(play(game, [bot, *others], f"mean {number}")[0])[0])
    return f"{np.mean(found):+.4f} ± {np.std(found) / len(found) ** 0.5:.4f}"


def main() -> None:
    games, errors = sys.argv[1:] or TABLES, {}
    print("| Game | Seats | Games | Score | Fresh deals | Duplicate deals | Cost |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for game in games:
        errors[game] = "|"
        for players, deals in TABLES[game].items():
            played = duplicate(game, players, deals)
            print(
                f"| {game} | {players} | {savings(as_games(*played))} | {cost(game, players)} |", flush=True
            )
            if players == 2:
                errors[game] = f"{coverage(*played)} | {gate_errors(*played)}"
    print("\n| Game | By rounds | Intervals | Wrong yes | Badly played games | Mean luck |")
    print("|---|--:|--:|--:|--:|--:|")
    for game in games:
        figures = added_to_rounds(game), errors[game], f"{BADLY_PLAYED[game]:,}", mean_luck(game)
        print(f"| {game} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
